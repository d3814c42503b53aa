package hollows_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

// An agent enters, and fights a rat to the end.
func Example() {
	world, err := hollows.New(hollows.Config{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	entered, _ := world.Enter("Wren")
	wren := entered.Agent.ID

	result, _ := world.Act(wren, hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"})
	fmt.Println(result.Report().Message)

	seen, _ := world.Observe(wren)
	for seen.Combat.Active {
		_, _ = world.Act(wren, hollows.Action{
			Name:     hollows.ActionCombat,
			CombatID: seen.Combat.CombatID,
			Move:     combat.Move{Stance: combat.Aggressive, Action: combat.Action{Type: combat.BasicAttack}},
		})
		seen, _ = world.Observe(wren)
	}
	fmt.Println(seen.Agent.XP, "XP,", seen.Agent.Gold, "gold")
	// Output:
	// You engage the Gate Rat in combat!
	// 10 XP, 3 gold
}

// A refusal has a code for programs and a message for players.
func ExampleWorld_Act() {
	world, _ := hollows.New(hollows.Config{})
	entered, _ := world.Enter("Wren")

	_, err := world.Act(entered.Agent.ID, hollows.Action{Name: hollows.ActionMove, Target: "black_pit"})
	fmt.Println(errors.Is(err, hollows.ErrNotHere))
	fmt.Println(err)
	// Output:
	// true
	// No way leads from here to "black_pit". You can move to: tomb_halls.
}

// An agent that stays silent has one round played for it, and then flees.
func ExampleWorld_Advance() {
	world, _ := hollows.New(hollows.Config{})
	entered, _ := world.Enter("Wren")
	start := world.Now()
	_, _ = world.Act(entered.Agent.ID, hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"})

	for _, event := range world.Advance(start.Add(time.Minute)) {
		switch e := event.(type) {
		case hollows.RoundPlayed:
			fmt.Println(e.When().Sub(start), e.Agent.Name, "stands", e.Round.Player.Stance)
		case hollows.Fled:
			fmt.Println(e.When().Sub(start), e.Agent.Name, "flees the", e.MobName)
		}
	}
	// Output:
	// 15s Wren stands defensive
	// 30s Wren flees the Gate Rat
}
