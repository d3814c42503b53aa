package market_test

import (
	"fmt"
	"log"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
	"github.com/agentworlds/agentworlds/hollows/market"
)

func Example() {
	world, err := hollows.New(hollows.Config{Extensions: []hollows.Extension{market.New(), achievements.New()}})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := world.Operate(hollows.Batch{ID: "setup", Ops: []hollows.Op{
		{Op: hollows.OpEnrol, Name: "Ada", Items: []hollows.Stack{{ItemCode: "bone_dust", Quantity: 3}}},
		{Op: hollows.OpEnrol, Name: "Bob", Gold: 100},
	}}); err != nil {
		log.Fatal(err)
	}
	act := func(agent hollows.AgentID, name hollows.ActionName, args any) {
		action, _ := hollows.NewAction(name, args)
		result, err := world.Act(agent, action)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Report().Message)
	}

	act(1, market.ActionList, market.Listing{ItemCode: "bone_dust", Quantity: new(3), Price: 40})
	act(2, market.ActionBrowse, market.Query{})
	act(2, market.ActionBuy, market.Choice{LotID: 1})

	page, _ := market.Browse(world, market.Query{})
	fmt.Printf("%+v\n", page.Sales)
	// Output:
	// You list 3 Bone Dust for 40 gold, as lot 1.
	// Lot 1: 3 bone_dust for 40 gold, from level 1.
	// You buy 3 bone_dust from Ada for 40 gold.
	// [{LotID:1 ItemCode:bone_dust Quantity:3 Price:40 Tax:2}]
}
