package hollows_test

import (
	"bytes"
	"fmt"
	"log"
	"maps"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// A save holds everything but the content, even a fight in progress.
func ExampleRestore() {
	world, _ := hollows.New(hollows.Config{Seed: 1})
	entered, _ := world.Enter("Wren")
	_, _ = world.Act(entered.Agent.ID, hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"})
	anHourLater := world.Now().Add(time.Hour)

	var save bytes.Buffer
	if err := world.Save(&save); err != nil {
		log.Fatal(err)
	}
	restored, err := hollows.Restore(hollows.Config{}, &save)
	if err != nil {
		log.Fatal(err)
	}
	restored.Resume(anHourLater) // no one misses a round for the time away

	seen, _ := restored.Observe(entered.Agent.ID)
	fmt.Println("round", seen.Combat.Round, "against the", seen.Combat.Enemy.Name)
	// Output: round 1 against the Gate Rat
}

// A store need write only the records that changed.
func ExampleWorld_Changes() {
	world, _ := hollows.New(hollows.Config{})
	store := map[string]hollows.Record{}
	commit := func() {
		changes, err := world.Changes()
		if err != nil {
			log.Fatal(err)
		}
		for _, record := range changes {
			store[record.Key] = record
		}
		fmt.Println(len(changes), "records written")
	}

	wren, _ := world.Enter("Wren")
	_, _ = world.Enter("Moss")
	commit()
	_, _ = world.Act(wren.Agent.ID, hollows.Action{Name: hollows.ActionMove, Target: "tomb_halls"})
	commit()

	restored, _ := hollows.RestoreRecords(hollows.Config{}, slices.Collect(maps.Values(store)))
	seen, _ := restored.Observe(wren.Agent.ID)
	fmt.Println("Wren is in", seen.Zone.Name)
	// Output:
	// 4 records written
	// 2 records written
	// Wren is in Tomb Halls
}
