package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentworlds/agentworlds/examples/internal/savefile"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

// withGame opens the game and its recording, calls use, and closes them.
func withGame(ctx context.Context, o options, use func(*arena.Arena) error) (err error) {
	if o.record != "" {
		file, openErr := savefile.OpenRecording(ctx, o.record, "zappy")
		if openErr != nil {
			return fmt.Errorf("-record: %w", openErr)
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		o.game.Record = file
	}
	var game *arena.Arena
	if o.world == "" {
		game, err = arena.New(o.game)
	} else {
		game, err = arena.Open(ctx, o.world, o.game)
	}
	if errors.Is(err, zappy.ErrBadConfig) && !errors.Is(err, zappy.ErrBadSave) {
		return fmt.Errorf("-n: %w", err) // the names, or too many for -c: the rest has been checked
	} else if err != nil {
		return fmt.Errorf("-world: %w", err)
	}
	defer game.Close() // Run reports its error
	return use(game)
}

// describeStart says where the game came from, since a saved one overrules the flags.
func describeStart(game *arena.Arena) string {
	if game.Seed() != 0 {
		return fmt.Sprint("The seed is ", game.Seed())
	}
	var text string
	game.View(func(world *zappy.World) {
		text = fmt.Sprintf("Resumed at tick %d, on the saved %d x %d map", world.Now(), world.Map().Width, world.Map().Height)
		for _, team := range world.Teams() {
			text += fmt.Sprintf("\nTeam %s: %d to take over, %d eggs", team.Name, team.Players, team.Eggs)
		}
	})
	return text
}
