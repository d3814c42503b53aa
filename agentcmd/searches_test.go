package agentcmd_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

func farAway() agentcmd.Goto { return agentcmd.Goto{To: vec(900_000, 0, 10)} }

// spawnBusy spawns agents that each start a command.
func (y *testWorld) spawnBusy(n int, cmd agentcmd.Command) {
	for range n {
		_, err := y.Act(y.spawn(vec(0.5, 0.5, 10)), cmd)
		require.NoError(y.t, err)
	}
}

func TestAStepDoesBoundedSearching(t *testing.T) {
	// A visit reads at most 10 cells.
	perClass := 10 * agentcmd.DefaultRules().SearchBudget
	for name, tc := range map[string]struct {
		goal    agentcmd.Goto
		classes int
	}{
		"far":           {farAway(), 1},
		"behind a wall": {agentcmd.Goto{To: vec(20, 0, 10)}, 4},
		"within reach":  {agentcmd.Goto{To: vec(20, 0, 10), Reach: true}, 4},
	} {
		y := newTestWorld(t, func(cfg *agentcmd.Config) { cfg.Rules.Min.Y, cfg.Rules.Max.Y, cfg.Rules.Max.Z = -40, 40, 80 })
		y.fill(cell(10, -40, 0), cell(10, 40, 80), stone)
		y.spawnBusy(100, tc.goal)
		var ended []agentcmd.Reason
		for range 30 {
			y.reads = 0
			ended = append(ended, reasons(y.Advance(agentcmd.Frame))...)
			require.LessOrEqual(t, y.reads, tc.classes*perClass, name)
		}
		require.NotEmpty(t, ended, name)
		assert.Equal(t, agentcmd.SearchLimit, ended[0], name)
	}
}

func TestFarSearchesDoNotDelayABystander(t *testing.T) {
	for _, goal := range []agentcmd.Goto{
		{To: vec(1.5, 0.5, 10)}, {To: vec(-6, 0, 10), Reach: true}, {To: vec(8.5, 0.5, 10)},
	} {
		took := func(others int) time.Duration {
			y := newTestWorld(t)
			y.fill(cell(5, -3, 7), cell(5, 3, 14), stone)
			y.spawnBusy(others, agentcmd.Goto{To: vec(-900_000, 0, 10)})
			y.id = y.spawn(vec(0.5, 0.5, 10))
			y.queue(goal)
			y.Advance(agentcmd.Frame)
			// What is left is a flight, which needs no search.
			require.NotEqual(t, vec(0.5, 0.5, 10), y.agent().Position, "it must set off in the first step")
			for y.agent().Current != nil {
				y.Advance(agentcmd.Frame)
			}
			require.Empty(t, y.agent().Recent[0].Failure())
			return y.Now()
		}
		assert.Equal(t, took(0), took(100), goal)
	}
}

func smallSearches(cfg *agentcmd.Config) { cfg.Rules.SearchLimit, cfg.Rules.SearchBudget = 600, 70 }

func TestSearchesTakeTurns(t *testing.T) {
	y := newTestWorld(t, smallSearches, func(cfg *agentcmd.Config) { cfg.Rules.StuckTimeout = 2 * agentcmd.Frame })
	y.spawnBusy(2, farAway())
	y.queue(farAway())
	for id := range agentcmd.AgentID(3) {
		_, err := y.Act(id+1, farAway())
		require.NoError(t, err)
	}
	var order []agentcmd.AgentID
	for _, outcome := range y.runUntilIdle(agentcmd.Frame) {
		assert.Equal(t, agentcmd.SearchLimit, outcome.Reason)
		order = append(order, outcome.Agent)
	}
	assert.Equal(t, []agentcmd.AgentID{1, 2, 3, 1, 2, 3}, order)
}

