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
