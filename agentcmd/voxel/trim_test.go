package voxel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

func TestTrimChangesNothingThatHappens(t *testing.T) {
	play := func(afterStep func(*voxel.World)) string {
		w, err := voxel.New(voxel.Config{Seed: 1})
		require.NoError(t, err)
		id, err := w.Spawn("A", agentcmd.Vec{Z: 70})
		require.NoError(t, err)
		// The first search finds no way, and takes many steps.
		for _, dig := range []bool{false, true} {
			_, err = w.Act(id, agentcmd.Goto{To: agentcmd.Vec{X: 0.5, Y: 0.5, Z: 55}, Reach: true, Dig: dig})
			require.NoError(t, err)
		}
		for !w.Idle() {
			w.Advance(agentcmd.Frame)
			afterStep(w)
		}
		require.Positive(t, w.Stats().Edits)
		hash, err := w.Hash()
		require.NoError(t, err)
		return hash
	}
	assert.Equal(t, play(func(*voxel.World) {}), play(func(w *voxel.World) {
		w.Trim(0)
		require.Zero(t, w.Stats().Chunks)
	}))
}
