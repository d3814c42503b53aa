package e2e_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestTwoUsersOfOneBroker(t *testing.T) {
	url := "ws://" + testenv.Build(t, "examples/kadi-broker").Start(t, "-addr", "127.0.0.1:0").Addr(t)
	gameProgram, keys := testenv.Build(t, "examples/simpleminer"), t.TempDir()
	start := func(user string, flags ...string) *testenv.Process {
		return gameProgram.Start(t, append(flags, "-broker", url, "-key", filepath.Join(keys, user))...)
	}
	joined := regexp.MustCompile(`joined the broker.* id=(\w+)`)
	assertRefused := func(p *testenv.Process, reason string) {
		require.Error(t, p.Wait(t))
		assert.Regexp(t, reason, p.Output())
	}

	alice := start("alice")
	id := alice.Await(t, joined)[1]
	assertRefused(start("bob"), "agent "+id+".* offers it")
	assertRefused(start("alice"), "another program with this key")

	require.NoError(t, alice.Stop(t, os.Interrupt))
	assertRefused(start("bob"), "agent "+id)
	start("bob", "-networks", "bob").Await(t, joined)
	assert.Equal(t, id, start("alice").Await(t, joined)[1])
}
