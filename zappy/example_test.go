package zappy_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/zappy"
)

func Example() {
	world, err := zappy.New(zappy.Config{Teams: []string{"red"}, Dialect: zappy.Classic, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	welcome, _, err := world.Join("red")
	if err != nil {
		log.Fatal(err)
	}
	for _, verb := range []zappy.Verb{zappy.Forward, zappy.Look, zappy.Inventory} {
		if _, err := world.Act(welcome.Player, zappy.Command{Verb: verb}); err != nil {
			log.Fatal(err)
		}
	}
	for due, ok := world.NextDue(); ok; due, ok = world.NextDue() {
		for _, reply := range world.Advance(due).Replies {
			fmt.Println(world.Now(), reply.Kind)
		}
	}
	// Output:
	// 7 OK
	// 14 Seen
	// 15 Carried
	// 1260 Dead
}

func ExampleRestore() {
	world, err := zappy.New(zappy.Config{Width: 30, Height: 20})
	if err != nil {
		log.Fatal(err)
	}
	world.Advance(500)

	var file bytes.Buffer
	if err := world.Save(&file); err != nil {
		log.Fatal(err)
	}
	restored, err := zappy.Restore(zappy.Config{}, &file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(restored.Now(), restored.Map())
	// Output: 500 {30 20}
}

func ExampleTorus_Sound() {
	torus := zappy.Torus{Width: 10, Height: 10}
	listener, sender := zappy.Point{X: 0, Y: 0}, zappy.Point{X: 9, Y: 0}
	fmt.Println(torus.Distance(listener, sender), torus.Sound(listener, zappy.North, sender) == zappy.LeftSide)
	// Output: 1 true
}

func ExampleDialect_Vision() {
	torus := zappy.Torus{Width: 10, Height: 10}
	for i, offset := range zappy.Classic.Vision(1) {
		fmt.Println(i, torus.Move(zappy.Point{X: 5, Y: 5}, zappy.East, offset))
	}
	// Output:
	// 0 {5 5}
	// 1 {6 4}
	// 2 {6 5}
	// 3 {6 6}
}

func ExampleRequirement_Lacks() {
	toLevel4 := zappy.DefaultRules().Rituals[2]
	lacks := toLevel4.Lacks(1, zappy.Stock{zappy.Linemate: 5, zappy.Phiras: 1})
	fmt.Println(lacks.Players, "player,", lacks.Stones[zappy.Sibur], "sibur,", lacks.Stones[zappy.Phiras], "phiras")
	// Output: 1 player, 1 sibur, 1 phiras
}

// A recording replays to any tick, and a fork goes on from there under other rules.
func ExampleWorld_Record() {
	world, err := zappy.New(zappy.Config{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	var recording bytes.Buffer
	recorder, err := world.Record(&recording)
	if err != nil {
		log.Fatal(err)
	}
	if _, _, err := world.Join("team1"); err != nil {
		log.Fatal(err)
	}
	world.Advance(2000) // the player starves
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}

	replay, err := zappy.NewReplay(&recording)
	if err != nil {
		log.Fatal(err)
	}
	if err := replay.RunUntil(1000); err != nil {
		log.Fatal(err)
	}
	rules := zappy.DefaultRules()
	rules.MealInterval = 0
	fork, err := replay.Fork(zappy.Config{Rules: &rules})
	if err != nil {
		log.Fatal(err)
	}
	fork.Advance(2000)
	fmt.Println(len(world.Players()), "alive in the game,", len(fork.Players()), "in the fork")
	// Output: 0 alive in the game, 1 in the fork
}

// A search tries each legal command on a copy with fresh dice, and judges the
// outcome by the player's own view.
func ExampleWorld_CloneWithSeed() {
	world, err := zappy.New(zappy.Config{Width: 1, Height: 1})
	if err != nil {
		log.Fatal(err)
	}
	welcome, _, err := world.Join("team1")
	if err != nil {
		log.Fatal(err)
	}
	commands, err := world.LegalActions(welcome.Player)
	if err != nil {
		log.Fatal(err)
	}
	for i, command := range commands {
		trial := world.CloneWithSeed(uint64(i))
		if _, err := trial.Act(welcome.Player, command); err != nil {
			log.Fatal(err)
		}
		trial.Advance(trial.Now() + 300)
		if view, err := trial.Perceive(welcome.Player); err == nil && view.Level > 1 {
			fmt.Println(command, "leads to level", view.Level)
		}
	}
	// Output: Incantation leads to level 2
}
