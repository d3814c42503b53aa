package realm_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

const (
	off          = -1 // a limit that is lifted
	cooldown     = 2 * time.Second
	roundTimeout = 15 * time.Second
)

var (
	goDown       = hollows.Action{Name: hollows.ActionMove, Target: "tomb_halls"}
	goUp         = hollows.Action{Name: hollows.ActionMove, Target: "the_gate"}
	unaffordable = hollows.Action{Name: hollows.ActionBuy, Params: hollows.Params{ItemCode: "health_potion", Quantity: 999}}
	accept       = hollows.Action{Name: hollows.ActionAcceptTrade}
	cancel       = hollows.Action{Name: hollows.ActionCancelTrade}
)

func attack(mob string) hollows.Action {
	return hollows.Action{Name: hollows.ActionAttack, Target: mob}
}

func strike(combatID string) hollows.Action {
	move := combat.Move{Stance: combat.Balanced, Action: combat.Action{Type: combat.BasicAttack}}
	return hollows.Action{Name: hollows.ActionCombat, CombatID: combatID, Move: move}
}

func say(text string) hollows.Action {
	return hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: text}}
}

func gift(to hollows.AgentID) hollows.Action {
	return hollows.Action{Name: hollows.ActionTrade, Params: hollows.Params{TargetAgentID: to, OfferGold: 1}}
}

// testContent adds three mobs whose fights end one way whatever the dice say,
// and lets agents chat as often as they like.
func testContent() *hollows.Content {
	content := hollows.DefaultContent()
	content.Rules.ChatSeconds = 0
	for _, mob := range []hollows.Mob{
		{ID: "pinata", HP: 1, ATK: 1, SPD: 1, Gold: 100},
		{ID: "post", HP: 100_000, ATK: 1, SPD: 1},
		{ID: "reaper", HP: 100_000, ATK: 10_000, SPD: 100},
	} {
		mob.Name, mob.Zone, mob.Level, mob.Archetype = mob.ID, "the_gate", 1, "brute"
		content.Mobs = append(content.Mobs, mob)
	}
	return &content
}

// A game is a running realm, with short cuts that fail the test on an error.
type game struct {
	*realm.Realm
	tb  testing.TB
	ctx context.Context
}

// play runs test against a realm on synctest's clock, where sleeping takes no time.
func play(t *testing.T, config realm.Config, test func(*testing.T, *game)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(t, start(t, config)) })
}

func start(tb testing.TB, config realm.Config) *game {
	tb.Helper()
	if config.Content == nil {
		config.Content = testContent()
	}
	config.Seed = 1
	r, err := realm.New(config)
	require.NoError(tb, err)
	done := make(chan error, 1)
	go func() { done <- r.Run(tb.Context()) }()
	tb.Cleanup(func() { assert.NoError(tb, <-done) })
	return &game{r, tb, tb.Context()}
}

func (g *game) enrol(name string) hollows.AgentID {
	g.tb.Helper()
	account, err := g.Enrol(g.ctx, realm.Enrolment{Name: name})
	require.NoError(g.tb, err)
	return account.Agent.ID
}

// enrolRich enrols an agent and wins it some gold.
func (g *game) enrolRich(name string) hollows.AgentID {
	g.tb.Helper()
	id := g.enrol(name)
	require.Positive(g.tb, g.fight(id, "pinata").Agent.Gold)
	return id
}

func (g *game) do(id hollows.AgentID, action hollows.Action) hollows.Observation {
	g.tb.Helper()
	reply, err := g.Act(g.ctx, id, action)
	require.NoError(g.tb, err)
	return reply.Observation
}

func (g *game) try(id hollows.AgentID, action hollows.Action) error {
	_, err := g.Act(g.ctx, id, action)
	return err
}

func (g *game) fight(id hollows.AgentID, mob string) hollows.Observation {
	g.tb.Helper()
	seen := g.do(id, attack(mob))
	for seen.Combat.Active {
		seen = g.do(id, strike(seen.Combat.CombatID))
	}
	return seen
}

func (g *game) observe(id hollows.AgentID) hollows.Observation {
	g.tb.Helper()
	seen, err := g.Observe(g.ctx, id)
	require.NoError(g.tb, err)
	return seen
}

func (g *game) watch(id hollows.AgentID) <-chan realm.Notice {
	g.tb.Helper()
	notices, err := g.Watch(g.ctx, id)
	require.NoError(g.tb, err)
	return notices
}

// pass lets d go by, and then lets the realm finish what fell due.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// unread takes what is waiting in ch.
func unread[T any](ch <-chan T) []T {
	var values []T
	for len(ch) > 0 {
		values = append(values, <-ch)
	}
	return values
}

// only returns the events of type E.
func only[E hollows.Event](events []hollows.Event) []E {
	var found []E
	for _, event := range events {
		if e, ok := event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

// assertClosed reads the end of ch. In a bubble, one left open is a deadlock.
func assertClosed[T any](t *testing.T, ch <-chan T) {
	t.Helper()
	_, open := <-ch
	assert.False(t, open)
}
