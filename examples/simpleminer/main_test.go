package main

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestProgram(t *testing.T) {
	program := testenv.Build(t, "examples/simpleminer")
	file := filepath.Join(t.TempDir(), "world.json")

	// play types a script, and stops the game once a line holds the text.
	play := func(t *testing.T, script, text string, args ...string) {
		cmd := program.Command(t, args...)
		cmd.Stdin = strings.NewReader(script)
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		for lines := bufio.NewScanner(out); !strings.Contains(lines.Text(), text); {
			require.True(t, lines.Scan(), "the game ended")
			require.NotContains(t, lines.Text(), "error")
		}
		require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
		assert.NoError(t, cmd.Wait())
	}

	t.Run("keeps its world", func(t *testing.T) {
		play(t, "/spawn_agent Ada 0 0 65\n/queue_command 1 MINE 0 0 63\n/queue_command 1 WAIT 2", "WAIT: COMPLETED",
			"-world", file, "-seed", "9", "-speed", "100")
		play(t, "/queue_command 1 PLACE 0 0 63 Dirt", "command 3, PLACE: COMPLETED", "-world", file)
	})

	t.Run("shares a file between MCP servers", func(t *testing.T) { testSharedFile(t, program) })
	t.Run("loses nothing to SIGKILL", func(t *testing.T) { testKilling(t, program) })
	t.Run("saves however it is stopped", func(t *testing.T) { testStopping(t, program) })

	notABroker := httptest.NewServer(http.NotFoundHandler())
	defer notABroker.Close()

	t.Run("outlives its input, and keeps trying its broker", func(t *testing.T) {
		game := program.Start(t, "-broker", notABroker.URL)
		game.Await(t, regexp.MustCompile(`(?s)got 404.*got 404`))
		assert.NoError(t, game.Stop(t, os.Interrupt))
	})

	t.Run("can be watched", func(t *testing.T) {
		game := program.Start(t, "-watch", "127.0.0.1:0")
		page, err := http.Get("http://" + game.Addr(t))
		require.NoError(t, err)
		defer page.Body.Close()
		assert.Contains(t, page.Header.Get("Content-Type"), "text/html")
		assert.NoError(t, game.Stop(t, os.Interrupt))
	})

	t.Run("refuses what would lose a world", func(t *testing.T) {
		damaged := filepath.Join(t.TempDir(), "damaged.json")
		require.NoError(t, os.WriteFile(damaged, []byte(`{"version":`), 0o600))
		for message, args := range map[string][]string{
			"holds a world of seed 9": {"-world", file, "-seed", "10"},
			"damaged.json":            {"-world", damaged},
			"absent":                  {"-world", filepath.Join(t.TempDir(), "absent", "world.json")},
			"saving":                  {"-mcp", "-world", filepath.Join(t.TempDir(), "absent", "world.json")},
			"damaged.json: ":          {"-mcp", "-world", damaged},
			"-watch":                  {"-mcp", "-watch", "8080"},
			"not both":                {"-mcp", "-broker", notABroker.URL},
			"different files":         {"-world", file, "-record", file},
			"not a recording":         {"-record", file},
			"-speed":                  {"-speed", "0"},
		} {
			out, err := program.Command(t, args...).CombinedOutput()
			assert.Error(t, err)
			assert.Contains(t, string(out), message)
		}
		kept, err := os.ReadFile(damaged)
		require.NoError(t, err)
		assert.Equal(t, `{"version":`, string(kept))
	})
}
