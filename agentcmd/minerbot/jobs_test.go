package minerbot_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

func TestBothJobsOnTwentySeeds(t *testing.T) {
	for seed := uint64(1); seed <= 20; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			game, config := newGame(t, voxel.Config{Seed: seed})
			config.KeepAgent = true

			mined, err := minerbot.Mine(t.Context(), game.Tools(), config)
			require.NoError(t, err)
			assert.Contains(t, mined.Ore, "_Ore")
			assert.Positive(t, holds(t, game, mined.AgentID, mined.Ore))
			assert.Equal(t, 1, holds(t, game, mined.AgentID, "Stone_Pickaxe"))
			assert.Equal(t, agentcmd.Vec{X: 0.5, Y: 0.5, Z: 70}, game.Agents()[0].Position)
			mining := time.Duration(game.Stats().Steps) * agentcmd.Frame

			built, err := minerbot.Build(t.Context(), game.Tools(), config, wall, floor, pillar)
			require.NoError(t, err)
			assert.Equal(t, 21+16+8, built.Blocks)
			assertStands(t, game, wall, floor, pillar)
			building := time.Duration(game.Stats().Steps)*agentcmd.Frame - mining
			t.Logf("%s in %.0f s and %d calls; built in %.0f s and %d calls", mined.Ore, mining.Seconds(), mined.Calls, building.Seconds(), built.Calls)
		})
	}
}

func TestTheMinerPrefersBetterOreToNearer(t *testing.T) {
	game, config := newGame(t, voxel.Config{Terrain: voxel.Flat})
	setBlock(t, game, cell(2, 0, 64), "Oak_Log")
	setBlock(t, game, cell(2, 0, 65), "Oak_Log")
	setBlock(t, game, cell(0, 3, 62), "Coal_Ore")
	setBlock(t, game, cell(0, -8, 54), "Gold_Ore")
	setBlock(t, game, cell(0, 0, 20), "Diamond_Ore") // out of sight

	report, err := minerbot.Mine(t.Context(), game.Tools(), config)
	require.NoError(t, err)
	assert.Equal(t, "Gold_Ore", report.Ore)
	assert.Equal(t, 1, report.Inventory["Gold_Ore"])
	assert.Equal(t, "Air", blockAt(game, cell(0, -8, 54)))
	assert.True(t, report.Despawned)
	assert.Empty(t, game.Agents())
}

func TestTheMinerSearchesBeyondSight(t *testing.T) {
	game, config := newGame(t, voxel.Config{Terrain: voxel.Flat})
	setBlock(t, game, cell(120, 0, 64), "Oak_Log")
	setBlock(t, game, cell(120, 0, 65), "Oak_Log")
	setBlock(t, game, cell(120, 0, 55), "Iron_Ore")
	report, err := minerbot.Mine(t.Context(), game.Tools(), config)
	require.NoError(t, err)
	assert.Equal(t, "Iron_Ore", report.Ore)
}

func TestStructures(t *testing.T) {
	for name, tasks := range map[string][]minerbot.BuildTask{
		"deep in rock":      {task("wall", "Stone", cell(10, 70, 10), cell(20, 70, 10))},
		"the world's foot":  {task("floor", "Dirt", cell(0, 0, 0), cell(2, 2, 0))},
		"the world's top":   {task("pillar", "Dirt", cell(0, 0, 250), cell(0, 0, 255))},
		"where it spawns":   {task("wall", "Oak_Log", cell(-1, 0, 69), cell(1, 0, 72))},
		"beyond sight":      {task("wall", "Dirt", cell(-30, 2, 64), cell(30, 2, 64))},
		"wearing out tools": {task("wall", "Cobblestone", cell(-8, 3, 64), cell(8, 3, 73))},
		"a closed hut": {
			task("floor", "Stone", cell(2, 2, 64), cell(7, 7, 64)), task("floor", "Stone", cell(2, 2, 68), cell(7, 7, 68)),
			task("wall", "Stone", cell(2, 2, 65), cell(7, 2, 67)), task("wall", "Stone", cell(2, 7, 65), cell(7, 7, 67)),
			task("wall", "Stone", cell(2, 2, 65), cell(2, 7, 67)), task("wall", "Stone", cell(7, 2, 65), cell(7, 7, 67)),
		},
	} {
		t.Run(name, func(t *testing.T) {
			game, config := newGame(t, voxel.Config{Seed: 3})
			_, err := minerbot.Build(t.Context(), game.Tools(), config, tasks...)
			require.NoError(t, err)
			assertStands(t, game, tasks...)
		})
	}
}

