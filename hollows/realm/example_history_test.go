package realm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// Support grants an agent some gold, and later finds out where it went.
func ExampleRealm_History() {
	ctx := context.Background()
	world, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	account, err := world.Enrol(ctx, realm.Enrolment{Name: "Ada"})
	if err != nil {
		log.Fatal(err)
	}
	ada := account.Agent.ID

	_, err = world.Operate(ctx, hollows.Batch{
		ID: "ticket_17", By: "support", Reason: "lost in the outage",
		Ops: []hollows.Op{{Op: hollows.OpGrant, Agent: ada, Gold: 500}},
	})
	if err != nil {
		log.Fatal(err)
	}
	buy := hollows.Action{Name: hollows.ActionBuy, Params: hollows.Params{ItemCode: "health_potion", Quantity: 2}}
	if _, err := world.Act(ctx, ada, buy); err != nil {
		log.Fatal(err)
	}

	page, err := world.History(ctx, realm.Query{Agent: ada, Kinds: []hollows.EventKind{hollows.EventChanged}})
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range page.Entries {
		fmt.Println(entry.Seq, entry.Event)
	}
	// Output:
	// 3 Ada: +500 gold (operation ticket_17)
	// 4 Ada: -20 gold, +2 health_potion (buy)
}

// A follower keeps a cursor, and goes on from it after a restart.
func ExampleRealm_Follow() {
	world, err := realm.New(realm.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer world.Close()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() { _, _ = world.Enrol(ctx, realm.Enrolment{Name: "Ada"}) }()

	var cursor int64 // 0 the first time
	for entry, err := range world.Follow(ctx, realm.Query{From: cursor}) {
		if err != nil {
			break // the context has ended, the realm has stopped, or the cursor has expired
		}
		fmt.Println(entry.Seq, entry.Event.Kind())
		cursor = entry.Seq + 1 // store this together with the work done
		cancel()
	}
	fmt.Println("next:", cursor)
	// Output:
	// 1 entered
	// next: 2
}
