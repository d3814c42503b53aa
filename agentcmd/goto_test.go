package agentcmd_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

func TestGotoFliesStraightWhenItCan(t *testing.T) {
	y := newTestWorld(t)
	outcome, took := y.do(agentcmd.Goto{To: vec(12.5, 16.5, 10)})
	assert.Equal(t, agentcmd.Completed, outcome.Status)
	assert.InDelta(t, 5*time.Second, took, float64(agentcmd.Frame))
}

func TestGotoGoesRoundAWall(t *testing.T) {
	for _, step := range []time.Duration{agentcmd.Frame, time.Hour} {
		y := newTestWorld(t)
		y.fill(cell(5, -6, 0), cell(5, 6, 20), stone)
		y.queue(agentcmd.Goto{To: vec(10.2, -0.7, 11.3)})
		assert.Empty(t, y.runUntilIdle(step)[0].Failure())
		assert.Equal(t, vec(10.2, -0.7, 11.3), y.agent().Position)
	}
}

func TestGotoDigs(t *testing.T) {
	y := newTestWorld(t)
	y.fill(cell(1, -9, 0), cell(9, 9, 20), stone)
	y.fill(cell(3, -1, 9), cell(3, 1, 12), strange)
	assert.Empty(t, y.failure(agentcmd.Goto{To: vec(7, 0, 10), Dig: true}))
	assert.Equal(t, vec(7, 0, 10), y.agent().Position)
	assert.False(t, y.touches(y.agent().Position, -1e-7))

	dug := 0
	for _, block := range y.blocks {
		if block == agentcmd.Air {
			dug++
		}
	}
	assert.Equal(t, dug, y.agent().Inventory.Count(stoneItem))
	assert.Less(t, dug, 30)
}

func TestGotoEndsInTheCellWhenThePositionIsTight(t *testing.T) {
	y := newTestWorld(t)
	y.blocks[cell(4, 0, 10)] = stone
	assert.Empty(t, y.failure(agentcmd.Goto{To: vec(5, 0, 10)}))
	assert.Equal(t, cell(5, 0, 10), y.agent().Position.Cell())
}

func TestGotoWithinReach(t *testing.T) {
	y := newTestWorld(t)
	y.give(stoneItem, 2)
	for _, target := range []agentcmd.Cell{cell(0, 0, 11), cell(20, -3, 2)} {
		assert.Empty(t, y.failure(agentcmd.Goto{To: target.Floor(), Reach: true}))
		assert.Empty(t, y.failure(agentcmd.Place{At: target, Item: stoneItem}))
	}
	assert.Greater(t, y.agent().Position.Distance(cell(20, -3, 2).Centre()), 4.5, "it goes no nearer than it must")
}

func TestGotoFailures(t *testing.T) {
	goal := cell(20, 0, 10)
	for want, build := range map[string]func(y *testWorld){
		"No path: there is no room for an agent at (20, 0, 10); dig would tunnel there": func(y *testWorld) { y.blocks[goal.Add(0, 0, 1)] = stone },
		"No path: the agent is walled off from (20, 0, 10); dig would tunnel there":     func(y *testWorld) { y.wallIn(cell(0, 0, 10), stone) },
		"No path: (20, 0, 10) is walled in; dig would tunnel there":                     func(y *testWorld) { y.wallIn(goal, stone) },
		"Search limit reached: no path to (20, 0, 10) in 500 cells; try a nearer goal; dig would tunnel there": func(y *testWorld) {
			y.fill(cell(10, -30, 0), cell(10, 30, 40), stone)
		},
	} {
		y := newTestWorld(t, func(cfg *agentcmd.Config) { cfg.Rules.SearchLimit = 500 })
		build(y)
		assert.Equal(t, want, y.failure(agentcmd.Goto{To: goal.Floor()}))
		assert.Equal(t, vec(0.5, 0.5, 10), y.agent().Position)
		assert.Empty(t, y.failure(agentcmd.Goto{To: goal.Floor(), Dig: true}))
	}
}

func TestGotoFindsAnotherWayWhenBlocked(t *testing.T) {
	y := newTestWorld(t)
	y.queue(agentcmd.Goto{To: vec(20.5, 0.5, 10)})
	y.Advance(time.Second)
	y.fill(cell(9, -2, 8), cell(9, 2, 13), stone)
	assert.Empty(t, y.runUntilIdle(agentcmd.Frame)[0].Failure())
	assert.Equal(t, vec(20.5, 0.5, 10), y.agent().Position)
}

func TestGotoGivesUpWhenAlwaysBlocked(t *testing.T) {
	y := newTestWorld(t)
	y.queue(agentcmd.Goto{To: vec(200.5, 0.5, 10)})
	for range 100 {
		y.Advance(time.Second)
		ahead := y.agent().Position.Cell().Add(2, 0, 0)
		y.fill(ahead.Add(0, -1, -1), ahead.Add(0, 1, 2), stone)
	}
	assert.Equal(t, "Search limit reached: the way was blocked 16 times", y.agent().Recent[0].Failure())
}

// In random mazes, GOTO must arrive exactly where a flood fill does.
func TestGotoArrivesIfAndOnlyIfThereIsAWay(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	start, lo, hi := cell(0, 0, 10), cell(-4, -4, 7), cell(4, 4, 13)
	somewhere := func() agentcmd.Cell { return lo.Add(random.IntN(9), random.IntN(9), random.IntN(7)) }
	arrivals := 0
	for range 300 {
		y := newTestWorld(t, func(cfg *agentcmd.Config) { cfg.Rules.Min, cfg.Rules.Max = lo, hi })
		for range 280 {
			y.blocks[somewhere()] = stone
		}
		goal := somewhere()
		y.fill(start, start.Add(0, 0, 1), agentcmd.Air)
		y.fill(goal, goal.Add(0, 0, 1), agentcmd.Air)

		reached := map[agentcmd.Cell]bool{}
		var flood func(c agentcmd.Cell)
		flood = func(c agentcmd.Cell) {
			outside := max(c.X, -c.X, c.Y, -c.Y) > 4 || c.Z < lo.Z || c.Z > hi.Z
			if outside || reached[c] || y.blocks[c] == stone || y.blocks[c.Add(0, 0, 1)] == stone {
				return
			}
			reached[c] = true
			for _, d := range []int{-1, 1} {
				flood(c.Add(d, 0, 0))
				flood(c.Add(0, d, 0))
				flood(c.Add(0, 0, d))
			}
		}
		flood(start)

		outcome, _ := y.do(agentcmd.Goto{To: goal.Floor()})
		require.Equal(t, reached[goal], y.agent().Position == goal.Floor())
		if reached[goal] {
			arrivals++
			require.Equal(t, agentcmd.Completed, outcome.Status)
		} else {
			require.Equal(t, agentcmd.NoPath, outcome.Reason)
		}
	}
	assert.InDelta(t, 150, arrivals, 125, "both endings must be common")
}
