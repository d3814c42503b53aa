package arena_test

import (
	"context"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

func Example() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	game, err := arena.New(arena.Config{World: zappy.Config{Teams: []string{"red"}}, Turbo: true})
	if err != nil {
		panic(err)
	}
	go func() { _ = game.Run(ctx) }()

	seat, err := game.Join("red")
	if err != nil {
		panic(err)
	}
	defer seat.Close()
	if err := seat.Act(ctx, zappy.Command{Verb: zappy.Look}); err != nil {
		panic(err)
	}
	replies, err := seat.Next(ctx)
	if err != nil {
		panic(err)
	}
	fmt.Println(len(replies[0].Tiles), "tiles")
	// Output: 9 tiles
}

// A spectator takes a copy of the world, and the events that follow from it.
func ExampleArena_View() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	game, err := arena.New(arena.Config{})
	if err != nil {
		panic(err)
	}

	var (
		players []zappy.Player
		events  <-chan arena.Event
	)
	game.View(func(world *zappy.World) {
		players, events = world.Players(), game.Subscribe(ctx)
	})

	if _, err := game.Join("team1"); err != nil {
		panic(err)
	}
	fmt.Println(len(players), "players, then", (<-events).Kind)
	// Output: 0 players, then Joined
}

// In lockstep, the time that a player takes to think is not game time.
func Example_lockstep() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	game, err := arena.New(arena.Config{
		World:    zappy.Config{Teams: []string{"red"}, Slots: 1, Seed: 1},
		Lockstep: true, Allowance: time.Minute,
	})
	if err != nil {
		panic(err)
	}
	go func() { _ = game.Run(ctx) }()

	seat, err := game.Join("red")
	if err != nil {
		panic(err)
	}
	for range 3 {
		time.Sleep(20 * time.Millisecond)
		if err := seat.Act(ctx, zappy.Command{Verb: zappy.Forward}); err != nil {
			panic(err)
		}
	}
	game.View(func(world *zappy.World) { fmt.Println("tick", world.Now()) })
	// Output: tick 21
}
