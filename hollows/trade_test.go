package hollows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/hollows"
)

const swordForHerbs = `trade {"targetAgentId":2,"offerItems":["sword"],"offerGold":5,"requestItems":["herb","herb"],"requestGold":1}`

// marketGame is a game in which Ann and Bob can just afford swordForHerbs.
func marketGame(t *testing.T) *game {
	g := newGame(t)
	g.set(ann, `{"gold":10,"items":["sword"]}`)
	g.set(bob, `{"gold":10,"items":[{"itemCode":"herb","quantity":2}]}`)
	return g
}

func TestHowAnOfferEnds(t *testing.T) {
	for outcome, end := range map[hollows.TradeOutcome]func(*game) []hollows.Event{
		hollows.TradeAccepted:  func(g *game) []hollows.Event { return g.do(bob, `accept_trade {"tradeId":1}`).Events },
		hollows.TradeRejected:  func(g *game) []hollows.Event { return g.do(bob, "reject_trade").Events },
		hollows.TradeCancelled: func(g *game) []hollows.Event { return g.do(ann, "cancel_trade").Events },
		hollows.TradeExpired:   func(g *game) []hollows.Event { return g.wait(5 * time.Minute) },
	} {
		t.Run(string(outcome), func(t *testing.T) {
			g := marketGame(t)
			offer := eventOf[hollows.TradeOffered](t, g.do(ann, swordForHerbs).Events).Trade
			assert.Equal(t, []hollows.Trade{offer}, g.see(ann).Trades)
			assert.Equal(t, []hollows.Trade{offer}, g.see(bob).Trades)
			assert.Empty(t, g.see(cat).Trades)

			closed := eventOf[hollows.TradeClosed](t, end(g))
			assert.Equal(t, outcome, closed.Outcome)
			assert.Equal(t, offer, closed.Trade)
			wantBags, wantGold := []bag{{"sword": 1}, {"herb": 2}}, []int{10, 10}
			if outcome == hollows.TradeAccepted {
				wantBags, wantGold = []bag{{"herb": 2}, {"sword": 1}}, []int{6, 14}
			}
			assert.Equal(t, wantBags, []bag{g.bag(ann), g.bag(bob)})
			assert.Equal(t, wantGold, []int{g.agent(ann).Gold, g.agent(bob).Gold})
			g.refuses(bob, "accept_trade 1", hollows.ErrWhichTrade)
			assert.Empty(t, g.wait(time.Hour))
		})
	}
}

func TestOffersThatCannotBeMade(t *testing.T) {
	g := marketGame(t)
	g.do(cat, "move cave")
	g.fight(dan, "attack ogre")
	for params, code := range map[string]hollows.Code{
		`{"targetAgentId":1,"offerGold":1}`:                                              hollows.ErrNotHere,
		`{"targetAgentId":3,"offerGold":1}`:                                              hollows.ErrNotHere,
		`{"targetAgentId":4,"offerGold":1}`:                                              hollows.ErrNotHere,
		`{"targetAgentId":5,"offerGold":1}`:                                              hollows.ErrNotHere,
		`{"targetAgentId":2,"offerGold":11}`:                                             hollows.ErrNoGold,
		`{"targetAgentId":2,"offerItems":["sword","sword"]}`:                             hollows.ErrNotHeld,
		`{"targetAgentId":2,"requestItems":["air"]}`:                                     hollows.ErrUnknownID,
		`{"targetAgentId":2,"requestItems":["herb",{"itemCode":"herb","quantity":999}]}`: hollows.ErrBadRequest,
	} {
		g.refuses(ann, "trade "+params, code)
	}
	g.do(ann, "equip_item sword")
	g.refuses(ann, swordForHerbs, hollows.ErrNotHeld)
}

