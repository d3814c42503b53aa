package minertasks_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/agentcmd/minertasks"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

// A trial is an episode that a test plays by hand.
type trial struct {
	*episode.Episode
	t testing.TB
}

func start(t testing.TB, id string, seed uint64) trial {
	task, err := episode.Find(minertasks.Tasks(), id)
	require.NoError(t, err)
	e, err := task.Start(seed)
	require.NoError(t, err)
	return trial{e, t}
}

func (e trial) clone() trial {
	clone, err := e.Clone()
	require.NoError(e.t, err)
	return trial{clone, e.t}
}

// call takes the members of the input, apart from agent_id.
func (e trial) call(name, members string) json.RawMessage {
	reply, err := e.Call(e.t.Context(), toolwire.Prefix+name, json.RawMessage(`{"agent_id":1,`+members+`}`))
	require.NoError(e.t, err)
	return reply
}

// run takes each command as its quoted type, and then its members.
func (e trial) run(commands ...string) (result toolwire.RunResult) {
	reply := e.call("run", `"commands":[{"type":`+strings.Join(commands, `},{"type":`)+`}]`)
	require.NoError(e.t, json.Unmarshal(reply, &result))
	return result
}

// do is run for commands that must succeed.
func (e trial) do(commands ...string) {
	e.t.Helper()
	result := e.run(commands...)
	require.Equal(e.t, agentcmd.Completed, result.Status, "%+v", result)
}

func gather(block string, n int) string {
	return fmt.Sprintf(`"GATHER","block_id":%q,"count":%d`, block, n)
}
func craft(recipe string, n int) string {
	return fmt.Sprintf(`"CRAFT","recipe_id":%q,"count":%d`, recipe, n)
}

func mine(x, y, z int) string {
	return fmt.Sprintf(`"MINE","x":%d,"y":%d,"z":%d,"fetch":true`, x, y, z)
}

func place(x, y, z int, item string) string {
	return fmt.Sprintf(`"PLACE","x":%d,"y":%d,"z":%d,"item_id":%q`, x, y, z, item)
}

// world returns a copy of the episode's world, by way of a recording.
func (e trial) world() *voxel.World {
	var recording bytes.Buffer
	recorder, err := e.Record(&recording)
	require.NoError(e.t, err)
	require.NoError(e.t, recorder.Close())
	replay, err := voxel.NewReplay(&recording, voxel.Config{})
	require.NoError(e.t, err)
	return replay.World()
}
