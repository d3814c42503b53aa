package zappytasks_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappytasks"
	"github.com/agentworlds/agentworlds/zappy/zappytools"
)

// A trial is an episode that a test plays by hand.
type trial struct {
	*episode.Episode
	t testing.TB
}

func start(t testing.TB, id string) trial {
	task, err := episode.Find(zappytasks.Tasks(), id)
	require.NoError(t, err)
	task.MaxCalls = 10_000
	e, err := task.Start(1)
	require.NoError(t, err)
	return trial{e, t}
}

func (e trial) call(name string, input map[string]any) zappytools.Reply {
	reply, err := tool.Call[zappytools.Reply](e.t.Context(), e, name, input)
	require.NoError(e.t, err)
	return reply
}

func (e trial) act(player string, commands ...string) zappytools.Reply {
	return e.call("zappy_act", map[string]any{"player": player, "commands": commands})
}

func (e trial) join() zappytools.Reply { return e.call("zappy_join", map[string]any{}) }

// graze takes food along a zigzag, which keeps a player fed.
func (e trial) graze() zappytools.Reply {
	return e.act("p1", "Take food", "Forward", "Take food", "Forward", "Take food", "Forward", "Left", "Take food", "Forward", "Right")
}

// world returns a copy of the episode's world, by way of a recording.
func (e trial) world() *zappy.World {
	var recording bytes.Buffer
	recorder, err := e.Record(&recording)
	require.NoError(e.t, err)
	require.NoError(e.t, recorder.Close())
	replay, err := zappy.NewReplay(&recording)
	require.NoError(e.t, err)
	return replay.World()
}
