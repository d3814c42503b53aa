package e2e_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestTypeScriptMCPClientReachesLevel2InZappy(t *testing.T) {
	t.Parallel()
	testenv.Node(t) // to skip before building
	addr := testenv.Build(t, "examples/demo").Start(t, "-addr", "127.0.0.1:0", "-speed", "20").Addr(t)
	// The game runs at 200 ticks a second for a model, so an idle player
	// that did not forage would starve in 6.3 s.
	script := testenv.Node(t, "mcp-zappy.js", "http://"+addr+"/mcp", "7000")
	script.Stderr = t.Output()
	out, err := script.Output()
	require.NoError(t, err)
	t.Logf("%s", out)
	var report struct {
		Level    int
		ReadOnly []string
	}
	require.NoError(t, json.Unmarshal(out, &report))
	assert.Equal(t, 2, report.Level)
	assert.Contains(t, report.ReadOnly, "zappy_observe")
}
