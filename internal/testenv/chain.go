package testenv

import (
	"math/big"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/ethrpc"
)

// A Chain is an anvil node of a test's own, on loopback, as chain 143. Each
// transaction is mined at once, and is final two blocks later. It takes
// transactions from any address without a signature.
type Chain struct {
	*Process
	URL  string
	node *ethrpc.Client
}

// Anvil starts a chain, with any further flags for anvil, until the test ends.
// The test is skipped if the packages of internal/e2e/node are missing.
func Anvil(t testing.TB, flags ...string) *Chain {
	t.Helper()
	path := filepath.Join(Root(t), nodeDir, "node_modules/@foundry-rs", "anvil-"+runtime.GOOS+"-"+runtime.GOARCH, "bin/anvil")
	if !exists(path) {
		t.Skipf("needs `npm ci` in %s", nodeDir)
	}
	process := Program{path: path}.Start(t, append([]string{
		"--host", "127.0.0.1", "--port", "0", "--chain-id", "143", "--slots-in-an-epoch", "1",
		"--auto-impersonate", "--accounts", "1", "--threads", "1", "--cache-path", t.TempDir(),
	}, flags...)...)
	url := "http://" + process.Addr(t)
	node, err := ethrpc.New(url, http.DefaultClient)
	require.NoError(t, err)
	return &Chain{Process: process, URL: url, node: node}
}

// MON converts an amount to wei.
func MON(amount int64) *big.Int { return new(big.Int).Mul(big.NewInt(amount), big.NewInt(1e18)) }

// Call makes a JSON-RPC call that must succeed. The result may be nil.
func (c *Chain) Call(t testing.TB, result any, method string, params ...any) {
	t.Helper()
	require.NoError(t, c.node.Call(t.Context(), result, method, params...))
}

// Fund sets an address's balance to 1,000 MON.
func (c *Chain) Fund(t testing.TB, address string) {
	t.Helper()
	c.Call(t, nil, "anvil_setBalance", address, ethrpc.QuantityOf(MON(1000)))
}

// Balance returns what an address holds, written as "10 MON".
func (c *Chain) Balance(t testing.TB, address string) string {
	t.Helper()
	var wei ethrpc.Quantity
	c.Call(t, &wei, "eth_getBalance", address, "latest")
	return ethrpc.FormatAmount(&wei.Int)
}

// Finalize mines enough blocks to make final all that went before.
func (c *Chain) Finalize(t testing.TB) {
	t.Helper()
	c.Call(t, nil, "anvil_mine", "0x2")
}

// Send mines a transaction, even one that reverts, and returns its hash and
// receipt. With no recipient it creates a contract.
func (c *Chain) Send(t testing.TB, from, to string, wei *big.Int, data string) (string, *ethrpc.Receipt) {
	t.Helper()
	tx := map[string]any{"from": from, "value": ethrpc.QuantityOf(wei), "data": ethrpc.Data(data), "gas": "0x100000"}
	if to != "" {
		tx["to"] = to
	}
	var receipt struct {
		ethrpc.Receipt
		TransactionHash string
	}
	c.Call(t, &receipt, "eth_sendTransactionSync", tx)
	return receipt.TransactionHash, &receipt.Receipt
}

// DeployTreasury creates the contract of examples/hollows-treasury, and returns its address.
func (c *Chain) DeployTreasury(t testing.TB, owner string, fee *big.Int) string {
	t.Helper()
	digits, err := os.ReadFile(filepath.Join(Root(t), "examples/hollows-treasury/Treasury.bin"))
	require.NoError(t, err)
	var code ethrpc.Data
	require.NoError(t, code.UnmarshalText([]byte("0x"+strings.TrimSpace(string(digits)))))
	c.Fund(t, owner)
	_, receipt := c.Send(t, owner, "", new(big.Int), string(code)+string(fee.FillBytes(make([]byte, ethrpc.WordSize))))
	require.True(t, receipt.Succeeded())
	return receipt.ContractAddress.String()
}
