package simpleminer_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd/minertools"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

func TestAgentsObeyOnlyTheirSpawner(t *testing.T) {
	config, path := simpleminer.Config{SpawnerOnly: true}, filepath.Join(t.TempDir(), "world")
	game, err := simpleminer.Open(t.Context(), path, config)
	require.NoError(t, err)
	as := func(game *simpleminer.Game, caller string) testGame {
		return testGame{game, t, tool.WithCaller(t.Context(), caller)}
	}
	const spawn = `{"name":"A","x":0,"y":0,"z":70,"request_id":"same"}`
	assert.Contains(t, as(game, "ada").call("spawn_agent", spawn), `"agent_id":1`)
	assert.Contains(t, as(game, "bo").call("spawn_agent", spawn), `"agent_id":2`)

	check := func(game *simpleminer.Game) {
		const input = `{"agent_id":1,"command_type":"WAIT","params":{"duration":0},"commands":[{"command_type":"WAIT","duration":0}]}`
		for _, name := range []string{"queue_command", "run", "clear_queue", "despawn_agent"} {
			for _, stranger := range []string{"bo", ""} {
				_, err := as(game, stranger).try(name, input)
				require.ErrorIs(t, err, minertools.ErrNotOwner, name)
			}
		}
		as(game, "bo").call("get_agent_status", input)
		as(game, "ada").call("run", input)
	}
	check(game)
	crashed, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, game.Close())
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, contents := range [][]byte{crashed, saved} {
		game, err := simpleminer.Restore(config, bytes.NewReader(contents))
		require.NoError(t, err)
		check(game)
		var out strings.Builder
		require.NoError(t, game.Console(t.Context(), strings.NewReader("/despawn_agent 1"), &out))
		require.NoError(t, game.Save(&out))
		assert.Contains(t, out.String(), `"owners":[{"agent":2,"caller":"bo"}]`)
	}
}

func TestWaitingOnSimulatedTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const wait = `{"agent_id":1,"wait_seconds":10}`
		start, r := time.Now(), newTestGame(t, simpleminer.Config{})
		r.queue("WAIT", `{"duration":15}`)
		assert.Contains(t, r.call("get_agent_status", wait), `"is_executing":true`)
		assert.InDelta(t, 10, r.now().Seconds(), 0.02)
		assert.Contains(t, r.call("get_agent_status", wait), "COMPLETED")
		assert.InDelta(t, 15, r.now().Seconds(), 0.02)

		r = newTestGame(t, simpleminer.Config{ManualClock: true})
		r.queue("WAIT", `{"duration":15}`)
		reply := make(chan string, 1)
		go func() { text, _ := r.try("get_agent_status", wait); reply <- text }()
		synctest.Wait()
		assert.Zero(t, r.now())
		r.advance(11 * time.Second)
		assert.Contains(t, <-reply, `"is_executing":true`)
		assert.Zero(t, time.Since(start))
	})
}

func TestConsoleRunsAPlan(t *testing.T) {
	var out strings.Builder
	const script = "/run 1 gather grass 2 then drop dirt 1\n/run 1 wait 1 then\n/run\n/get_map 1 1\n"
	require.NoError(t, newTestGame(t, simpleminer.Config{}).Console(t.Context(), strings.NewReader(script), &out))
	assert.Regexp(t, `(?s)"gained":\{"Dirt":1\}.*a command is missing.*agent_id is missing.*\n  "ggg"`, out.String())
}
