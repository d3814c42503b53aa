package simpleminer_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// A testGame is a game on flat ground, with agent 1 standing in the cell (0, 0, 64).
type testGame struct {
	*simpleminer.Game
	t   testing.TB
	ctx context.Context
}

func newTestGame(t testing.TB, config simpleminer.Config) testGame {
	config.World.Terrain = voxel.Flat
	game, err := simpleminer.New(config)
	require.NoError(t, err)
	_, err = game.Spawn("Ada", agentcmd.Vec{X: 0.5, Y: 0.5, Z: 64})
	require.NoError(t, err)
	return testGame{game, t, t.Context()}
}

func (r testGame) try(name, input string) (string, error) {
	result, err := r.Tools().Call(r.ctx, "simpleminer_"+name, []byte(input))
	return string(result), err
}

func (r testGame) call(name, input string) string {
	r.t.Helper()
	result, err := r.try(name, input)
	require.NoError(r.t, err)
	return result
}

func (r testGame) queue(commandType, params string) string {
	r.t.Helper()
	return r.call("queue_command", `{"agent_id":1,"command_type":"`+commandType+`","params":`+params+`}`)
}

func (r testGame) advance(d time.Duration) { require.NoError(r.t, r.Advance(r.ctx, d)) }

// run keeps the clock going until stop is called or the test ends.
func (r testGame) run() (stop func()) {
	ctx, cancel := context.WithCancel(r.ctx)
	ended := make(chan error, 1)
	go func() { ended <- r.Run(ctx) }()
	return func() {
		cancel()
		require.NoError(r.t, <-ended)
	}
}

func (r testGame) now() (now time.Duration) {
	r.View(func(w *voxel.World) { now = w.Now() })
	return now
}

// Shout is a host's own command.
type Shout struct {
	Words string `doc:"what to say"`
	Times int    `param:"times,optional"`
}

func (s Shout) Step(t *agentcmd.Turn) agentcmd.Status { return t.Fail("Hoarse", s.Words) }

func withShout() (config simpleminer.Config) {
	config.World.Agents.Commands = []agentcmd.CommandType{agentcmd.Define[Shout]("SHOUT", "Say something loudly.")}
	return config
}
