package e2e_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestTypeScriptMCPClientWinsAHollowsFight(t *testing.T) {
	t.Parallel()
	testenv.Node(t) // to skip before building
	t.Run("on the server", func(t *testing.T) {
		server := testenv.Build(t, "examples/hollows-server")
		fightOverMCP(t, server.Start(t, "-addr", "127.0.0.1:0", "-db", "memory", "-seed", "1", "-tool-entry").Addr(t))
	})
	t.Run("in the demo", func(t *testing.T) {
		fightOverMCP(t, testenv.Build(t, "examples/demo").Start(t, "-addr", "127.0.0.1:0").Addr(t))
	})
}

func fightOverMCP(t *testing.T, addr string) {
	script := testenv.Node(t, "mcp-hollows.js", "http://"+addr+"/mcp")
	script.Stderr = t.Output()
	out, err := script.Output()
	require.NoError(t, err)
	var report struct {
		Tools           []string
		SecondsLeft, XP int
		Outcome         string
	}
	require.NoError(t, json.Unmarshal(out, &report))
	assert.Subset(t, report.Tools, []string{"hollows_enter", "hollows_observe", "hollows_act", "hollows_combat", "hollows_lookup", "hollows_wait"})
	assert.Greater(t, report.SecondsLeft, 120, "a model needs time to think")
	assert.Equal(t, "victory", report.Outcome)
	assert.Positive(t, report.XP)
}
