package e2e_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestTypeScriptMCPClientBuildsAHut(t *testing.T) {
	t.Parallel()
	testenv.Node(t) // to skip before building
	server := testenv.Build(t, "examples/simpleminer").Command(t, "-mcp", "-seed", "1", "-speed", "200")
	script := testenv.Node(t, append([]string{"mcp-hut.js"}, server.Args...)...)
	script.Stderr = t.Output()
	out, err := script.Output()
	require.NoError(t, err)
	var report struct {
		Calls, ListBytes, ReadOnly int
		Inventory                  map[string]int
		Planks                     []agentcmd.Cell
	}
	require.NoError(t, json.Unmarshal(out, &report))
	t.Log(report.Calls, "calls; the tool list has", report.ListBytes, "bytes")

	var hut []agentcmd.Cell
	for i := range 27 {
		if at := (agentcmd.Cell{X: i%3 - 3, Y: i/3%3 - 3, Z: 64 + i/9}); at.X != -2 || at.Y != -2 || at.Z == 66 {
			hut = append(hut, at)
		}
	}
	assert.ElementsMatch(t, hut, report.Planks)
	assert.Equal(t, 1, report.Inventory["Iron_Pickaxe"])
	assert.LessOrEqual(t, report.Calls, 15)
	assert.LessOrEqual(t, report.ListBytes, 14_000)
	assert.Equal(t, 7, report.ReadOnly)
}