func TestAcceptingChecksEverythingAgain(t *testing.T) {
	for name, tt := range map[string]struct {
		change func(*game)
		code   hollows.Code
	}{
		"the proposer left":        {func(g *game) { g.do(ann, "move cave") }, hollows.ErrNotHere},
		"the proposer is fighting": {func(g *game) { g.do(ann, "attack rat") }, hollows.ErrNotAllowed},
		"the proposer died":        {func(g *game) { g.fight(ann, "attack ogre") }, hollows.ErrWhichTrade},
		"the goods are sold":       {func(g *game) { g.do(ann, "sell sword") }, hollows.ErrNotHeld},
		"the goods are worn":       {func(g *game) { g.do(ann, "equip_item sword") }, hollows.ErrNotHeld},
		"the gold is spent":        {func(g *game) { g.do(ann, "buy potion") }, hollows.ErrNotHeld},
		"one of two herbs is gone": {func(g *game) { g.do(bob, "sell herb") }, hollows.ErrNotHeld},
		"the taker cannot pay":     {func(g *game) { g.do(bob, "buy potion") }, hollows.ErrNoGold},
		"a purse is full":          {func(g *game) { g.set(bob, `{"gold":1000000000}`) }, hollows.ErrFull},
		"a stack is full":          {func(g *game) { g.stock(ann, bag{"sword": 1, "herb": hollows.MaxStack - 1}) }, hollows.ErrFull},
	} {
		t.Run(name, func(t *testing.T) {
			g := marketGame(t)
			g.do(ann, swordForHerbs)
			tt.change(g)
			g.refuses(bob, "accept_trade 1", tt.code)
		})
	}
}

func TestAnOfferCannotBeSwappedUnderItsTaker(t *testing.T) {
	g := marketGame(t)
	g.do(ann, swordForHerbs, "cancel_trade 1", `trade {"targetAgentId":2,"requestGold":10}`)
	assert.Contains(t, g.refuses(bob, "accept_trade", hollows.ErrWhichTrade).Message, "Pending: 2.")
	g.refuses(bob, "accept_trade 1", hollows.ErrWhichTrade)
}

func TestOnlyItsOwnSidesCanCloseAnOffer(t *testing.T) {
	g := marketGame(t)
	g.do(ann, swordForHerbs)
	for id, commands := range map[hollows.AgentID][]string{
		ann: {"accept_trade 1", "reject_trade 1", "cancel_trade 2"},
		bob: {"cancel_trade 1", "reject_trade 2"},
		cat: {"accept_trade 1", "reject_trade 1", "cancel_trade 1"},
	} {
		for _, text := range commands {
			g.refuses(id, text, hollows.ErrWhichTrade)
		}
	}
}

func TestPendingOffersAreLimited(t *testing.T) {
	const beg = `trade {"targetAgentId":1,"requestGold":1}`
	g := newGame(t)
	g.do(bob, beg)
	g.refuses(bob, beg, hollows.ErrFull)
	g.do(cat, beg)
	g.refuses(dan, beg, hollows.ErrFull)
	assert.Contains(t, g.refuses(ann, "reject_trade", hollows.ErrWhichTrade).Message, "1, 2")
	g.do(ann, "reject_trade 1")
	assert.Equal(t, hollows.TradeID(3), g.do(dan, beg).Report().Data.TradeID)
}

func TestAcceptingWithNoID(t *testing.T) {
	const beg = `trade {"targetAgentId":2,"requestGold":10}`
	for name, withdraw := range map[string]func(*game){
		"cancelled":         func(g *game) { g.do(ann, "cancel_trade") },
		"expired":           func(g *game) { g.wait(5 * time.Minute) },
		"the proposer died": func(g *game) { g.fight(ann, "attack ogre") },
	} {
		t.Run(name, func(t *testing.T) {
			g := marketGame(t)
			g.do(ann, swordForHerbs)
			withdraw(g)
			g.do(cat, beg)
			g.restore(g.saved())
			for range 2 { // neither a look nor a refusal is an action
				g.see(bob)
				assert.Regexp(t, "withdrawn.*Pending: 2", g.refuses(bob, "accept_trade", hollows.ErrWhichTrade).Message)
			}
			g.do(bob, "rest", "accept_trade")
			assert.Equal(t, 10, g.agent(cat).Gold)
		})
	}
}
