package minerbot_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

var errLost = errors.New("no connection to the broker")

func TestLostCallsAndAnswersChangeNothing(t *testing.T) {
	play := func(loss float64) (commands uint64, calls int) {
		game, config := newGame(t, voxel.Config{Seed: 5})
		dice := rand.New(rand.NewPCG(1, 2))
		answered := map[string]bool{}
		lossy := callerFunc(func(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
			if dice.Float64() < loss {
				return nil, tool.ErrUnknown
			}
			result, err := game.Tools().Call(ctx, name, input)
			first := !answered[name] // so that every tool loses an answer
			if answered[name] = true; loss > 0 && first || dice.Float64() < loss {
				return nil, errLost
			}
			return result, err
		})
		mined, err := minerbot.Mine(t.Context(), lossy, config)
		require.NoError(t, err)
		assert.True(t, mined.Despawned)
		built, err := minerbot.Build(t.Context(), lossy, config, wall)
		require.NoError(t, err)
		assertStands(t, game, wall)
		assert.EqualValues(t, 2, built.AgentID)
		assert.Empty(t, game.Agents())
		return game.Stats().Completed + game.Stats().Failed, mined.Calls + built.Calls
	}
	commands, calls := play(0)
	commandsWithLoss, callsWithLoss := play(0.25)
	assert.Equal(t, commands, commandsWithLoss)
	assert.Greater(t, callsWithLoss, calls)
}

func TestPatienceRunsOut(t *testing.T) {
	var slept time.Duration
	config := minerbot.Config{Patience: time.Minute, Sleep: func(_ context.Context, d time.Duration) error { slept += d; return nil }}
	gone := callerFunc(func(context.Context, string, json.RawMessage) (json.RawMessage, error) { return nil, errLost })
	report, err := minerbot.Mine(t.Context(), gone, config)
	assert.ErrorIs(t, err, minerbot.ErrUnreachable)
	assert.ErrorIs(t, err, errLost)
	assert.Zero(t, report.AgentID)
	assert.InDelta(t, 60, slept.Seconds(), 1)
}

func TestAnInterruptedJobRemovesItsAgent(t *testing.T) {
	game, config := newGame(t, voxel.Config{Seed: 1})
	ctx, interrupt := context.WithCancel(t.Context())
	config.Sleep = func(ctx context.Context, _ time.Duration) error { interrupt(); return ctx.Err() }
	report, err := minerbot.Mine(ctx, game.Tools(), config)
	assert.ErrorIs(t, err, context.Canceled)
	assert.True(t, report.Despawned)
	assert.Empty(t, game.Agents())
}

func TestRefusalsAreNotRetried(t *testing.T) {
	game, config := newGame(t, voxel.Config{Terrain: voxel.Flat})
	config.Home = cell(0, 0, 30)
	report, err := minerbot.Mine(t.Context(), game.Tools(), config)
	assert.ErrorIs(t, err, agentcmd.ErrBlocked)
	assert.Equal(t, 2, report.Calls)
}

func TestTheMinerGivesUpInAWorldWithNoWood(t *testing.T) {
	game, config := newGame(t, voxel.Config{Terrain: voxel.Flat})
	report, err := minerbot.Mine(t.Context(), game.Tools(), config)
	assert.ErrorIs(t, err, minerbot.ErrGaveUp)
	assert.ErrorContains(t, err, "no Oak_Log in sight")
	assert.Empty(t, report.Ore)
}

func TestTheBuilderNeedsNoToolsInAWorldWithNoWood(t *testing.T) {
	game, config := newGame(t, voxel.Config{Terrain: voxel.Flat})
	_, err := minerbot.Build(t.Context(), game.Tools(), config, wall)
	require.NoError(t, err)
	assertStands(t, game, wall)
}

func TestTheBuilderDoesNotClaimABlockedCell(t *testing.T) {
	game, config := newGame(t, voxel.Config{Seed: 1})
	_, err := game.Spawn("Loiterer", cell(5, 4, 66).Floor())
	require.NoError(t, err)
	report, err := minerbot.Build(t.Context(), game.Tools(), config, wall)
	assert.ErrorIs(t, err, minerbot.ErrGaveUp)
	assert.ErrorContains(t, err, "1 of 21 blocks are missing, such as (5, 4, 66)")
	assert.Zero(t, report.Blocks)
}

func TestTheBuilderMendsWhatIsBrokenBehindIt(t *testing.T) {
	game, config := newGame(t, voxel.Config{Seed: 1})
	broken := 0
	config.Sleep = func(ctx context.Context, d time.Duration) error {
		err := game.Advance(ctx, d)
		if broken < 2 && blockAt(game, wall.Start) == "Stone" {
			setBlock(t, game, wall.Start, "Sand")
			broken++
		}
		return err
	}
	_, err := minerbot.Build(t.Context(), game.Tools(), config, wall)
	require.NoError(t, err)
	assert.Equal(t, 2, broken)
	assertStands(t, game, wall)
}

func TestBadTasks(t *testing.T) {
	here := cell(0, 0, 64)
	for message, tasks := range map[string][]minerbot.BuildTask{
		"nothing to build":              nil,
		`2: type is "tower"`:            {wall, task("tower", "Stone", here, here)},
		`"Marble": use one of Stone`:    {task("wall", "Marble", here, here)},
		`material is "Stick"`:           {task("wall", "Stick", here, here)},
		`material is "xxx`:              {task("wall", strings.Repeat("x", 1<<20), here, here)},
		"a floor is level":              {task("floor", "Stone", here, cell(1, 1, 65))},
		"a pillar is upright":           {task("pillar", "Stone", here, cell(1, 0, 70))},
		"end.z is 256":                  {task("pillar", "Stone", here, cell(0, 0, 256))},
		"start.z is -1":                 {task("pillar", "Stone", cell(0, 0, -1), here)},
		"over 512 blocks from":          {task("wall", "Stone", cell(math.MinInt, 0, 64), cell(math.MaxInt, 0, 64))},
		"a job has at most 1024 blocks": {task("floor", "Stone", here, cell(300, 300, 64))},
	} {
		game, config := newGame(t, voxel.Config{Terrain: voxel.Flat})
		_, err := minerbot.Build(t.Context(), game.Tools(), config, tasks...)
		require.ErrorIs(t, err, minerbot.ErrBadTask, message)
		assert.ErrorContains(t, err, message)
		assert.Less(t, len(err.Error()), 300)
		assert.Empty(t, game.Agents())
	}
}

func TestABotThatIsBeatenToEachLogTriesAnother(t *testing.T) {
	game, config := newGame(t, voxel.Config{Seed: 11})
	stolen := 0
	rival := callerFunc(func(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
		result, err := game.Tools().Call(ctx, name, input)
		if name == toolwire.GetNearbyBlocks && strings.Contains(string(input), "Oak_Log") && holds(t, game, 1, "Oak_Log") == 0 {
			var seen toolwire.Blocks
			require.NoError(t, json.Unmarshal(result, &seen))
			setBlock(t, game, seen.Blocks[0].At, "Air")
			stolen++
		}
		return result, err
	})
	_, err := minerbot.Mine(t.Context(), rival, config)
	require.NoError(t, err)
	assert.Greater(t, stolen, 2)
}
