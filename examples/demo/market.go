package main

import (
	"math/rand/v2"
	"slices"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/market"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// tradeEvery is how many turns out of a fight a bot takes, on average, for each visit to the market.
const tradeEvery = 4

// trade gives the market some traffic, since hollowsbot does not use it. Now and then it
// returns an action that lists a material below the shop's price, or buys another bot's.
func trade(world *realm.Realm, content *hollows.Content, seen *hollows.Observation) (action hollows.Action, ok bool) {
	if seen.Combat.Active || rand.N(tradeEvery) > 0 {
		return action, false
	}
	if stall, _ := market.StallOf(seen); len(stall.Lots) == 0 {
		for _, i := range rand.Perm(len(seen.Inventory)) {
			if held := seen.Inventory[i]; held.Category == hollows.Material {
				item := content.Items[slices.IndexFunc(content.Items, func(item hollows.Item) bool { return item.Code == held.ItemCode })]
				action, err := hollows.NewAction(market.ActionList, market.Listing{ItemCode: item.Code, Price: 1 + item.Price*(60+rand.N(30))/100})
				return action, err == nil
			}
		}
	}
	var page market.Page
	if world.View(func(w *hollows.World) { page, _ = market.Browse(w, market.Query{}) }) != nil {
		return action, false
	}
	// It leaves the newest lots, so that a spectator has time to see them.
	for _, lot := range slices.Backward(page.Lots[min(len(page.Lots), 3):]) {
		if lot.Seller.ID != seen.Agent.ID && lot.Level <= seen.Agent.Level && lot.Price <= seen.Agent.Gold/2 {
			action, err := hollows.NewAction(market.ActionBuy, market.Choice{LotID: lot.LotID})
			return action, err == nil
		}
	}
	return action, false
}
