package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func fundedWallet(t *testing.T, chain *testenv.Chain) *wallet.Key {
	key, err := wallet.NewKey()
	require.NoError(t, err)
	chain.Fund(t, key.Address())
	return key
}

func testContractEntry(t *testing.T, server testenv.Program) {
	chain := testenv.Anvil(t, "--block-time", "0.3", "--mixed-mining")
	contract := chain.DeployTreasury(t, fundedWallet(t, chain).Address(), testenv.MON(10))
	for _, signature := range []string{"nonce", "plain"} {
		process := server.Start(t, "-addr", "127.0.0.1:0", "-create", "-entry", "contract", "-rpc", chain.URL, "-treasury", contract,
			fmt.Sprint("-plain-signature=", signature == "plain"))
		script := testenv.Node(t, "hollows-pay.js", "http://"+process.Addr(t), chain.URL, contract, fundedWallet(t, chain).Secret(), signature)
		out, err := script.CombinedOutput()
		require.NoError(t, err, "%s", out)
		assert.Equal(t, signature == "nonce", strings.Contains(process.Output(), "needs -plain-signature"))
	}
	assert.Equal(t, "20 MON", chain.Balance(t, contract))
}

func testTransferEntry(t *testing.T, server testenv.Program) {
	chain := testenv.Anvil(t)
	host, player := fundedWallet(t, chain).Address(), fundedWallet(t, chain)
	file := filepath.Join(t.TempDir(), "shared.db")
	start := func(realmName string, create bool) (*testenv.Process, string) {
		process := server.Start(t, "-addr", "127.0.0.1:0", "-db", file, "-realm", realmName, fmt.Sprint("-create=", create),
			"-entry", "transfer", "-fee", "1.5", "-rpc", chain.URL, "-treasury", host, "-start-block", "1")
		return process, "http://" + process.Addr(t)
	}
	pay := func(amount int64) hollowsws.ClientConfig {
		hash, _ := chain.Send(t, player.Address(), host, testenv.MON(amount), "")
		chain.Finalize(t)
		return hollowsws.ClientConfig{TxHash: hash}
	}
	north, northURL := start("north", true)
	_, southURL := start("south", true)

	_, err := hollowsws.Register(t.Context(), northURL, "Ada", player, pay(1))
	assert.ErrorContains(t, err, "send 1.5 MON")

	contested := pay(2)
	var rivals sync.WaitGroup
	var admitted atomic.Int64
	for i, url := range []string{northURL, southURL, northURL, southURL, northURL, southURL} {
		rivals.Go(func() {
			if _, err := hollowsws.Register(t.Context(), url, fmt.Sprint("Rival", i), player, contested); err == nil {
				admitted.Add(1)
			} else if !errors.Is(err, realm.ErrUnavailable) { // the realm that lost is reloading
				assert.ErrorIs(t, err, hollowsws.ErrUnpaid)
			}
		})
	}
	rivals.Wait()
	assert.EqualValues(t, 1, admitted.Load(), "one payment, two realms")

	paid, unused := pay(2), pay(2)
	entered, err := hollowsws.Register(t.Context(), northURL, "Ada", player, paid)
	require.NoError(t, err)
	require.Error(t, north.Stop(t, os.Kill))
	_, northURL = start("north", false)
	_, err = hollowsws.Register(t.Context(), northURL, "Bo", player, paid)
	assert.ErrorIs(t, err, hollowsws.ErrUnpaid, "after a restart")
	_, err = hollowsws.Register(t.Context(), northURL, "Bo", player, unused)
	assert.NoError(t, err, "paid before the restart")

	require.Error(t, chain.Stop(t, os.Kill))
	_, err = hollowsws.Register(t.Context(), northURL, "Cy", player, paid)
	assert.ErrorIs(t, err, realm.ErrUnavailable)
	_, err = hollowsws.Register(t.Context(), northURL, "Ada", player, paid)
	assert.ErrorIs(t, err, hollows.ErrNameTaken)
	recovered, err := hollowsws.Recover(t.Context(), northURL, "Ada", player, hollowsws.ClientConfig{})
	require.NoError(t, err, "recovery needs no chain")
	assert.Equal(t, entered.Agent, recovered.Agent)
}