func TestAnUnfinishedSearchDoesNotHoldUpTheNext(t *testing.T) {
	for name, interrupt := range map[string]func(y *testWorld, step int){
		"despawned": func(y *testWorld, _ int) { _, _ = y.Despawn(y.id) },
		"cleared":   func(y *testWorld, _ int) { _, _ = y.ClearQueue(y.id) },
		"always redirected": func(y *testWorld, step int) {
			_, _ = y.ClearQueue(y.id)
			y.queue(agentcmd.Goto{To: vec(800_000, float64(step), 10)})
		},
	} {
		y := newTestWorld(t, smallSearches)
		y.queue(farAway())
		y.spawnBusy(1, farAway())
		var outcomes []agentcmd.Outcome
		for step := range 15 {
			outcomes = append(outcomes, y.Advance(agentcmd.Frame)...)
			interrupt(y, step)
		}
		assert.Equal(t, []agentcmd.Reason{agentcmd.SearchLimit}, reasons(outcomes), name)
	}
}

func TestASearchThatFailedElsewhereIsMadeAgain(t *testing.T) {
	y := newTestWorld(t, func(cfg *agentcmd.Config) { cfg.Rules.SearchBudget = 5 })
	y.fill(cell(-2, -2, 9), cell(2, 2, 13), stone)
	y.fill(cell(-1, -1, 10), cell(1, 1, 12), agentcmd.Air)
	y.queue(agentcmd.Goto{To: vec(5, 0, 10)})
	require.Empty(t, y.Advance(agentcmd.Frame))
	require.NoError(t, y.Teleport(y.id, vec(9, 0, 10)))
	assert.Empty(t, y.runUntilIdle(agentcmd.Frame)[0].Failure())
}

// searchingWorld has searches of several classes, in both directions.
func searchingWorld(t testing.TB) *testWorld {
	y := newTestWorld(t, smallSearches, func(cfg *agentcmd.Config) { cfg.Rules.Speed, cfg.Rules.MaxSpeed = 100, 100 })
	y.fill(cell(5, -6, 4), cell(5, 6, 17), stone)
	y.queue(agentcmd.Goto{To: vec(9, 0, 10)})
	y.spawnBusy(2, agentcmd.Goto{To: vec(12, 1, 11), Reach: true})
	y.spawnBusy(2, farAway())
	return y
}

func TestCopiesSearchOnAlike(t *testing.T) {
	// The wall changes while it is being searched, so a search cannot be redone from its start.
	advance := func(y *testWorld) {
		y.blocks[cell(5, int(y.Now()/agentcmd.Frame)%7-3, 18)] = stone
		y.Advance(agentcmd.Frame)
	}
	finish := func(y *testWorld) string {
		for !y.Idle() {
			advance(y)
		}
		return y.saved()
	}
	want, saves := finish(searchingWorld(t)), ""
	y := searchingWorld(t)
	for !y.Idle() {
		clone, restored, file := y.cloneBlocks(), y.cloneBlocks(), y.saved()
		clone.Crew = y.Clone(clone)
		var err error
		restored.Crew, err = agentcmd.Restore(restored, agentcmd.Config{Rules: new(y.Rulebook().Rules())}, strings.NewReader(file))
		require.NoError(t, err)
		for _, other := range []*testWorld{clone, restored} {
			require.Equal(t, file, other.saved())
			require.Equal(t, want, finish(other), "copied at %v", y.Now())
		}
		saves += file
		advance(y)
	}
	assert.Equal(t, want, y.saved(), "the copies must not touch the original")
	assert.Contains(t, saves, `"backward":true`)
}

func TestDamagedSearches(t *testing.T) {
	y := newTestWorld(t, smallSearches)
	y.queue(farAway())
	y.Advance(agentcmd.Frame)
	for _, tc := range [][2]string{
		{`[{"class":2`, `[{"class":4`},
		{`"next":1`, `"next":0`},
		{`,0,-1,1]`, `,0,0,1]`},
		{`,0,-1,1]`, `,-5,-1,1]`},
		{`},"class":2`, `},"class":-1`},
	} {
		assert.ErrorIs(t, y.cloneBlocks().restore(strings.Replace(y.saved(), tc[0], tc[1], 1)), agentcmd.ErrBadSave, tc[1])
	}
}
