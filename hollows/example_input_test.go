package hollows_test

import (
	"bytes"
	"fmt"
	"log"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// A game is recorded, replayed to a point in time, and forked there.
func ExampleWorld_Record() {
	world, _ := hollows.New(hollows.Config{Seed: 1})
	start := world.Now()
	var file bytes.Buffer
	recorder, err := world.Record(&file)
	if err != nil {
		log.Fatal(err)
	}
	wren, _ := world.Enter("Wren")
	_, _ = world.Act(wren.Agent.ID, hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"})
	world.Advance(start.Add(time.Minute)) // Wren misses two rounds, and flees
	if err := recorder.Close(); err != nil {
		log.Fatal(err)
	}

	replay, err := hollows.NewReplay(&file, hollows.Config{})
	if err != nil {
		log.Fatal(err)
	}
	if err := replay.RunUntil(start.Add(10 * time.Second)); err != nil {
		log.Fatal(err)
	}
	fork, err := replay.Fork(hollows.Config{RoundTimeout: -1}) // what if rounds never timed out?
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("fork:", fork.Advance(start.Add(time.Minute)))

	step, _ := replay.Next()
	fmt.Println("replay:", step.Result.Events[len(step.Result.Events)-1])
	// Output:
	// fork: []
	// replay: the fight of Wren and the Gate Rat ends in flight
}

// A search tries each legal action on clones with fresh dice. This one looks for
// the move that deals most damage on average.
func ExampleWorld_CloneWithSeed() {
	world, _ := hollows.New(hollows.Config{Seed: 1})
	entered, _ := world.Enter("Wren")
	wren := entered.Agent.ID
	_, _ = world.Act(wren, hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"})

	var best hollows.Action
	mostDamage := 0
	actions, _ := world.LegalActions(wren)
	for _, action := range actions {
		damage := 0
		for seed := range uint64(100) {
			result, _ := world.CloneWithSeed(seed).Act(wren, action)
			damage += result.Events[0].(hollows.RoundPlayed).Round.DamageDealt
		}
		if damage > mostDamage {
			best, mostDamage = action, damage
		}
	}
	fmt.Println(best.Move.Stance, best.Move.Action.Ability)
	// Output: aggressive power_strike
}

// A request keeps to the cooldown, which a refusal starts too.
func ExampleWorld_Apply() {
	world, _ := hollows.New(hollows.Config{})
	wren, _ := world.Enter("Wren")
	request := hollows.Input{Kind: hollows.InputRequest, Agent: wren.Agent.ID, Action: hollows.Action{Name: hollows.ActionLeaveGuild}}

	result, _ := world.Apply(request)
	fmt.Println(result.Refusal)
	_, err := world.Apply(request)
	fmt.Println(err)
	// Output:
	// You are in no guild. Use create_guild or join_guild.
	// Too early. You can act again in 2000 ms.
}
