package kadi_test

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

func Example() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	broker := kadi.NewBroker(kadi.BrokerConfig{})
	defer broker.Close()

	type digInput struct {
		Depth int `json:"depth" jsonschema:"how many blocks to dig"`
	}
	dig, err := tool.New("dig", "Dig straight down", func(_ context.Context, in digInput) (string, error) {
		return fmt.Sprintf("dug %d blocks", in.Depth), nil
	})
	if err != nil {
		panic(err)
	}
	tools, err := tool.NewSet(dig)
	if err != nil {
		panic(err)
	}
	world, err := kadi.NewClient(kadi.ClientConfig{Dial: broker.Dial, Name: "world", Tools: tools})
	if err != nil {
		panic(err)
	}
	go func() { _ = world.Run(ctx) }()
	if err := world.WaitReady(ctx); err != nil {
		panic(err)
	}

	bot, err := kadi.NewClient(kadi.ClientConfig{Dial: broker.Dial})
	if err != nil {
		panic(err)
	}
	go func() { _ = bot.Run(ctx) }()
	provider, err := bot.Load(ctx, "world")
	if err != nil {
		panic(err)
	}
	fmt.Println(tool.Call[string](ctx, provider, "dig", digInput{Depth: 3}))
	// Output: dug 3 blocks <nil>
}

func ExampleClient_Subscribe() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	client, err := kadi.NewClient(kadi.ClientConfig{Dial: kadi.NewBroker(kadi.BrokerConfig{}).Dial})
	if err != nil {
		panic(err)
	}
	go func() { _ = client.Run(ctx) }()

	events, err := client.Subscribe(ctx, "mine.*.found")
	if err != nil {
		panic(err)
	}
	if err := client.Publish("mine.iron.found", map[string]int{"z": 41}); err != nil {
		panic(err)
	}
	event := <-events
	fmt.Printf("%s %s\n", event.Channel, event.Data)
	// Output: mine.iron.found {"z":41}
}

func ExampleBrokerConfig_admit() {
	staff := []string{"f481a16069db994a"} // agent ids
	broker := kadi.NewBroker(kadi.BrokerConfig{
		Admit: func(_ context.Context, s kadi.Session) error {
			if slices.Contains(s.Networks, "staff") && !slices.Contains(staff, s.AgentID) {
				return errors.New("staff only")
			}
			return nil
		},
	})
	defer broker.Close()

	stranger, err := kadi.NewClient(kadi.ClientConfig{Dial: broker.Dial, Networks: []string{"staff"}})
	if err != nil {
		panic(err)
	}
	fmt.Println(stranger.Run(context.Background()))
	// Output: refused by the broker: staff only
}
