package voxel_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

func allDrops(w *voxel.World) []agentcmd.Entity { return w.Entities(vec(0, 0, 64), 1000) }

func TestADropCatchesAFleeingMinerThroughRock(t *testing.T) {
	w := flat(t)
	id, rock := spawn(t, w, vec(0.5, 0.5, 64)), cell(0, 0, 59)
	spawn(t, w, vec(0.5, 0.5, 64)) // a bystander
	act(t, w, id, agentcmd.Mine{At: rock}, agentcmd.Move{To: vec(0.5, 0.5, 200), Speed: 8})
	w.TakeEvents()
	const at = 90 * agentcmd.Frame
	outcome := agentcmd.Outcome{Agent: id, Command: 1, Type: "MINE", Status: agentcmd.Completed, Dropped: stoneItem, At: at}
	assert.Equal(t, []voxel.Event{
		{At: at, Kind: voxel.BlockChanged, Cell: rock, Was: "Stone", Block: "Air"},
		{At: at, Kind: voxel.Dropped, Cell: rock, Item: "Stone", Agent: id},
		{At: at, Kind: voxel.Ended, Agent: id, Command: 1, Type: "MINE", Outcome: &outcome},
	}, advanceFrames(w, 1500*time.Millisecond))

	seen, err := w.NearbyEntities(id, 5)
	require.NoError(t, err)
	require.Len(t, seen, 2)
	assert.Equal(t, agentcmd.Entity{Kind: agentcmd.ItemEntity, ID: 1, Name: "Stone", Position: rock.Centre(), Item: stoneItem}, seen[1])

	events := advanceFrames(w, 1900*time.Millisecond)
	require.Len(t, events, 1)
	assert.Equal(t, voxel.Collected, events[0].Kind)
	assert.Equal(t, 1, observe(t, w, id).Inventory.Count(stoneItem))
}

func TestADropWaitsForRoom(t *testing.T) {
	w := flat(t)
	id := spawn(t, w, vec(0.5, 0.5, 64))
	require.NoError(t, w.Give(id, logItem, 36*64))
	act(t, w, id, agentcmd.Mine{At: cell(3, 0, 63)})
	advanceFrames(w, 5*time.Second)
	require.Len(t, allDrops(w), 1)
	assert.Equal(t, vec(0.5, 0.5, 64.125), allDrops(w)[0].Position)
	assert.True(t, w.Idle())

	require.NoError(t, w.Take(id, logItem, 64))
	advanceFrames(w, time.Second)
	assert.Equal(t, 1, observe(t, w, id).Inventory.Count(dirtItem))
}

func TestADropFallsAndExpires(t *testing.T) {
	for _, step := range []time.Duration{20 * time.Millisecond, 10 * time.Second} {
		w := flat(t)
		require.NoError(t, w.SetBlock(cell(0, 0, 100), stoneBlock))
		w.Drop(cell(0, 0, 250), logItem, 0)
		for w.Now() < 300*time.Second-step {
			w.Advance(step)
		}
		assert.Equal(t, vec(0.5, 0.5, 101.125), allDrops(w)[0].Position)
		assert.Equal(t, []voxel.Event{{At: 300 * time.Second, Kind: voxel.Expired, Cell: cell(0, 0, 101), Item: "Oak_Log"}}, w.Advance(step).Events)
		assert.Empty(t, allDrops(w))
	}
}

func TestADropFollowsTheGround(t *testing.T) {
	w := flat(t)
	w.Drop(cell(0, 0, 64), logItem, 0)
	height := func(change agentcmd.Cell, block agentcmd.BlockID) float64 {
		require.NoError(t, w.SetBlock(change, block))
		advanceFrames(w, time.Second)
		return allDrops(w)[0].Position.Z
	}
	assert.Equal(t, 63.125, height(cell(0, 0, 63), agentcmd.Air))
	assert.Equal(t, 64.125, height(cell(0, 0, 63), stoneBlock))
}

func TestTheMagnetHasARange(t *testing.T) {
	w := flat(t)
	id := spawn(t, w, vec(0.5, 0.5, 64))
	w.Drop(cell(2, 0, 64), logItem, 0)
	w.Drop(cell(4, 0, 64), stoneItem, 0)
	advanceFrames(w, 2*time.Second)
	assert.Equal(t, 1, observe(t, w, id).Inventory.Count(logItem))
	assert.Len(t, allDrops(w), 1)

	act(t, w, id, agentcmd.Move{To: vec(20, 0.5, 64)})
	runUntilIdle(t, w, agentcmd.Frame)
	assert.Equal(t, 1, observe(t, w, id).Inventory.Count(stoneItem), "collected in passing")
}

func TestADropOutlivesItsMiner(t *testing.T) {
	w := flat(t)
	id := spawn(t, w, vec(0.5, 0.5, 64))
	w.Drop(cell(3, 0, 66), logItem, id)
	_, err := w.Despawn(id)
	require.NoError(t, err)
	advanceFrames(w, 2*time.Second)
	assert.Equal(t, vec(3.5, 0.5, 64.125), allDrops(w)[0].Position)
}

func TestTheOldestDropMakesWay(t *testing.T) {
	w := newWorld(t, voxel.Config{Terrain: voxel.Flat, MaxDrops: 2})
	for _, item := range []agentcmd.ItemID{logItem, stoneItem, 0, 999, dirtItem} {
		w.Drop(cell(0, 0, 64), item, 0)
	}
	assert.Equal(t, 2, w.Stats().Drops)
	assert.Contains(t, w.Advance(agentcmd.Frame).Events, voxel.Event{Kind: voxel.Expired, Cell: cell(0, 0, 64), Item: "Oak_Log"})
}
