package voxel_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

const (
	stoneBlock    agentcmd.BlockID = 6
	grassBlock    agentcmd.BlockID = 16
	stoneItem     agentcmd.ItemID  = 1
	dirtItem      agentcmd.ItemID  = 2
	logItem       agentcmd.ItemID  = 6
	sandItem      agentcmd.ItemID  = 3
	goldenPickaxe agentcmd.ItemID  = 19
)

func vec(x, y, z float64) agentcmd.Vec { return agentcmd.Vec{X: x, Y: y, Z: z} }
func cell(x, y, z int) agentcmd.Cell   { return agentcmd.Cell{X: x, Y: y, Z: z} }

func newWorld(tb testing.TB, cfg voxel.Config) *voxel.World {
	tb.Helper()
	w, err := voxel.New(cfg)
	require.NoError(tb, err)
	return w
}

func flat(tb testing.TB) *voxel.World {
	tb.Helper()
	return newWorld(tb, voxel.Config{Terrain: voxel.Flat})
}

func spawn(tb testing.TB, w *voxel.World, at agentcmd.Vec) agentcmd.AgentID {
	tb.Helper()
	id, err := w.Spawn("Bot", at)
	require.NoError(tb, err)
	return id
}

// spawnInHole spawns an agent in a hole just big enough for it.
func spawnInHole(tb testing.TB, w *voxel.World, at agentcmd.Cell) agentcmd.AgentID {
	tb.Helper()
	require.NoError(tb, w.SetBlock(at, agentcmd.Air))
	require.NoError(tb, w.SetBlock(at.Add(0, 0, 1), agentcmd.Air))
	return spawn(tb, w, at.Floor())
}

func act(tb testing.TB, w *voxel.World, id agentcmd.AgentID, commands ...agentcmd.Command) {
	tb.Helper()
	for _, cmd := range commands {
		_, err := w.Act(id, cmd)
		require.NoError(tb, err)
	}
}

func observe(tb testing.TB, w *voxel.World, id agentcmd.AgentID) *agentcmd.Agent {
	tb.Helper()
	agent, err := w.Observe(id)
	require.NoError(tb, err)
	return &agent
}

// runUntilIdle advances until the world is idle, and returns all that happened.
func runUntilIdle(tb testing.TB, w *voxel.World, step time.Duration) (all voxel.Report) {
	tb.Helper()
	for steps := 0; !w.Idle(); steps++ {
		if steps > 1_000_000 {
			tb.Fatal("the world never became idle")
		}
		report := w.Advance(step)
		all.Outcomes, all.Events = append(all.Outcomes, report.Outcomes...), append(all.Events, report.Events...)
	}
	return all
}

func advanceFrames(w *voxel.World, d time.Duration) (events []voxel.Event) {
	for end := w.Now() + d; w.Now() < end; {
		events = append(events, w.Advance(agentcmd.Frame).Events...)
	}
	return events
}

func save(tb testing.TB, w *voxel.World) []byte {
	tb.Helper()
	var file bytes.Buffer
	require.NoError(tb, w.Save(&file))
	return file.Bytes()
}

func restore(tb testing.TB, cfg voxel.Config, file []byte) *voxel.World {
	tb.Helper()
	w, err := voxel.Restore(cfg, bytes.NewReader(file))
	require.NoError(tb, err)
	return w
}

func hash(tb testing.TB, w *voxel.World) string {
	tb.Helper()
	sum, err := w.Hash()
	require.NoError(tb, err)
	return sum
}

// record returns a recording of what play does to a world.
func record(tb testing.TB, w *voxel.World, play func()) string {
	tb.Helper()
	var file bytes.Buffer
	recorder, err := w.Record(&file)
	require.NoError(tb, err)
	play()
	require.NoError(tb, recorder.Close())
	return file.String()
}
