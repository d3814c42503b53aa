package career_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/combat"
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

func ExamplePlayer() {
	ctx := context.Background()
	hit := combat.Move{Stance: combat.Aggressive, Action: combat.Action{Type: combat.BasicAttack}}
	brawler := career.PlayerFunc(func(obs hollows.Observation) career.Decision {
		if obs.Combat.Active {
			return career.Decision{Action: hollows.Action{Name: hollows.ActionCombat, CombatID: obs.Combat.CombatID, Move: hit}}
		}
		return career.Decision{Action: hollows.Action{Name: hollows.ActionAttack}}
	})
	lives, err := career.Simulate(ctx, career.Config{
		Lives:     10,
		NewPlayer: func(hollows.Content, uint64) career.Player { return brawler },
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f%% reach level 2\n", 100*lives.Level(2).Share)
	// Output: 100% reach level 2
}

func ExampleBestiary_Run() {
	ctx := context.Background()
	bestiary, err := career.NewBestiary(hollows.DefaultContent())
	if err != nil {
		log.Fatal(err)
	}
	run, err := bestiary.Run("tomb_halls", bestiary.Loadout(18))
	if err != nil {
		log.Fatal(err)
	}
	odds, err := balance.Simulate(ctx, bestiary.WithPotions(run, 18, 5), balance.Config{Fights: 1000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run.Fights(), "fights; mostly survived:", odds.Loss < 0.5)
	// Output: 8 fights; mostly survived: true
}
