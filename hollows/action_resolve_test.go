package hollows_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestResolveFillsInWhatWasLeftOut(t *testing.T) {
	g := marketGame(t)
	g.do(ann, swordForHerbs)
	before := g.saved()
	for _, tt := range []struct {
		agent      hollows.AgentID
		sent, want string
	}{
		{ann, "attack", `{"action":"attack","target":"rat"}`},
		{ann, "gather", `{"action":"gather","target":"herb","params":{"itemCode":"herb"}}`},
		{ann, "cancel_trade", `{"action":"cancel_trade","target":"1","params":{"tradeId":1}}`},
		{bob, "accept_trade", `{"action":"accept_trade","target":"1","params":{"tradeId":1}}`},
		{bob, "reject_trade", `{"action":"reject_trade","target":"1","params":{"tradeId":1}}`},
		{cat, "accept_trade", `{"action":"accept_trade"}`},
		{cat, "join_guild +07", `{"action":"join_guild","target":"7","params":{"guildId":7}}`},
		{cat, "buy potion", `{"action":"buy","target":"potion","params":{"itemCode":"potion","quantity":1}}`},
		{cat, `trade {"offerItems":["herb","herb"]}`, `{"action":"trade","params":{"offerItems":[{"itemCode":"herb","quantity":2}]}}`},
	} {
		assert.JSONEq(t, tt.want, jsonText(t, g.Resolve(tt.agent, command(t, tt.sent))), tt.sent)
	}
	assert.Equal(t, before, g.saved())
}

func TestResolveSpellsAMoveAsTheContentDoes(t *testing.T) {
	g := newGame(t)
	for sent, want := range map[combat.Action]combat.Action{
		{Type: combat.UseAbility, Ability: "Power_Stri\u212Ae", Item: "x"}: {Type: combat.UseAbility, Ability: "power_strike"},
		consume("POTION"): consume("potion"),
		{Type: combat.BasicAttack, Ability: "power_strike"}: swing,
	} {
		assert.Equal(t, want, g.Resolve(ann, g.move(ann, sent)).Move.Action)
	}
}

func TestAResolvedAttackPlaysAsTheUnresolvedOneWould(t *testing.T) {
	for seed := range uint64(20) {
		g := newGameWith(t, hollows.Config{Content: smallWorld(t), Seed: seed})
		g.set(ann, `{"level":9}`)
		twin := &game{World: g.Clone(), tb: t}
		g.do(ann, "attack")
		twin.must(ann, twin.Resolve(ann, command(t, "attack")))
		assert.Equal(t, g.saved(), twin.saved())
	}
}

func TestAnAttackWithNoTargetTakesTheWeakestIfAllAreStronger(t *testing.T) {
	content := smallWorld(t)
	for i := range content.Mobs {
		content.Mobs[i].Level++
	}
	g := newGameWith(t, hollows.Config{Content: content})
	g.do(ann, "attack")
	assert.Equal(t, "rat", g.see(ann).Combat.Enemy.ID)
}

func TestNewAgentsSurviveAnAttackWithNoTarget(t *testing.T) {
	for seed := range uint64(25) {
		g := newGameWith(t, hollows.Config{Seed: seed})
		for id := ann; id <= dan; id++ {
			g.fight(id, "attack")
			assert.False(t, g.agent(id).IsDead)
		}
	}
}
