package e2e_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/kadi"
)

func TestTypeScriptMCPClientMinesABlock(t *testing.T) {
	t.Parallel()
	testenv.Node(t) // to skip before building
	game := testenv.Build(t, "examples/simpleminer")

	t.Run("over stdio", func(t *testing.T) {
		t.Parallel()
		mineOverMCP(t, game.Command(t, "-mcp", "-seed", "1").Args...)
	})
	t.Run("over HTTP", func(t *testing.T) {
		t.Parallel()
		addr := testenv.Build(t, "examples/kadi-broker").Start(t, "-addr", "127.0.0.1:0").Addr(t)
		game.Start(t, "-broker", "ws://"+addr+"/kadi", "-seed", "1")
		require.Eventually(t, func() bool { return offersTools(addr) }, time.Minute, 20*time.Millisecond)
		mineOverMCP(t, "http://"+addr+"/mcp")
	})
}

// offersTools reports whether a broker's dashboard shows a provider.
func offersTools(addr string) bool {
	response, err := http.Get("http://" + addr + "/sessions")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	var dashboard struct{ Sessions []kadi.Session }
	return json.NewDecoder(response.Body).Decode(&dashboard) == nil &&
		slices.ContainsFunc(dashboard.Sessions, func(s kadi.Session) bool { return len(s.Tools) > 0 })
}

func mineOverMCP(t *testing.T, server ...string) {
	script := testenv.Node(t, append([]string{"mcp-mine.js"}, server...)...)
	script.Stderr = t.Output()
	out, err := script.Output()
	require.NoError(t, err)
	var report struct {
		Tools              []string
		Collected, Refusal string
		WideViewLength     int
	}
	require.NoError(t, json.Unmarshal(out, &report))
	assert.Len(t, report.Tools, 12)
	assert.Equal(t, "1 Dirt", report.Collected)
	assert.Less(t, report.WideViewLength, 25_000, "a model must be able to read it")
	assert.Contains(t, report.Refusal, "invalid input: agent_id")
}
