package wallet_test

import (
	"bytes"
	"context"
	"io"
	"math/big"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

const (
	host = "0x00000000000000000000000000000000000a0057"
	ada  = "0x0000000000000000000000000000000000000ada"
	bo   = "0x0000000000000000000000000000000000000b00"
)

var fee = testenv.MON(10)

// onChain starts a node, and returns a config that never waits.
func onChain(t *testing.T) (*testenv.Chain, wallet.Config) {
	chain := testenv.Anvil(t)
	chain.Fund(t, ada)
	chain.Fund(t, bo)
	return chain, wallet.Config{RPC: chain.URL, Treasury: host, Fee: fee, StartBlock: 1, FinalityWait: -1, CallsPerSecond: -1, Timeout: time.Minute}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// A callHook acts once, between the node's answer to a call and its return.
type callHook struct {
	text string // in the call
	act  func()
}

func (w *callHook) RoundTrip(r *http.Request) (*http.Response, error) {
	call, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(call))
	response, err := http.DefaultTransport.RoundTrip(r)
	if act := w.act; act != nil && strings.Contains(string(call), w.text) {
		w.act = nil
		act()
	}
	return response, err
}

func upper(hex string) string { return "0x" + strings.ToUpper(hex[2:]) }

func TestTreasuryCountsFinalEntries(t *testing.T) {
	chain, config := onChain(t)
	config.Treasury = chain.DeployTreasury(t, host, fee)
	check, err := wallet.NewTreasuryCheck(t.Context(), config)
	require.NoError(t, err)
	other := chain.DeployTreasury(t, host, fee)

	chain.Send(t, ada, config.Treasury, testenv.MON(9), ethrpc.Enter)
	chain.Send(t, ada, config.Treasury, testenv.MON(11), "")
	chain.Send(t, ada, other, fee, ethrpc.Enter)
	chain.Send(t, bo, config.Treasury, fee, ethrpc.Enter)
	chain.Finalize(t)
	_, err = check.CheckPayment(t.Context(), ada, "")
	assert.ErrorIs(t, err, entry.ErrUnpaid)
	assert.ErrorContains(t, err, config.Treasury)

	chain.Send(t, ada, config.Treasury, fee, ethrpc.Enter)
	_, err = check.CheckPayment(t.Context(), ada, "")
	assert.ErrorIs(t, err, entry.ErrNotFinal)
	chain.Finalize(t)

	chain.Send(t, ada, config.Treasury, fee, "")
	want := realm.Claim{ID: "treasury:143:" + config.Treasury + ":" + ada}
	for want.Limit = 1; want.Limit <= 2; want.Limit++ {
		want.Pending = want.Limit == 1
		claim, err := check.CheckPayment(t.Context(), upper(ada), "")
		require.NoError(t, err)
		assert.Equal(t, want, claim)
		chain.Finalize(t)
	}
}

func TestTransferRefusals(t *testing.T) {
	chain, config := onChain(t)
	old, _ := chain.Send(t, ada, host, fee, "")
	var err error
	config.StartBlock, err = wallet.NextBlock(t.Context(), config)
	require.NoError(t, err)
	check, err := wallet.NewTransferCheck(t.Context(), config)
	require.NoError(t, err)

	send := func(from, to string, wei *big.Int) string {
		hash, _ := chain.Send(t, from, to, wei, "")
		return hash
	}
	exact, generous := send(ada, host, fee), send(ada, host, testenv.MON(20))
	refused := map[string]string{
		"older than block":                   old,
		"paid only 9.999999999999999999 MON": send(ada, host, new(big.Int).Sub(fee, big.NewInt(1))),
		"went to another address":            send(ada, bo, fee),
		"another address":                    send(ada, "", fee),
		"came from another wallet":           send(bo, host, fee),
		"send 10 MON from this wallet":       "",
	}
	chain.Call(t, nil, "anvil_setCode", host, "0x5f5ffd") // always reverts
	refused["was reverted"] = send(ada, host, fee)
	chain.Finalize(t)

	for reason, hash := range refused {
		_, err := check.CheckPayment(t.Context(), ada, hash)
		assert.ErrorIs(t, err, entry.ErrUnpaid, reason)
		assert.ErrorContains(t, err, reason)
	}
	for _, hash := range []string{exact[2:], exact + "00", exact[:65], " " + exact} {
		_, err := check.CheckPayment(t.Context(), ada, hash)
		assert.ErrorIs(t, err, hollows.ErrBadRequest, hash)
	}
	for _, hash := range []string{exact, generous} {
		claim, err := check.CheckPayment(t.Context(), upper(ada), upper(hash))
		require.NoError(t, err)
		assert.Equal(t, realm.Claim{ID: "transfer:143:" + hash, Limit: 1}, claim)
	}
}

func TestTransferMustBeFinal(t *testing.T) {
	chain, config := onChain(t)
	wire := &callHook{text: "eth_getTransactionReceipt"}
	config.HTTPClient = &http.Client{Transport: wire}
	check, err := wallet.NewTransferCheck(t.Context(), config)
	require.NoError(t, err)
	var before string
	chain.Call(t, &before, "evm_snapshot")

	hash, _ := chain.Send(t, ada, host, fee, "")
	_, err = check.CheckPayment(t.Context(), ada, hash)
	assert.ErrorIs(t, err, entry.ErrNotFinal)

	wire.act = func() { // the receipt's block loses to one without the payment
		chain.Call(t, nil, "evm_revert", before)
		chain.Call(t, nil, "anvil_mine", "0x5")
	}
	_, err = check.CheckPayment(t.Context(), ada, hash)
	assert.ErrorIs(t, err, entry.ErrNotFinal)
	assert.Nil(t, wire.act)
}

func TestChecksWaitForFinalityAndReportADeadNode(t *testing.T) {
	chain, config := onChain(t)
	wire := &callHook{text: "finalized"}
	config.Treasury, config.FinalityWait, config.HTTPClient = chain.DeployTreasury(t, host, fee), time.Minute, &http.Client{Transport: wire}
	treasury, err := wallet.NewTreasuryCheck(t.Context(), config)
	require.NoError(t, err)
	transfer, err := wallet.NewTransferCheck(t.Context(), config)
	require.NoError(t, err)
	checks := []func(context.Context, string, string) (realm.Claim, error){transfer.CheckPayment, treasury.CheckPayment}

	var hash string
	for i, check := range checks {
		hash, _ = chain.Send(t, ada, config.Treasury, fee, "")
		wire.act = func() { chain.Finalize(t) }
		claim, err := check(t.Context(), ada, hash)
		require.NoError(t, err)
		assert.EqualValues(t, i+1, claim.Limit, "the treasury waits for the newest entry")
	}

	require.Error(t, chain.Stop(t, os.Kill))
	for _, check := range checks {
		_, err := check(t.Context(), ada, hash)
		require.Error(t, err)
		assert.NotErrorAs(t, err, new(*hollows.Error), "this is no verdict on the payment")
	}
}

func TestChecksConfirmTheirConfig(t *testing.T) {
	chain, good := onChain(t)
	good.Treasury = chain.DeployTreasury(t, host, fee)
	for want, spoil := range map[string]func(*wallet.Config){
		"on chain 143, not chain 1": func(c *wallet.Config) { c.ChainID = 1 },
		"needs an http":             func(c *wallet.Config) { c.RPC = "" },
		"40 hexadecimal digits":     func(c *wallet.Config) { c.Treasury = "" },
		"not all 0":                 func(c *wallet.Config) { c.Treasury = "0x" + strings.Repeat("0", 40) },
		"checksum":                  func(c *wallet.Config) { c.Treasury = "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92267" },
		"no contract answers":       func(c *wallet.Config) { c.Treasury = "0xf39Fd6e51aad88F6F4ce6aB8827279cffFb92266" },
		"charges 10 MON, not 5 MON": func(c *wallet.Config) { c.Fee = testenv.MON(5) },
	} {
		config := good
		spoil(&config)
		_, err := wallet.NewTreasuryCheck(t.Context(), config)
		assert.ErrorContains(t, err, want)
	}
	good.StartBlock = 0
	_, err := wallet.NewTransferCheck(t.Context(), good)
	assert.ErrorContains(t, err, "set StartBlock")
	good.Fee = nil
	_, err = wallet.NewTransferCheck(t.Context(), good)
	assert.ErrorContains(t, err, "fee")
}
