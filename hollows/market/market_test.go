package market_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/market"
)

const (
	ann hollows.AgentID = iota + 1
	bob

	dust  = "bone_dust"
	scrap = "iron_scraps"
	ore   = "starsilver_ore" // first found in The Mines, at level 20
)

// A game has Ann, with goods, and Bob, with gold.
type game struct {
	*hollows.World
	tb      testing.TB
	batches int
}

func newGame(tb testing.TB, ext hollows.Extension) *game {
	world, err := hollows.New(hollows.Config{Extensions: []hollows.Extension{ext}})
	require.NoError(tb, err)
	g := &game{World: world, tb: tb}
	g.operate(
		hollows.Op{Op: hollows.OpEnrol, Name: "Ann", Items: []hollows.Stack{{ItemCode: dust, Quantity: 100}, {ItemCode: scrap, Quantity: 100}, {ItemCode: ore, Quantity: 1}}},
		hollows.Op{Op: hollows.OpEnrol, Name: "Bob", Gold: 1000},
	)
	return g
}

func (g *game) operate(ops ...hollows.Op) {
	g.batches++
	_, err := g.Operate(hollows.Batch{ID: fmt.Sprint(g.batches), Ops: ops})
	require.NoError(g.tb, err)
}

func (g *game) grant(id hollows.AgentID, code string, n int) {
	g.operate(hollows.Op{Op: hollows.OpGrant, Agent: id, Items: []hollows.Stack{{ItemCode: code, Quantity: n}}})
}

func action(name hollows.ActionName, params string, args ...any) hollows.Action {
	return hollows.Action{Name: name, Params: hollows.Params{Custom: fmt.Appendf(nil, params, args...)}}
}

func list(code string, n, price int) hollows.Action {
	return action(market.ActionList, `{"itemCode":%q,"quantity":%d,"price":%d}`, code, n, price)
}
func buy(lot int) hollows.Action    { return action(market.ActionBuy, `{"lotId":%d}`, lot) }
func cancel(lot int) hollows.Action { return action(market.ActionCancel, `{"lotId":%d}`, lot) }

func (g *game) do(id hollows.AgentID, action hollows.Action) hollows.Result {
	g.tb.Helper()
	result, err := g.Act(id, action)
	require.NoError(g.tb, err)
	return result
}

func (g *game) refuses(id hollows.AgentID, action hollows.Action, code hollows.Code) {
	g.tb.Helper()
	before := g.saved()
	_, err := g.Act(id, action)
	assert.ErrorIs(g.tb, err, code, "%s", action.Params.Custom)
	assert.Equal(g.tb, before, g.saved())
}

func (g *game) saved() string {
	var save bytes.Buffer
	require.NoError(g.tb, g.Save(&save))
	return save.String()
}

func (g *game) reopen(extensions ...hollows.Extension) {
	world, err := hollows.Restore(hollows.Config{Extensions: extensions}, strings.NewReader(g.saved()))
	require.NoError(g.tb, err)
	g.World = world
}

func (g *game) see(id hollows.AgentID) *hollows.Observation {
	seen, err := g.Observe(id)
	require.NoError(g.tb, err)
	return &seen
}

func (g *game) dustOf(id hollows.AgentID) int {
	for _, item := range g.see(id).Inventory {
		if item.ItemCode == dust {
			return item.Quantity
		}
	}
	return 0
}

func (g *game) stall(id hollows.AgentID) []market.Lot {
	stall, ok := market.StallOf(g.see(id))
	require.True(g.tb, ok)
	return stall.Lots
}

func (g *game) page(q market.Query) market.Page {
	page, err := market.Browse(g.World, q)
	require.NoError(g.tb, err)
	return page
}

func (g *game) escrow() map[string]int {
	held, err := market.Escrow(g.World)
	require.NoError(g.tb, err)
	return held
}

func (g *game) wait(d time.Duration) []hollows.Event { return g.Advance(g.Now().Add(d)) }

func TestTaxIsRoundedDown(t *testing.T) {
	for price, paid := range map[int]int{1: 1, 19: 19, 20: 19, 39: 38, 1000: 950} {
		g := newGame(t, market.New())
		g.do(ann, list(dust, 3, price))
		assert.Equal(t, 97, g.dustOf(ann))
		g.do(bob, buy(1))
		assert.Equal(t, []int{paid, 1000 - price, 3}, []int{g.see(ann).Agent.Gold, g.see(bob).Agent.Gold, g.dustOf(bob)})
		assert.Equal(t, []market.Deal{{LotID: 1, ItemCode: dust, Quantity: 3, Price: price, Tax: price - paid}}, g.page(market.Query{}).Sales)
		assert.Empty(t, g.wait(72*time.Hour))
		g.refuses(bob, buy(1), hollows.ErrNotHere)
	}
}

