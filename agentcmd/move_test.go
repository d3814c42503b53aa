package agentcmd_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

func TestCellsRoundDown(t *testing.T) {
	assert.Equal(t, cell(-1, -2, 0), vec(-0.5, -2, 0.99).Cell())
}

func TestMoveEndsOnItsTarget(t *testing.T) {
	for speed, want := range map[float64]time.Duration{0: 3250 * time.Millisecond, 2: 6500 * time.Millisecond} {
		y := newTestWorld(t)
		y.fill(cell(-5, -5, 11), cell(5, 5, 14), water)
		outcome, took := y.do(agentcmd.Move{To: vec(-2.5, 4.5, 22), Speed: speed})
		assert.Equal(t, agentcmd.Completed, outcome.Status)
		assert.Equal(t, vec(-2.5, 4.5, 22), y.agent().Position)
		assert.InDelta(t, want, took, float64(agentcmd.Frame))
	}
}

func TestMoveStopsAtAThinWallHoweverLongTheStep(t *testing.T) {
	for _, step := range []time.Duration{time.Millisecond, agentcmd.Frame, time.Second, time.Hour} {
		y := newTestWorld(t)
		y.blocks[cell(-7, 0, 11)] = stone
		y.queue(agentcmd.Move{To: vec(-50, 0.5, 10)})
		assert.Equal(t, "Collision with terrain: Stone at (-7, 0, 11)", y.runUntilIdle(step)[0].Failure())
		assert.InDelta(t, -5.599, y.agent().Position.X, 0.001, step)
	}
}

func TestMoveCompletesWhenStoppedWithinHalfABlock(t *testing.T) {
	y := newTestWorld(t)
	y.blocks[cell(3, 0, 10)] = stone
	assert.Empty(t, y.failure(agentcmd.Move{To: vec(3, 0.5, 10)}))
	assert.NotEmpty(t, y.failure(agentcmd.Move{To: vec(3.2, 0.5, 10)}))
}

func TestABodyMayTouchWhatItDoesNotEnter(t *testing.T) {
	y := newTestWorld(t)
	y.fill(cell(-1, -1, 9), cell(9, 1, 12), stone)
	y.fill(cell(0, 0, 10), cell(8, 0, 11), agentcmd.Air)
	for _, to := range []agentcmd.Vec{vec(0.4, 0.4, 10), vec(8.6, 0.4, 10), vec(1.4, 0.6, 10)} {
		assert.Empty(t, y.failure(agentcmd.Move{To: to}))
		assert.Equal(t, to, y.agent().Position)
	}
}

func TestABuriedAgentCanMoveOut(t *testing.T) {
	y := newTestWorld(t)
	y.blocks[cell(0, 0, 10)] = stone
	assert.Empty(t, y.failure(agentcmd.Move{To: vec(4, 0.5, 10)}))
}

// touches reports whether a body, grown by a margin, overlaps a block of the test world.
func (y *testWorld) touches(at agentcmd.Vec, margin float64) bool {
	lo, hi := vec(at.X-0.4-margin, at.Y-0.4-margin, at.Z-margin).Cell(), vec(at.X+0.4+margin, at.Y+0.4+margin, at.Z+2+margin).Cell()
	for x := lo.X; x <= hi.X; x++ {
		for north := lo.Y; north <= hi.Y; north++ {
			for z := lo.Z; z <= hi.Z; z++ {
				if y.blocks[cell(x, north, z)] != agentcmd.Air {
					return true
				}
			}
		}
	}
	return false
}

// A move is checked against points sampled finely along its line.
func TestMoveCrossesNothingAndStopsOnlyAtAnObstacle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	coordinate := func() float64 {
		if random.IntN(2) == 0 {
			return float64(random.IntN(121)-60) / 10 // often flush with a face
		}
		return 12*random.Float64() - 6
	}
	y := newTestWorld(t)
	for range 60 {
		y.blocks[vec(coordinate(), coordinate(), 10+coordinate()).Cell()] = stone
	}
	y.fill(cell(0, 0, 10), cell(0, 0, 11), agentcmd.Air)
	collisions := 0
	for range 1000 {
		from, to := y.agent().Position, vec(coordinate(), coordinate(), 10+coordinate())
		y.queue(agentcmd.Move{To: to})
		y.runUntilIdle(agentcmd.Frame << random.IntN(10))
		end := y.agent().Position
		for d := 0.0; d < from.Distance(end)+0.02; d += 0.02 {
			if at := from.Towards(end, d); y.touches(at, -1e-7) {
				t.Fatalf("from %v to %v it crossed a block at %v", from, to, at)
			}
		}
		if end != to {
			collisions++
			require.True(t, y.touches(end, 0.001), "from %v to %v it stopped in the open at %v", from, to, end)
		}
	}
	assert.InDelta(t, 500, collisions, 400, "both endings must be common")
}
