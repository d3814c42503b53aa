package combat_test

import (
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/combat"
)

// spar starts a fight without variance or crits between two fighters of 100 HP
// whose basic attacks deal 20. The player starts at 50 HP.
func spar(rules combat.Rules, archetype string, abilities ...string) *combat.Fight {
	rules.Damage.Variance, rules.Crit.Max = 0, 0
	rules.Archetypes = append(rules.Archetypes, combat.Archetype{ID: "plain", Phases: []combat.Phase{{Stances: combat.StanceWeights{Balanced: 1}}}})
	engine, err := combat.New(rules)
	if err != nil {
		log.Fatal(err)
	}
	fight, err := engine.Start(
		combat.Fighter{HP: 50, MaxHP: 100, ATK: 20, SPD: 9, Stamina: 10, Abilities: abilities},
		combat.Fighter{HP: 100, ATK: 20, SPD: 1, Archetype: archetype}, 1)
	if err != nil {
		log.Fatal(err)
	}
	return fight
}

// playRound plays the move that a tactic chooses.
func playRound(fight *combat.Fight, tactic combat.Tactic) combat.Round {
	round, err := fight.Step(tactic.Move(fight))
	if err != nil {
		log.Fatal(err)
	}
	return round
}

func Example_newStance() {
	rules := combat.DefaultRules()
	rules.Stances.Custom = map[combat.Stance]combat.StanceRules{"berserk": {ATK: 1.6, DEF: 0.5}}

	round := playRound(spar(rules, "plain"), combat.Tactic{Stance: "berserk"})
	fmt.Println("dealt", round.DamageDealt)
	// Output: dealt 32
}

func Example_lifesteal() {
	rules := combat.DefaultRules()
	rules.Abilities = append(rules.Abilities, combat.Ability{ID: "leech", Stamina: 2, Multiplier: 1.2, Drain: 0.5})

	round := playRound(spar(rules, "plain", "leech"), combat.Tactic{Priority: []string{"leech"}})
	fmt.Println("dealt", round.DamageDealt, "healed", round.Player.Healed)
	// Output: dealt 24 healed 12
}

func Example_multiHit() {
	rules := combat.DefaultRules()
	rules.Abilities = append(rules.Abilities, combat.Ability{ID: "flurry", Stamina: 3, Multiplier: 0.8, Hits: 3})

	round := playRound(spar(rules, "plain", "flurry"), combat.Tactic{Priority: []string{"flurry"}})
	fmt.Println(round.Player.Hits, "hits for", round.DamageDealt)
	// Output: 3 hits for 48
}

func Example_burn() {
	rules := combat.DefaultRules()
	rules.Statuses = []combat.Status{{ID: "burn", Rounds: 3, DamageShare: 0.25, MaxStacks: 3}}
	rules.Abilities = append(rules.Abilities, combat.Ability{
		ID: "ignite", Stamina: 1, Multiplier: 1, Applies: []combat.Application{{Status: "burn"}},
	})

	fight := spar(rules, "plain", "ignite")
	for range 2 {
		fmt.Println("burned", playRound(fight, combat.Tactic{Priority: []string{"ignite"}}).Enemy.StatusDamage)
	}
	// Output:
	// burned 5
	// burned 10
}

func Example_shield() {
	rules := combat.DefaultRules()
	rules.Statuses = []combat.Status{{ID: "ward", Rounds: 3, Absorb: 12}}
	rules.Abilities = append(rules.Abilities, combat.Ability{
		ID: "barrier", Stamina: 2, Applies: []combat.Application{{Status: "ward", On: combat.Self}},
	})

	fight := spar(rules, "plain", "barrier")
	round := playRound(fight, combat.Tactic{Priority: []string{"barrier"}})
	fmt.Println("absorbed", round.Player.Absorbed, "HP", fight.Player().HP)
	// Output: absorbed 12 HP 42
}

func Example_reactingEnemy() {
	rules := combat.DefaultRules()
	rules.Archetypes = append(rules.Archetypes, combat.Archetype{ID: "finisher", Phases: []combat.Phase{{
		Stances: combat.StanceWeights{Balanced: 1},
		Tries: []combat.Try{{
			Action:     combat.Action{Type: combat.UseAbility, Ability: "power_strike"},
			Chance:     1,
			Conditions: combat.Conditions{OpponentHPBelow: 0.5},
		}},
	}}})

	fight := spar(rules, "finisher")
	for range 2 {
		fmt.Printf("at %d HP: ", fight.Player().HP)
		fmt.Printf("%q\n", playRound(fight, combat.Tactic{}).Enemy.Action.Ability)
	}
	// Output:
	// at 50 HP: ""
	// at 30 HP: "power_strike"
}

func ExampleScript() {
	rules := combat.DefaultRules()
	rules.Scripts = map[string]combat.Script{"copy": func(f *combat.Fight) combat.Move {
		last, _ := f.LastMove()
		return combat.Move{Stance: last.Stance}
	}}
	rules.Archetypes = append(rules.Archetypes, combat.Archetype{
		ID: "mimic", Script: "copy", Phases: []combat.Phase{{Stances: combat.StanceWeights{Balanced: 1}}},
	})

	fight := spar(rules, "mimic")
	for range 2 {
		fmt.Println(playRound(fight, combat.Tactic{Stance: combat.Aggressive}).Enemy.Stance)
	}
	// Output:
	// balanced
	// aggressive
}
