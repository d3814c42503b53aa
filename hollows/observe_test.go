package hollows_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func (g *game) neighbours(id hollows.AgentID) (names []string) {
	for _, player := range g.see(id).Zone.NearbyPlayers {
		names = append(names, player.Name)
	}
	return names
}

func TestANewAgentIsTheProtocolsSample(t *testing.T) {
	seen := newGameWith(t, hollows.Config{}).see(ann)
	assert.JSONEq(t, `{
		"id": 1, "name": "Ann", "level": 1, "xp": 0, "hp": 50, "maxHp": 50, "atk": 8, "def": 5, "spd": 5, "luck": 3,
		"gold": 0, "corruption": 0, "zone": "the_gate", "isDead": false, "skillPoints": 0,
		"equipBonuses": {"atk": 0, "def": 0, "hp": 0}, "skills": [], "guild": null}`, jsonText(t, seen.Agent))
	assert.JSONEq(t, `{
		"id": "gate_rat", "name": "Gate Rat", "level": 1, "hp": 20, "atk": 4, "def": 1, "spd": 3,
		"element": "none", "archetype": "brute", "xp_reward": 10, "gold_reward": 3}`, jsonText(t, seen.Zone.Mobs[0]))
	assert.JSONEq(t, `{"active": false}`, jsonText(t, seen.Combat))
}

func TestAvailableActionsFollowTheState(t *testing.T) {
	g := newGame(t)
	beyondTheTwelve := func(want ...hollows.ActionName) {
		t.Helper()
		assert.Equal(t, append([]hollows.ActionName{
			"move", "attack", "gather", "rest", "use_item", "craft", "buy", "sell", "equip_item", "unequip_item", "claim_quest", "chat",
		}, want...), g.see(ann).AvailableActions)
	}
	beyondTheTwelve("trade", "create_guild")
	g.do(bob, "create_guild Owls", `trade {"targetAgentId":1,"requestGold":1}`)
	beyondTheTwelve("trade", "accept_trade", "reject_trade", "create_guild", "join_guild")
	g.do(ann, "reject_trade", "join_guild 1", `trade {"targetAgentId":2,"requestGold":1}`)
	beyondTheTwelve("cancel_trade", "leave_guild", "attack_ashborn")
	g.do(ann, "cancel_trade", "rest", "move cave")
	g.set(ann, `{"skillPoints":1}`)
	beyondTheTwelve("learn_skill", "leave_guild")
}

func TestNearbyPlayersAreTheLatestFewToArrive(t *testing.T) {
	g := newGame(t)
	_, err := g.Enter("Eve")
	require.NoError(t, err)
	assert.Equal(t, []string{"Eve", "Dan", "Cat"}, g.neighbours(ann))
	g.do(dan, "move cave")
	g.do(bob, "move cave", "move camp")
	assert.Equal(t, []string{"Bob", "Eve", "Cat"}, g.neighbours(ann))
	assert.Empty(t, g.neighbours(dan))
}

func TestLaterPlayNeverChangesAnObservation(t *testing.T) {
	g := busyGame(t)
	var seen []hollows.Observation
	var texts []string
	dice := rand.New(rand.NewPCG(1, 2))
	content := g.Content()
	for range 300 {
		id := ann + hollows.AgentID(dice.IntN(4))
		o := g.see(id)
		seen, texts = append(seen, o), append(texts, jsonText(t, o))
		_, _ = g.Act(id, randomAction(dice, &content, &o))
		g.wait(time.Second)
	}
	for i := range seen {
		require.Equal(t, texts[i], jsonText(t, seen[i]))
	}
}

func TestObservingChangesNothing(t *testing.T) {
	g := busyGame(t)
	before := g.saved()
	for id := ann; id <= dan; id++ {
		first := g.see(id)
		assert.Equal(t, first, g.see(id))
	}
	assert.Equal(t, before, g.saved())
}