func TestRefusals(t *testing.T) {
	g := newGame(t, market.New())
	for _, bad := range []hollows.Action{
		list(dust, 0, 1), list(dust, -1, 1), list(dust, 1000, 1), list(dust, 1, 0), list(dust, 1, -5), list(dust, 1, hollows.MaxGold+1),
		action(market.ActionList, `{"itemCode":"bone_dust"}`), action(market.ActionBrowse, `{"before":-1}`), action(market.ActionBuy, `{}`),
	} {
		g.refuses(ann, bad, hollows.ErrBadRequest)
	}
	g.refuses(ann, list("air", 1, 1), hollows.ErrUnknownID)
	g.refuses(ann, action(market.ActionBrowse, `{"itemCode":"air"}`), hollows.ErrUnknownID)
	g.refuses(ann, list(dust, 101, 1), hollows.ErrNotHeld)
	g.refuses(ann, cancel(1), hollows.ErrNotAllowed)

	g.grant(ann, "rusty_sword", 1)
	g.do(ann, hollows.Action{Name: hollows.ActionEquip, Target: "rusty_sword"})
	g.refuses(ann, list("rusty_sword", 1, 1), hollows.ErrNotHeld)

	g.do(ann, list(ore, 1, 1))
	g.do(ann, list(dust, 1, 1001))
	for range 8 {
		g.do(ann, list(dust, 1, 1))
	}
	g.refuses(ann, list(dust, 1, 1), hollows.ErrFull)
	g.refuses(bob, buy(1), hollows.ErrLowLevel)
	g.refuses(bob, buy(2), hollows.ErrNoGold)
	g.refuses(bob, buy(-1), hollows.ErrNotHere)
	g.refuses(ann, buy(3), hollows.ErrNotAllowed)

	g.operate(hollows.Op{Op: hollows.OpGrant, Agent: ann, Gold: hollows.MaxGold})
	g.refuses(bob, buy(3), hollows.ErrFull)
	g.grant(bob, dust, 1)
	g.do(bob, list(dust, 1, 1))
	g.refuses(bob, cancel(3), hollows.ErrNotHere)
	g.grant(ann, dust, hollows.MaxStack-g.dustOf(ann))
	g.refuses(ann, buy(11), hollows.ErrFull)
}

func TestALotNeedsTheLevelAtWhichItsItemIsFound(t *testing.T) {
	g := newGame(t, market.New())
	_, err := g.Amend(strings.NewReader(`{
			"items": [
				{"code": "ingot", "name": "Ingot", "description": "x", "category": "material", "rarity": "rare", "price": 1},
				{"code": "relic", "name": "Relic", "description": "x", "category": "weapon", "rarity": "rare", "price": 1, "level": 7}],
			"recipes": [{"item": "ingot", "level": 3, "materials": ["starsilver_ore"]}]}`))
	require.NoError(t, err)
	for code, level := range map[string]int{dust: 1, ore: 20, "ingot": 20, "relic": 7} {
		g.grant(ann, code, 1)
		g.do(ann, list(code, 1, 1))
		assert.Equal(t, level, g.page(market.Query{}).Lots[0].Level, code)
	}
}

func TestGoodsComeBack(t *testing.T) {
	for name, end := range map[string]func(*game){
		"cancelled": func(g *game) { g.do(ann, cancel(1)) },
		"expired": func(g *game) {
			g.SetClock(g.Now().Add(100 * time.Hour))
			assert.Equal(t, g.Now().Add(48*time.Hour).UnixMilli(), g.stall(ann)[0].ExpiresAt)
			assert.Empty(t, g.wait(48*time.Hour-time.Millisecond))
			g.wait(time.Millisecond)
		},
		"the seller died": func(g *game) {
			g.operate(hollows.Op{Op: hollows.OpTeleport, Agent: ann, Zone: "black_pit"})
			for !g.see(ann).Agent.IsDead {
				g.do(ann, hollows.Action{Name: hollows.ActionAttack})
				g.wait(10 * time.Minute)
			}
		},
	} {
		g := newGame(t, market.New())
		g.do(ann, list(dust, 3, 10))
		end(g)
		assert.Equal(t, 100, g.dustOf(ann), name)
		assert.Empty(t, g.escrow(), name)
		assert.Equal(t, 1, strings.Count(g.saved(), "ext/market/"), "%s: only the last id is left", name)
	}
}

