package scenetest_test

import (
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/scenetest"
)

// A test of a GUI compares this scene with the one that the GUI built from the protocol.
func ExampleOf() {
	world, err := zappy.New(zappy.Config{Width: 12, Height: 8, Teams: []string{"red"}, Slots: 3})
	if err != nil {
		log.Fatal(err)
	}
	welcome, _, err := world.Join("red")
	if err != nil {
		log.Fatal(err)
	}

	want := scenetest.Of(world, 100)
	player := want.Players[welcome.Player]
	fmt.Printf("a map of %d x %d with %d eggs\n", want.Map.Width, want.Map.Height, len(want.Eggs))
	fmt.Printf("a player of team %s at level %d\n", player.Team, player.Level)
	// Output:
	// a map of 12 x 8 with 2 eggs
	// a player of team red at level 1
}
