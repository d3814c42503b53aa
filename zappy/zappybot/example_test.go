package zappybot_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappybot"
)

// A grazer walks in a straight line, and takes the food that it comes to.
type grazer struct{}

func (grazer) Start() zappybot.Decision {
	return zappybot.Decision{Commands: []zappy.Command{{Verb: zappy.Forward}, {Verb: zappy.Look}}}
}

func (g grazer) React(reply zappy.Reply) zappybot.Decision {
	switch {
	case reply.Kind != zappy.Seen:
		return zappybot.Decision{}
	case reply.Tiles[0].Stock[zappy.Food] > 0:
		return zappybot.Decision{Commands: []zappy.Command{{Verb: zappy.Take, Resource: zappy.Food}, {Verb: zappy.Look}}}
	default:
		return g.Start()
	}
}

func ExampleSimulate() {
	ctx := context.Background()
	match := zappybot.Match{
		World: zappy.Config{Width: 20, Height: 20, Dialect: zappy.Classic},
		Teams: []zappybot.Team{
			{Name: "stock"},
			{Name: "mine", New: func(zappybot.Config) (zappybot.Bot, error) { return grazer{}, nil }},
		},
	}
	standings, err := zappybot.Simulate(ctx, match, zappybot.Series{Games: 20})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(standings)
	// Output:
	// stock won 20 of 20, in 3730 to 4182 ticks, median 3887
	// mine won 0 of 20
}

// How much longer does a game take with less food?
func ExampleSimulate_rules() {
	ctx := context.Background()
	for _, food := range []int{500, 250, 125} {
		rules := zappy.DefaultRules()
		rules.Density[zappy.Food] = food
		match := zappybot.Match{World: zappy.Config{Rules: &rules}}
		standings, err := zappybot.Simulate(ctx, match, zappybot.Series{Games: 10})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(food, standings.Teams[0].WinRate, standings.Teams[0].Median)
	}
	// Output:
	// 500 1 3618
	// 250 1 4139
	// 125 1 5720
}

func ExamplePlay() {
	result, err := zappybot.Play(context.Background(), zappybot.Match{Watch: func(e zappy.Event) {
		if e.Kind == zappy.RitualEnded && e.Level >= 6 {
			fmt.Println(len(e.Players), "players reach level", e.Level+1)
		}
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Winner, "wins")
	// Output:
	// 6 players reach level 7
	// 6 players reach level 8
	// team1 wins
}
