package minertasks_test

import (
	"encoding/json"
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minertasks"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/episode/episodetest"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

func TestTheTasksKeepTheContract(t *testing.T) {
	replay := func(recording io.Reader) error {
		r, err := voxel.NewReplay(recording, voxel.Config{})
		if err != nil {
			return err
		}
		return r.Run()
	}
	for _, task := range minertasks.Tasks() {
		task.MaxCalls = 20 // enough for the stock agent, and it keeps the random one's games short
		assert.NoError(t, episodetest.Check(t.Context(), task, episodetest.Config{Seeds: 3, MaxRandom: 0.2, Replay: replay}))
	}
}

// If this fails, a released task has changed. Keep it as it was, and give the new one another id.
func TestTheTasksArePinned(t *testing.T) {
	for id, frames := range map[string]int{"simpleminer/iron-pickaxe": 887, "simpleminer/diamond": 1156, "simpleminer/hut": 2625} {
		e := start(t, id, 1)
		require.NoError(t, e.Task().Stock(t.Context(), e.Task().NewPlayer(1, e)))
		assert.Equal(t, episode.Status{Score: 1, End: episode.Goal}, e.Status(), id)
		assert.Equal(t, frames, int(e.world().Now()/agentcmd.Frame), id)
	}
}

func TestNoToolAddsOrRemovesAnAgent(t *testing.T) {
	e := start(t, "simpleminer/diamond", 1)
	assert.Len(t, e.Task().Tools, 10)
	for _, name := range []string{"simpleminer_spawn_agent", "simpleminer_despawn_agent"} {
		_, err := e.Call(t.Context(), name, json.RawMessage(`{"agent_id":1,"name":"A","x":0,"y":0,"z":70}`))
		assert.ErrorIs(t, err, tool.ErrUnknown)
	}
}

func TestStoneNeedsAPickaxe(t *testing.T) {
	result := start(t, "simpleminer/iron-pickaxe", 1).run(gather("Stone", 1))
	assert.Contains(t, result.Outcomes[0].Reason, "Tool too weak")
}

func TestRepeatingAStepEarnsNothingMore(t *testing.T) {
	e := start(t, "simpleminer/hut", 1)
	e.do(gather("Oak_Log", 1))
	assert.Equal(t, 0.05, e.Status().Score)
	for range 3 {
		e.do(`"GOTO","x":0.5,"y":0.5,"z":64,"dig":true`, place(1, 0, 64, "Oak_Log"), mine(1, 0, 64), gather("Oak_Log", 1))
	}
	assert.Equal(t, 0.05, e.Status().Score)

	e.do(craft("Oak_Planks", 1))
	for x := -2; x <= 2; x++ { // one block, moved along the roof
		e.do(`"GOTO","x":0.5,"y":0.5,"z":64,"dig":true`, place(x, 0, 66, "Oak_Planks"), mine(x, 0, 66))
		assert.InDelta(t, 0.05+0.75/55, e.Status().Score, 1e-9)
	}
}

func TestTheHutMustMatchItsBlueprint(t *testing.T) {
	e := start(t, "simpleminer/hut", 1)
	e.do(gather("Oak_Log", 13), craft("Oak_Planks", 13), craft("Stick", 1), craft("Wooden_Pickaxe", 1), gather("Stone", 16), craft("Cobblestone", 16))
	assert.Equal(t, episode.Status{Score: 0.15}, e.Status())
	e.do(`"FILL","x":-2,"y":-2,"z":64,"end_x":2,"end_y":2,"end_z":64,"item_id":"Cobblestone","walls":true`,
		`"FILL","x":-2,"y":-2,"z":65,"end_x":2,"end_y":2,"end_z":65,"item_id":"Oak_Planks","walls":true`,
		`"GOTO","x":0.5,"y":0.5,"z":68`,
		`"FILL","x":-2,"y":-2,"z":66,"end_x":2,"end_y":2,"end_z":66,"item_id":"Oak_Planks"`)
	assert.InDelta(t, 0.15+0.75*53/55, e.Status().Score, 1e-9, "the doorway is blocked")
	assert.False(t, e.Status().Done())
	e.do(`"GOTO","x":0.5,"y":-3.5,"z":64`, mine(0, -2, 64), mine(0, -2, 65), mine(0, 0, 66))
	assert.Equal(t, episode.Status{Score: 1, End: episode.Goal}, e.Status(), "what follows the goal in the same call does not undo it")
}

func TestTheSiteIsLevelAndClearOnEverySeed(t *testing.T) {
	for seed := range uint64(50) {
		w := start(t, "simpleminer/hut", seed).world()
		for i := range 5 * 5 * 4 {
			at := agentcmd.Cell{X: i%5 - 2, Y: i/5%5 - 2, Z: 63 + i/25}
			require.Equal(t, at.Z == 63, w.Block(at) != agentcmd.Air, "seed %d, %v", seed, at)
		}
	}
}

func TestTimeRunsOutWithinACall(t *testing.T) {
	e := start(t, "simpleminer/iron-pickaxe", 1)
	e.do(`"WAIT","duration":500`)
	result := e.run(`"WAIT","duration":400`, gather("Oak_Log", 1))
	assert.Equal(t, agentcmd.InProgress, result.Status)
	assert.Equal(t, episode.Status{End: episode.OutOfTime}, e.Status())
	assert.InDelta(t, 15*time.Minute, e.world().Now(), float64(agentcmd.Frame))
}

func TestOnlyWaitingPassesTime(t *testing.T) {
	e := start(t, "simpleminer/iron-pickaxe", 1)
	e.call("queue_command", `"command_type":"GATHER","params":{"block_id":"Oak_Log"}`)
	e.call("get_map", `"radius":2`)
	assert.Zero(t, e.world().Now())
	e.call("get_agent_status", `"wait_seconds":30`)
	assert.Equal(t, 0.05, e.Status().Score)
}

func TestACloneRemembersRequestsOfItsOwn(t *testing.T) {
	wait := func(e trial, id string) time.Duration {
		e.call("run", `"commands":[{"command_type":"WAIT","duration":1}],"request_id":"`+id+`"`)
		return e.world().Now().Round(time.Second)
	}
	original := start(t, "simpleminer/hut", 1)
	wait(original, "a")
	clone := original.clone()
	assert.Equal(t, time.Second, wait(clone, "a"))
	assert.Equal(t, 2*time.Second, wait(clone, "b"))
	assert.Equal(t, 2*time.Second, wait(original, "b"))
}

func TestReseedingChangesOnlyWhatIsOutOfSight(t *testing.T) {
	original := start(t, "simpleminer/diamond", 1)
	clone := original.clone()
	require.NoError(t, clone.Reseed(2))
	const look = `"radius":24`
	assert.Equal(t, original.call("get_map", look), clone.call("get_map", look))
	for _, e := range []trial{original, clone} {
		e.do(`"MOVE","x":0.5,"y":0.5,"z":100`, `"MOVE","x":200,"y":0.5,"z":100`)
	}
	assert.NotEqual(t, original.call("get_map", look), clone.call("get_map", look))
}

func TestALongSearchAndAWideLookLeaveLittleMemoryHeld(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	e := start(t, "simpleminer/diamond", 1)
	before := heap()
	e.run(`"GOTO","x":0.5,"y":0.5,"z":2,"reach":true`)
	e.do(`"GOTO","x":0.5,"y":0.5,"z":30,"dig":true`)
	first := e.call("get_nearby_blocks", `"radius":64`)
	assert.Less(t, heap()-before, int64(500_000))
	assert.Equal(t, first, e.call("get_nearby_blocks", `"radius":64`), "the shaft is still there")
}
