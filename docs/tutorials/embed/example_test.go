package main

import (
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/hollows"
)

// An extension also works in a world with no server, where the seed fixes its dice.
func Example() {
	world, err := hollows.New(hollows.Config{Seed: 1, Extensions: []hollows.Extension{shrine}})
	if err != nil {
		log.Fatal(err)
	}
	entered, err := world.Enter("Bob")
	if err != nil {
		log.Fatal(err)
	}
	result, err := world.Act(entered.Agent.ID, hollows.Action{Name: "pray"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Report().Message)
	// Output: The shrine gives you 3 gold.
}
