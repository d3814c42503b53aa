package balance_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

func ExampleSolve() {
	ctx := context.Background()
	m := balance.Matchup{
		Player: combat.Fighter{HP: 50, ATK: 8, DEF: 5, SPD: 5, Luck: 3, Stamina: 10, Abilities: []string{"power_strike"}},
		Enemy:  combat.Fighter{HP: 70, ATK: 14, DEF: 6, SPD: 2, Luck: 5, Archetype: "guardian"},
		Tactic: combat.Tactic{Stance: combat.Aggressive, Priority: []string{"power_strike"}},
	}
	odds, err := balance.Solve(ctx, m, balance.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("win %.6f in %.2f rounds\n", odds.Win, odds.Rounds)
	// Output: win 0.547710 in 9.48 rounds
}

var ogre = balance.Matchup{
	Player: combat.Fighter{HP: 25, ATK: 8, DEF: 5, SPD: 5, Luck: 3},
	Enemy:  combat.Fighter{HP: 20, ATK: 8, DEF: 3, SPD: 3, Luck: 5, Archetype: "brute"},
}

func ExampleSimulate() {
	odds, err := balance.Simulate(context.Background(), ogre, balance.Config{Fights: 10_000})
	if err != nil {
		log.Fatal(err)
	}
	win := odds.Estimate(balance.WinRate)
	fmt.Printf("win %.3f to %.3f\n", win.Low, win.High)

	story, err := balance.Replay(ogre, *odds.Notable.QuickestLoss)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(story)
	// Output:
	// win 0.759 to 0.780
	//  1. balanced v aggressive: You hit for 5 damage. The enemy hits for 6 damage. [19 HP v 15]
	//  2. balanced v aggressive: You hit for 6 damage. The enemy uses Heavy Slam. The enemy lands a critical hit for 19 damage! You have fallen. [0 HP v 9]
}

func ExampleBest() {
	best, err := balance.Best(context.Background(), ogre, balance.Config{})
	if err != nil {
		log.Fatal(err)
	}
	m := ogre
	m.Policy = best.Policy
	odds, err := balance.Solve(context.Background(), m, balance.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("win %.4f in %.2f rounds\n", best.Win, odds.Rounds)
	// Output: win 0.9705 in 3.19 rounds
}

func ExampleTune() {
	ctx := context.Background()
	tuned, err := balance.Tune(ctx, balance.Tuning{
		Matchup: func(hp float64) balance.Matchup {
			m := ogre
			m.Enemy.HP = int(hp)
			return m
		},
		Low: 1, High: 100,
		Metric: balance.WinRate, Target: 0.7,
	}, balance.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tuned.Value, "HP gives", balance.WinRate.Format(tuned.Odds.Win))
	// Output: 21 HP gives 67.28%
}

func ExampleDiff() {
	rules := combat.DefaultRules()
	rules.Crit.Multiplier = 2
	pair := balance.Pair{Before: ogre, After: ogre}
	pair.After.Rules = &rules

	changes, err := balance.Diff(context.Background(), []balance.Pair{pair}, balance.DeathRisk, balance.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("death risk %+.4f\n", changes[0].Estimate(balance.DeathRisk).Value)
	// Output: death risk +0.0556
}

func ExampleExplain() {
	b, err := balance.Explain(context.Background(), ogre, balance.Config{Fights: 10_000})
	if err != nil {
		log.Fatal(err)
	}
	for _, a := range b.Enemy.Actions {
		fmt.Printf("%s: %.1f uses, %.1f damage\n", a.Name, a.Uses, a.Damage)
	}
	// Output:
	// Basic Attack: 2.4 uses, 11.9 damage
	// Heavy Slam: 0.8 uses, 8.5 damage
}

func ExampleMatchup_run() {
	m := ogre
	m.Player.HP, m.Times, m.VictoryHeal = 50, 3, 0.1
	odds, err := balance.Measure(context.Background(), m, balance.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("three in a row:", balance.WinRate.Format(odds.Win))
	// Output: three in a row: 42.15%
}