func TestTasksAsPeopleWriteThem(t *testing.T) {
	game, config := newGame(t, voxel.Config{Seed: 1})
	slanted := task("WALL", " dirt", cell(5, 5, 66), cell(2, 2, 65))
	over := task("Pillar", "STONE", cell(3, 3, 66), cell(3, 3, 66))
	report, err := minerbot.Build(t.Context(), game.Tools(), config, slanted, over)
	require.NoError(t, err)
	assert.Equal(t, 8, report.Blocks)
	assert.Equal(t, "Dirt", blockAt(game, cell(4, 4, 65)))
	assert.Equal(t, "Stone", blockAt(game, cell(3, 3, 66)))

	commands := game.Stats().Completed
	_, err = minerbot.Build(t.Context(), game.Tools(), config, slanted, over)
	require.NoError(t, err)
	assert.Equal(t, commands, game.Stats().Completed, "what stands is not built again")
}

func TestJobAfterJobLeavesEarlierWorkStanding(t *testing.T) {
	game, config := newGame(t, voxel.Config{Seed: 7})
	var walls []minerbot.BuildTask
	for i, material := range []string{"Stone", "Oak_Log", "Oak_Planks", "Oak_Planks", "Dirt", "Stone", "Dirt"} {
		walls = append(walls, task("wall", material, cell(-5, 3*i-10, 64), cell(5, 3*i-10, 67)))
		_, err := minerbot.Build(t.Context(), game.Tools(), config, walls[i])
		require.NoError(t, err)
		for range 2 {
			_, err = minerbot.Mine(t.Context(), game.Tools(), config)
			require.NoError(t, err)
		}
	}
	assertStands(t, game, walls...)
	assert.Empty(t, game.Agents())
}

func TestBotsShareARunningGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game, _ := newGame(t, voxel.Config{Seed: 11})
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go func() { assert.NoError(t, game.Run(ctx)) }()

		var bots sync.WaitGroup
		for _, job := range []minerbot.BuildTask{wall, floor, pillar} {
			bots.Go(func() {
				_, err := minerbot.Build(ctx, game.Tools(), minerbot.Config{}, job)
				assert.NoError(t, err)
			})
			bots.Go(func() {
				report, err := minerbot.Mine(ctx, game.Tools(), minerbot.Config{})
				assert.NoError(t, err)
				assert.Positive(t, report.Inventory[report.Ore])
			})
		}
		bots.Wait()
		assert.Empty(t, game.Agents())
	})
}

func TestAPillarOfLogsIsNotTakenForATree(t *testing.T) {
	for seed := uint64(1); seed <= 5; seed++ {
		game, config := newGame(t, voxel.Config{Seed: seed})
		logs := task("pillar", "Oak_Log", cell(2, 0, 64), cell(2, 0, 70))
		_, err := minerbot.Build(t.Context(), game.Tools(), config, logs)
		require.NoError(t, err)
		_, err = minerbot.Mine(t.Context(), game.Tools(), config)
		require.NoError(t, err)
		assertStands(t, game, logs)
	}
}

func TestAPacedBuilderRaisesAWallBlockByBlock(t *testing.T) {
	game, config := newGame(t, voxel.Config{Seed: 1})
	config.PlacePause = 500 * time.Millisecond
	events := game.Subscribe(t.Context())
	low := task("wall", "Dirt", cell(3, 4, 64), cell(5, 4, 66))
	_, err := minerbot.Build(t.Context(), game.Tools(), config, low)
	require.NoError(t, err)
	assertStands(t, game, low)

	var heights []int
	var last time.Duration
	for range len(events) {
		event := <-events
		for _, change := range event.Changes {
			if change.Kind == voxel.BlockChanged && change.Block == "Dirt" {
				assert.GreaterOrEqual(t, event.At-last, config.PlacePause)
				heights, last = append(heights, change.Cell.Z), event.At
			}
		}
	}
	assert.Equal(t, []int{64, 64, 64, 65, 65, 65, 66, 66, 66}, heights)
}
