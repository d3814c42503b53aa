package main

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/examples/internal/zappyteam"
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/transport/viewer/zappyview"
	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
	"github.com/agentworlds/agentworlds/zappy/zappytools"
)

const (
	ticksPerSecond = 40
	// The bots win in about 4,000 ticks, so the game slows down to give a model time to play.
	ticksPerSecondWithModels = 10
	longestGame              = 15 * time.Minute
	pauseBetweenGames        = 8 * time.Second
)

var botTeams = []string{"azure", "amber"}

func (d *demo) addZappy(listener net.Listener) error {
	game, err := arena.New(arena.Config{
		World:     zappy.Config{Width: 12, Height: 12, Teams: append(botTeams, "visitors"), Dialect: zappy.Classic},
		Frequency: int(ticksPerSecond * *speed),
	})
	if err != nil {
		return err
	}
	tools, err := zappytools.ForArena(game, zappytools.Config{Teams: []string{"visitors"}})
	if err != nil {
		return err
	}
	if _, err := d.offer("zappy", tools.Set()); err != nil {
		return err
	}
	server := zappytcp.NewServer(game, zappytcp.Config{Logger: slog.Default()})
	d.mux.Handle("/watch/zappy/", zappyview.NewHandler(game, pages))
	d.runJob(game.Run)
	d.runJob(func(ctx context.Context) error { return paceZappy(ctx, game, tools) })
	d.runJob(func(ctx context.Context) error { return server.Serve(ctx, listener) })
	d.runJob(func(ctx context.Context) error {
		for {
			playZappy(ctx, game)
			if err := retry.Sleep(ctx, scaled(pauseBetweenGames)); err != nil {
				return err
			}
			if err := game.Restart(); err != nil {
				return err
			}
		}
	})
	return nil
}

// paceZappy keeps the game slow for as long as anyone plays by tools.
func paceZappy(ctx context.Context, game *arena.Arena, tools *zappytools.Tools) error {
	for {
		frequency := int(ticksPerSecond * *speed)
		if tools.Playing() > 0 {
			frequency = int(ticksPerSecondWithModels * *speed)
		}
		if frequency != game.Frequency() {
			if err := game.SetFrequency(frequency); err != nil {
				return err
			}
		}
		if err := retry.Sleep(ctx, scaled(time.Second)); err != nil {
			return err
		}
	}
}

// playZappy returns when a team has won, the bots are all dead, or time is up.
func playZappy(ctx context.Context, game *arena.Arena) {
	ctx, cancel := context.WithTimeout(ctx, scaled(longestGame))
	defer cancel()
	var teams errgroup.Group
	for _, name := range botTeams {
		teams.Go(func() error { return zappyteam.Team{Name: name, Secret: rand.Text()}.PlayIn(ctx, game) })
	}
	if err := teams.Wait(); err != nil {
		slog.Warn("a Zappy team could not play", "error", err) // visitors may have taken its slots
	}
}
