package combat_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/combat"
)

func Example() {
	engine, err := combat.New(combat.DefaultRules())
	if err != nil {
		log.Fatal(err)
	}
	player := combat.Fighter{HP: 50, ATK: 8, DEF: 5, SPD: 5, Luck: 3, Stamina: 10, Abilities: []string{"power_strike"}}
	rat := combat.Fighter{HP: 20, ATK: 4, DEF: 1, SPD: 3, Luck: 5, Archetype: "brute"}
	fight, err := engine.Start(player, rat, 7)
	if err != nil {
		log.Fatal(err)
	}

	tactic := combat.Tactic{Stance: combat.Aggressive, Priority: []string{"power_strike"}}
	for fight.Outcome() == combat.Ongoing {
		round, err := fight.Step(tactic.Move(fight))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(round.Resolution("Gate Rat").Narrative)
	}
	// Output:
	// You use Power Strike. You hit for 18 damage. Gate Rat hits for 1 damage.
	// You hit for 9 damage. Gate Rat is slain!
}

// Abilities, archetypes and stances are data.
func ExampleNew() {
	rules := combat.DefaultRules()
	rules.Stances.Defensive.Block = 0.4
	rules.Abilities = append(rules.Abilities, combat.Ability{
		ID: "frost_bite", Name: "Frost Bite", Cooldown: 3, Multiplier: 1.2, Element: combat.Ice,
		Modifier: combat.Modifier{Stat: combat.SPD, Multiplier: 0.5, Rounds: 3, OnOpponent: true},
	})
	rules.Archetypes = append(rules.Archetypes, combat.Archetype{ID: "wolf", Phases: []combat.Phase{{
		Stances: combat.StanceWeights{Aggressive: 3, Evasive: 1},
		Tries:   []combat.Try{{Action: combat.Action{Type: combat.UseAbility, Ability: "frost_bite"}, Chance: 1}},
	}}})
	engine, err := combat.New(rules)
	if err != nil {
		log.Fatal(err)
	}

	fight, err := engine.Start(combat.Fighter{HP: 50, DEF: 5}, combat.Fighter{HP: 30, ATK: 9, Archetype: "wolf"}, 1)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := fight.Step(combat.Move{Stance: combat.Balanced, Action: combat.Action{Type: combat.Guard}}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%+v\n", fight.Player().Debuffs())
	// Output: [{ID:frost_bite Name:Frost Bite Type:debuff Stat:spd Value:0.5 Duration:2 Stacks:0 Lasting:false}]
}

func ExampleEngine_Preview() {
	engine, err := combat.New(combat.DefaultRules())
	if err != nil {
		log.Fatal(err)
	}
	p, err := engine.Preview(combat.Strike{
		Player: combat.Fighter{ATK: 8, Luck: 3}, PlayerStance: combat.Aggressive, Ability: "power_strike",
		Enemy: combat.Fighter{DEF: 6}, EnemyStance: combat.Defensive,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d to %d damage, block %v, crit %v\n", p.Min, p.Max, p.Block, p.Crit)
	// Output: 16 to 20 damage, block 0.25, crit 0.155
}

func ExampleEngine_Restore() {
	engine, err := combat.New(combat.DefaultRules())
	if err != nil {
		log.Fatal(err)
	}
	fight, err := engine.Start(combat.Fighter{HP: 50, ATK: 8}, combat.Fighter{HP: 70, ATK: 9, Archetype: "guardian"}, 1)
	if err != nil {
		log.Fatal(err)
	}

	saved, err := json.Marshal(fight)
	if err != nil {
		log.Fatal(err)
	}
	restored, err := engine.Restore(saved)
	if err != nil {
		log.Fatal(err)
	}

	move := fight.LegalMoves()[0]
	first, _ := fight.Step(move)
	second, _ := restored.Step(move)
	fmt.Println(first == second)
	// Output: true
}
