package main

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/transport/viewer/minerview"
)

const (
	// The bots work far from (0, 0), so that the trees there are left for visitors,
	// and far from each other, so that the miner takes no stone from a wall.
	firstSiteX, builderLane, minerLane = 100, 100, -100
	siteSpacing                        = 12

	placePause    = 500 * time.Millisecond
	pauseAfterJob = 10 * time.Second // for a spectator to see the result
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
	d.repeatJob(game, minerLane, func(ctx context.Context, config minerbot.Config) (minerbot.Report, error) {
		return minerbot.Mine(ctx, game.Tools(), config)
	})
	d.repeatJob(game, builderLane, func(ctx context.Context, config minerbot.Config) (minerbot.Report, error) {
		return minerbot.Build(ctx, game.Tools(), config, shelter(config.Home)...)
	})
	return nil
}

// repeatJob does job after job, at sites along a lane. Each job has a new agent, which
// appears where the last one vanishes, so that a spectator's view does not jump.
func (d *demo) repeatJob(game *simpleminer.Game, lane int, job func(context.Context, minerbot.Config) (minerbot.Report, error)) {
	d.runJob(func(ctx context.Context) error {
		site := findSite(game, firstSiteX, lane)
		for {
			report, err := job(ctx, minerbot.Config{Home: site, KeepAgent: true, PlacePause: placePause})
			if err != nil {
				slog.Debug("a bot tries another site", "error", err)
			}
			if err := retry.Sleep(ctx, scaled(pauseAfterJob)); err != nil {
				return err
			}
			site = findSite(game, site.X+siteSpacing, lane)
			if err := leaveFor(ctx, game, report.AgentID, site); err != nil {
				slog.Debug("a bot did not reach its next site", "error", err)
			}
		}
	})
}

// leaveFor sends an agent to a site, and despawns it when it arrives or can go no further.
func leaveFor(ctx context.Context, game *simpleminer.Game, id agentcmd.AgentID, site agentcmd.Cell) error {
	_, err := game.Act(id, agentcmd.Goto{To: site.Floor()})
	for busy := true; busy && err == nil; {
		err = retry.Sleep(ctx, scaled(200*time.Millisecond))
		game.View(func(w *voxel.World) { busy = w.Busy(id) })
	}
	return errors.Join(err, game.Despawn(id))
}

// findSite returns the flattest grass on a lane, from x onwards, so that a shelter there
// is in plain sight and near trees. It looks further ahead only to get past a lake.
func findSite(game *simpleminer.Game, x, lane int) (best agentcmd.Cell) {
	const clearing, tries, notFound = 7, 90, math.MaxInt
	grass, _ := game.Rulebook().BlockID("Grass")
	leastSlope := notFound
	for try := 0; leastSlope == notFound || try < tries && leastSlope > 1; try++ {
		game.View(func(w *voxel.World) {
			site, lowest := agentcmd.Cell{X: x + try/3, Y: lane + try%3*clearing/2}, voxel.Height
			for i := range clearing * clearing {
				z := surface(w, site.X+i/clearing, site.Y+i%clearing)
				lowest, site.Z = min(lowest, z), max(site.Z, z)
			}
			if slope := site.Z - lowest; slope < leastSlope && topBlock(w, site.X+clearing/2, site.Y+clearing/2) == grass {
				best, leastSlope = site, slope
			}
		})
	}
	return best
}

func topBlock(w *voxel.World, x, y int) agentcmd.BlockID {
	return w.Block(agentcmd.Cell{X: x, Y: y, Z: surface(w, x, y) - 1})
}

// surface returns the height of the cell above the highest block of a column.
func surface(w *voxel.World, x, y int) int {
	var column [voxel.Height - 1]agentcmd.BlockID
	w.ReadColumn(agentcmd.Cell{X: x, Y: y}, column[:])
	z := len(column)
	for z > 0 && column[z-1] == agentcmd.Air {
		z--
	}
	return z
}

// shelter is a floor with a wall on one side and a pillar opposite.
func shelter(home agentcmd.Cell) []minerbot.BuildTask {
	return []minerbot.BuildTask{
		{Type: "floor", Material: "Oak_Planks", Start: home.Add(1, 1, 0), End: home.Add(4, 4, 0)},
		{Type: "wall", Material: "Stone", Start: home.Add(1, 1, 1), End: home.Add(4, 1, 3)},
		{Type: "pillar", Material: "Oak_Planks", Start: home.Add(4, 4, 1), End: home.Add(4, 4, 3)},
	}
}