func TestAnExpiredLotWaitsForRoom(t *testing.T) {
	g := newGame(t, market.New())
	g.do(ann, list(dust, 100, 10))
	g.grant(ann, dust, hollows.MaxStack)
	g.wait(50 * time.Hour)
	assert.Empty(t, g.page(market.Query{}).Lots)
	assert.Zero(t, g.stall(ann)[0].ExpiresAt)
	g.refuses(bob, buy(1), hollows.ErrNotHere)
	g.refuses(ann, cancel(1), hollows.ErrFull)

	g.do(ann, hollows.Action{Name: hollows.ActionSell, Target: dust, Params: hollows.Params{Quantity: 100}})
	g.wait(time.Hour)
	assert.Equal(t, hollows.MaxStack, g.dustOf(ann))
	assert.Empty(t, g.stall(ann))
}

func TestAnErasedSellerLeavesNothing(t *testing.T) {
	for _, whileErasing := range [][]hollows.Extension{{market.New()}, nil} {
		g := newGame(t, market.New())
		g.do(ann, list(dust, 3, 10))
		g.reopen(whileErasing...)
		g.operate(hollows.Op{Op: hollows.OpErase, Agent: ann})
		g.reopen(market.New())
		assert.Empty(t, g.page(market.Query{}).Lots)
		g.refuses(bob, buy(1), hollows.ErrNotHere)
		if whileErasing == nil {
			g.wait(48 * time.Hour)
		}
		assert.Empty(t, g.escrow())
		assert.NotContains(t, g.saved(), "Ann")
	}
}

func TestPages(t *testing.T) {
	ext, err := market.NewWithRules(market.Rules{MaxLots: 100, Lifetime: time.Hour, TaxPercent: 100})
	require.NoError(t, err)
	g := newGame(t, ext)
	var all, ofScrap []market.LotID
	for id := 1; id <= 70; id++ {
		g.do(ann, list([]string{scrap, dust}[id%2], 1, 1))
		if id <= 25 {
			g.do(bob, buy(id))
		} else if all = append([]market.LotID{market.LotID(id)}, all...); id%2 == 0 {
			ofScrap = append([]market.LotID{market.LotID(id)}, ofScrap...)
		}
	}
	for code, want := range map[string][]market.LotID{"": all, scrap: ofScrap, ore: nil} {
		var got []market.LotID
		for q := (market.Query{ItemCode: code}); ; {
			page := g.page(q)
			assert.LessOrEqual(t, len(page.Lots), market.PageSize)
			for _, lot := range page.Lots {
				got = append(got, lot.LotID)
			}
			if q.Before = page.Next; q.Before == 0 {
				break
			}
		}
		assert.Equal(t, want, got, code)
	}
	sales := g.page(market.Query{}).Sales
	require.Len(t, sales, market.PageSize)
	assert.Equal(t, market.LotID(25), sales[0].LotID)
	assert.Zero(t, g.see(ann).Agent.Gold)
}

func TestBadRules(t *testing.T) {
	for want, rules := range map[string]market.Rules{
		"MaxLots": {Lifetime: time.Hour}, "Lifetime": {MaxLots: 1}, "TaxPercent": {MaxLots: 1, Lifetime: time.Hour, TaxPercent: 101},
	} {
		_, err := market.NewWithRules(rules)
		assert.ErrorContains(t, err, want)
	}
}

func TestItemsGoByNameToo(t *testing.T) {
	g := newGame(t, market.New())
	g.do(ann, list("Bone Dust", 1, 1))
	assert.Equal(t, dust, g.page(market.Query{ItemCode: "BONE dust"}).Lots[0].ItemCode)
	_, err := market.Browse(g.World, market.Query{ItemCode: "bone_dst"})
	require.ErrorIs(t, err, hollows.ErrUnknownID)
	assert.ErrorContains(t, err, dust)
}

func TestRefusalsSpeakToThePlayer(t *testing.T) {
	g := newGame(t, market.New())
	_, err := g.Act(ann, list(dust, 101, 1))
	assert.ErrorContains(t, err, "You do not have 101 bone_dust")
	g.do(ann, list(dust, 1, 1001))
	_, err = g.Act(bob, buy(1))
	assert.ErrorContains(t, err, "Lot 1 costs 1001 gold, and you have ")
}
