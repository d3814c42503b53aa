package voxel_test

import (
	"bytes"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

func TestASaveHoldsOnlyWhatDiffers(t *testing.T) {
	w := newWorld(t, voxel.Config{Seed: 9})
	untouched := save(t, w)
	here, there := cell(-17, 5, 63), cell(-17, 6, 63)
	wasHere, wasThere := w.Block(here), w.Block(there)
	require.NoError(t, w.SetBlock(here, stoneBlock))
	require.NoError(t, w.SetBlock(there, stoneBlock))
	assert.Contains(t, string(save(t, w)), `"chunks":[{"corner":{"x":-32,"y":0,"z":48},"edits":[[3935,6],[3951,6]]}]`)

	w = restore(t, voxel.Config{}, save(t, w))
	require.NoError(t, w.SetBlock(here, wasHere))
	require.NoError(t, w.SetBlock(there, wasThere))
	assert.Equal(t, string(untouched), string(save(t, w)))
}

func TestClonesPlayOnOtherGoroutines(t *testing.T) {
	original := newGame(t, 3, 0)
	play(t, original, 3, 300)
	before := save(t, original)
	ground := region(original, 0, 0)

	var clones [2]*voxel.World
	var running sync.WaitGroup
	for i := range clones {
		clones[i] = original.Clone()
		running.Go(func() { play(t, clones[i], 4, 600) })
	}
	running.Wait()
	assert.Equal(t, save(t, clones[0]), save(t, clones[1]))
	assert.Equal(t, before, save(t, original))
	assert.True(t, assert.ObjectsAreEqual(ground, region(original, 0, 0)), "the original's terrain changed")
}

func fixture(tb testing.TB) string {
	file, err := os.ReadFile("testdata/world-v1.json")
	require.NoError(tb, err)
	return string(file)
}

// Each fixture has an agent part of the way down a shaft, and a drop on its way to it.
func TestEveryVersionStillOpens(t *testing.T) {
	version2, err := os.ReadFile("testdata/world-v2.json")
	require.NoError(t, err)
	for _, file := range []string{fixture(t), string(version2), "\uFEFF" + strings.ReplaceAll(fixture(t), ",", ",\r\n")} {
		w := restore(t, voxel.Config{Seed: 1, Terrain: voxel.Flat}, []byte(file))
		assert.Equal(t, uint64(1<<64-1), w.Seed())
		assert.Equal(t, agentcmd.Air, w.Block(cell(-1, -1, 63)))
		assert.Equal(t, 1, w.Stats().Drops)

		outcomes := runUntilIdle(t, w, agentcmd.Frame).Outcomes
		require.Len(t, outcomes, 2)
		assert.Empty(t, outcomes[0].Failure()+outcomes[1].Failure())
		agent := observe(t, w, 1)
		assert.Equal(t, vec(-0.5, -0.5, 58), agent.Position)
		assert.Equal(t, 3, agent.Inventory.Count(dirtItem))
	}
}

func TestDamagedSaves(t *testing.T) {
	good := fixture(t)
	for _, tc := range [][3]string{
		{good, "", "it is empty"},
		{good, good[:len(good)/2], "unexpected EOF"},
		{`"version":1`, `"version":3,"drops":7`, "version 3 is newer"},
		{"agentworlds/voxel", "agentworlds/zappy", "its format is"},
		{"hills/1", "hills/2", `no terrain "hills/2"`},
		{`"lastAgent":1`, `"lastAgent":0`, "agent 1 is out of order"},
		{`"plans":1`, `"plans":-1`, "progress of command 1 is damaged"},
		{`"item":2,"position"`, `"item":99,"position"`, "the catalog has no item 99"},
		{`"lastDrop"`, `"oldSeeds":[{"seed":"1","corners":[[1,0,0]]}],"lastDrop"`, "oldSeeds: chunk (1, 0, 0) is misplaced"},
		{`"age":`, `"age":-`, "is damaged"},
		{`"corner":{"x":-16`, `"corner":{"x":-15`, "is misplaced"},
		{`"edits":[[`, `"edits":[[4096,0],[`, "index 4096 is out of range"},
		{`"edits":[[`, `"edits":[[0,999],[`, "the catalog has no block 999"},
		{`"edits":[[`, `"edits":[[4095,6],[`, "out of range or order"},
	} {
		_, err := voxel.Restore(voxel.Config{}, strings.NewReader(strings.Replace(good, tc[0], tc[1], 1)))
		assert.ErrorIs(t, err, agentcmd.ErrBadSave, tc[1])
		assert.ErrorContains(t, err, tc[2])
	}
	_, err := voxel.Restore(voxel.Config{MaxEdits: 1}, strings.NewReader(good))
	assert.ErrorIs(t, err, voxel.ErrTooManyEdits)
}

// Whatever opens must play on, and save again to something that opens.
func FuzzRestore(f *testing.F) {
	f.Add([]byte(fixture(f)))
	g := newGame(f, 1, 0)
	play(f, g, 1, 40)
	f.Add(save(f, g))
	f.Fuzz(func(t *testing.T, file []byte) {
		w, err := voxel.Restore(voxel.Config{}, bytes.NewReader(file))
		if err != nil {
			require.ErrorIs(t, err, agentcmd.ErrBadSave)
			return
		}
		for range 10 {
			w.Advance(time.Second / 3)
		}
		again := save(t, w)
		require.Equal(t, again, save(t, restore(t, voxel.Config{}, again)))
	})
}
