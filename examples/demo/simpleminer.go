package main

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/transport/viewer/minerview"
)

func (d *demo) addSimpleMiner() error {
	game, err := simpleminer.New(simpleminer.Config{Speed: *speed})
	if err != nil {
		return err
	}
	provider, err := d.offer("simpleminer", game.Tools())
	if err != nil {
		return err
	}
	d.mux.Handle("/watch/simpleminer/", minerview.NewHandler(game, pages))

	d.runJob(game.Run)
	d.runJob(func(ctx context.Context) error {
		game.PublishOutcomes(ctx, provider.Publish)
		return nil
	})
	d.repeatJob(game, func(ctx context.Context, config minerbot.Config) (minerbot.Report, error) {
		return minerbot.Mine(ctx, game.Tools(), config)
	})
	d.repeatJob(game, func(ctx context.Context, config minerbot.Config) (minerbot.Report, error) {
		return minerbot.Build(ctx, game.Tools(), config, shelter(config.Home)...)
	})
	return nil
}

// repeatJob does job after job. The sites start at (100, 100) and move away
// from (0, 0), so that the trees there are left for visitors.
func (d *demo) repeatJob(game *simpleminer.Game, job func(context.Context, minerbot.Config) (minerbot.Report, error)) {
	sleep := func(ctx context.Context, wait time.Duration) error { return retry.Sleep(ctx, scaled(wait)) }
	d.runJob(func(ctx context.Context) error {
		for x, y := 100, 100; ; x, y = x+8+rand.N(8), y+rand.N(8) {
			if _, err := job(ctx, minerbot.Config{Home: surfaceCell(game, x, y), Sleep: sleep}); err != nil {
				slog.Debug("a bot tries another site", "error", err) // a lake has no trees
			}
			if err := sleep(ctx, time.Second); err != nil {
				return err
			}
		}
	})
}

// surfaceCell returns the cell above the highest block of a column.
func surfaceCell(game *simpleminer.Game, x, y int) agentcmd.Cell {
	at := agentcmd.Cell{X: x, Y: y, Z: voxel.Height - 1}
	game.View(func(w *voxel.World) {
		for at.Z > 0 && w.Block(at.Add(0, 0, -1)) == agentcmd.Air {
			at.Z--
		}
	})
	return at
}

// shelter is a floor with a wall on one side and a pillar opposite.
func shelter(home agentcmd.Cell) []minerbot.BuildTask {
	return []minerbot.BuildTask{
		{Type: "floor", Material: "Oak_Planks", Start: home.Add(1, 1, 0), End: home.Add(4, 4, 0)},
		{Type: "wall", Material: "Stone", Start: home.Add(1, 1, 1), End: home.Add(4, 1, 3)},
		{Type: "pillar", Material: "Oak_Planks", Start: home.Add(4, 4, 1), End: home.Add(4, 4, 3)},
	}
}
