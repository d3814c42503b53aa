package hollows_test

import (
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func ExampleResult_Resolve() {
	content := hollows.DefaultContent()
	content.Zones[0].PvP = true // by default only bone_throne allows duels
	world, err := hollows.New(hollows.Config{Content: &content, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	const ada, bob = 1, 2
	_, err = world.Operate(hollows.Batch{ID: "setup", By: "host", Reason: "a duel", Ops: []hollows.Op{
		{Op: hollows.OpEnrol, Name: "Ada", Gold: 50},
		{Op: hollows.OpEnrol, Name: "Bob", Gold: 50},
	}})
	if err != nil {
		log.Fatal(err)
	}
	act := func(id hollows.AgentID, action hollows.Action) hollows.Result {
		result, err := world.Act(id, action)
		if err != nil {
			log.Fatal(err)
		}
		return result
	}
	strike := func(id hollows.AgentID, stance combat.Stance) hollows.Result {
		seen, _ := world.Observe(id)
		move := combat.Move{Stance: stance, Action: combat.Action{Type: combat.BasicAttack}}
		return act(id, hollows.Action{Name: hollows.ActionCombat, CombatID: seen.Combat.CombatID, Move: move})
	}

	sent := act(ada, hollows.Action{Name: hollows.ActionChallenge, Params: hollows.Params{TargetAgentID: bob, Wager: 20}})
	act(bob, hollows.Action{Name: hollows.ActionAcceptChallenge, Params: hollows.Params{ChallengeID: sent.Report().Data.ChallengeID}})
	for {
		waiting := strike(ada, combat.Aggressive)
		played := strike(bob, combat.Defensive)
		result, _ := waiting.Resolve(played.Events)
		if report := result.Report(); report.Data.Status != "" {
			fmt.Println(report.Data.Status, "for Ada, who gains", report.Data.Rewards.Gold, "gold")
			break
		}
	}
	// Output:
	// victory for Ada, who gains 20 gold
}
