package market_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
	"github.com/agentworlds/agentworlds/hollows/market"
)

// BenchmarkMarket shows how costs depend on the number of lots.
func BenchmarkMarket(b *testing.B) {
	for _, sellers := range []int{10, 1000} {
		g := newGame(b, market.New())
		for i := range sellers {
			g.operate(hollows.Op{Op: hollows.OpEnrol, Name: fmt.Sprint("Seller ", i), Items: []hollows.Stack{{ItemCode: dust, Quantity: 10}}})
			for range 10 {
				g.do(hollows.AgentID(g.AgentCount()), list(dust, 1, 1))
			}
		}
		last := 10 * sellers
		b.Run(fmt.Sprintf("list and cancel/%d lots", 10*sellers), func(b *testing.B) {
			for b.Loop() {
				last++
				g.do(ann, list(dust, 1, 1))
				g.do(ann, cancel(last))
			}
		})
		b.Run(fmt.Sprintf("browse/%d lots", 10*sellers), func(b *testing.B) {
			for b.Loop() {
				g.do(bob, hollows.Action{Name: market.ActionBrowse})
			}
		})
	}
}

// BenchmarkOverhead is a purchase or sale in a shop, and an observation.
func BenchmarkOverhead(b *testing.B) {
	for _, extensions := range [][]hollows.Extension{nil, {market.New(), achievements.New()}} {
		b.Run(fmt.Sprint(len(extensions), " extensions"), func(b *testing.B) {
			g := newGame(b, market.New())
			g.operate(hollows.Op{Op: hollows.OpGrant, Agent: bob, Gold: hollows.MaxGold - 1000})
			g.reopen(extensions...)
			item, names := g.see(bob).Zone.Shop[0].ItemCode, [2]hollows.ActionName{hollows.ActionBuy, hollows.ActionSell}
			var err error
			for i := 0; b.Loop() && err == nil; i++ {
				if _, err = g.Act(bob, hollows.Action{Name: names[i%2], Target: item}); err == nil {
					_, err = g.Observe(bob)
				}
			}
			require.NoError(b, err)
		})
	}
}
