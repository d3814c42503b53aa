package career_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/career"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
)

func ExampleSimulate() {
	ctx := context.Background()
	lives, err := career.Simulate(ctx, career.Config{Lives: 10, Bot: hollowsbot.Config{Risk: 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f%% reach level 2\n", 100*lives.Level(2).Share)
	fmt.Printf("%.0f%% complete the game\n", 100*lives.Completion().Share)
	// Output:
	// 100% reach level 2
	// 0% complete the game
}

func ExampleBestiary_Intended() {
	ctx := context.Background()
	bestiary, err := career.NewBestiary(hollows.DefaultContent())
	if err != nil {
		log.Fatal(err)
	}
	m, err := bestiary.Intended("giant_rat")
	if err != nil {
		log.Fatal(err)
	}
	odds, err := balance.Measure(ctx, m, balance.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v, in %.1f rounds\n", m.Tactic.Stance, odds.Rounds)
	// Output: evasive, in 3.6 rounds
}
