package hollows_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
)

func ExampleWorld_Operate() {
	world, err := hollows.New(hollows.Config{})
	if err != nil {
		log.Fatal(err)
	}
	entered, _ := world.Enter("Ann")

	refund := hollows.Batch{ID: "ticket-17", By: "support", Reason: "refund", Ops: []hollows.Op{
		{Op: hollows.OpGrant, Agent: entered.Agent.ID, Gold: 500},
		{Op: hollows.OpMultiply, Of: hollows.RewardXP, Factor: 2, Seconds: 3600},
	}}
	result, err := world.Operate(refund)
	if err != nil {
		log.Fatal(err)
	}
	for _, event := range result.Events {
		fmt.Println(event)
	}

	again, _ := world.Operate(refund)
	fmt.Println("repeated:", again.Repeated, "with", len(again.Events), "events")
	// Output:
	// the host applies grant (agent 1, gold 500) in batch "ticket-17", for "support", because "refund"
	// Ann: +500 gold (operation "ticket-17")
	// the host applies multiply (of xp, factor 2, seconds 3600) in batch "ticket-17", for "support", because "refund"
	// repeated: true with 0 events
}

func ExampleWorld_Amend() {
	world, err := hollows.New(hollows.Config{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = world.Amend(strings.NewReader(`{"rules": {"restSeconds": 30}}`))
	fmt.Println(world.Content().Rules.RestSeconds, err)
	// Output: 30 <nil>
}
