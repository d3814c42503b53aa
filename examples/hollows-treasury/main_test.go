package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestBytecodeIsTheSourceCompiled(t *testing.T) {
	compiled, err := testenv.Node(t, "compile-treasury.js").CombinedOutput()
	require.NoError(t, err, "%s", compiled)
	assert.Equal(t, strings.TrimSpace(bytecode), strings.TrimSpace(string(compiled)))
}

func TestOnlyTheOwnerWithdraws(t *testing.T) {
	chain := testenv.Anvil(t, "--block-time", "0.1", "--mixed-mining")
	program := testenv.Build(t, "examples/hollows-treasury")
	newWallet := func() *wallet.Key {
		key, err := wallet.NewKey()
		require.NoError(t, err)
		chain.Fund(t, key.Address())
		return key
	}
	runAs := func(key *wallet.Key, args ...string) (string, error) {
		cmd := program.Command(t, append(args, "-rpc", chain.URL)...)
		cmd.Env = []string{"PRIVATE_KEY=" + key.Secret()}
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	owner, player := newWallet(), newWallet()

	out, err := runAs(owner)
	assert.Error(t, err)
	assert.Contains(t, out, "either -deploy or -withdraw")

	out, err = runAs(owner, "-deploy", "-fee", "7")
	require.NoError(t, err, out)
	treasury := strings.Fields(out)[2]
	chain.Send(t, player.Address(), treasury, testenv.MON(7), ethrpc.Enter)
	chain.Send(t, player.Address(), treasury, testenv.MON(7), "")
	chain.Send(t, player.Address(), treasury, testenv.MON(10), "")

	out, err = runAs(player, "-withdraw", treasury)
	assert.Error(t, err)
	assert.Contains(t, out, "only the owner may withdraw")
	assert.Equal(t, "14 MON", chain.Balance(t, treasury))

	out, err = runAs(owner, "-withdraw", player.Address())
	assert.Error(t, err)
	assert.Contains(t, out, "no treasury contract at")

	out, err = runAs(owner, "-withdraw", treasury)
	require.NoError(t, err, out)
	assert.Equal(t, "0 MON", chain.Balance(t, treasury))
	assert.Regexp(t, `^1013\.99`, chain.Balance(t, owner.Address()))
}
