package hollows_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/hollows"
)

// everyAction is a well-formed use of each of the built-in actions.
var everyAction = []string{
	"move cave", "attack rat", "gather herb", "rest", "buy potion", "sell potion", "craft potion",
	"equip_item sword", "unequip_item sword", "use_item potion", `trade {"targetAgentId":2,"requestGold":1}`,
	"accept_trade 1", "reject_trade", "cancel_trade", `chat {"message":"hello"}`, "claim_quest rats",
	"learn_skill might", "create_guild Owls", "join_guild 1", "leave_guild", "attack_ashborn",
	"challenge 2", "accept_challenge 1", "decline_challenge", "cancel_challenge",
}

func TestAFightLocksEveryOtherAction(t *testing.T) {
	g := newGame(t)
	g.do(ann, "attack rat")
	for _, text := range everyAction {
		assert.Contains(t, g.refuses(ann, text, hollows.ErrInCombat).Message, g.see(ann).Combat.CombatID)
	}
	assert.Equal(t, []hollows.ActionName{hollows.ActionCombat}, g.see(ann).AvailableActions)
}

func TestTheDeadCanDoNothing(t *testing.T) {
	g := newGame(t)
	g.fight(ann, "attack ogre")
	for _, text := range everyAction {
		g.refuses(ann, text, hollows.ErrDead)
	}
	g.refusesAction(ann, hollows.Action{Name: hollows.ActionCombat, CombatID: "c_2_1"}, hollows.ErrDead)
	assert.Empty(t, g.see(ann).AvailableActions)
}

func TestOnlyAgentsThatEnteredExist(t *testing.T) {
	g := newGame(t)
	for _, id := range []hollows.AgentID{-1, 0, dan + 1} {
		g.refuses(id, "rest", hollows.ErrUnknownAgent)
		_, err := g.Observe(id)
		assert.ErrorIs(t, err, hollows.ErrUnknownAgent)
	}
}

func TestMalformedActionsFailInAnyState(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"gold":1000000}`)
	for code, commands := range map[hollows.Code][]string{
		hollows.ErrUnknownAction: {"", "MOVE! cave"},
		hollows.ErrBadName:       {"create_guild X", "create_guild <b>Owls</b>"},
		hollows.ErrBadRequest: {
			"move", "buy", "sell", "craft", "equip_item", "unequip_item", "use_item", "claim_quest", "learn_skill",
			"create_guild", "join_guild", "join_guild Owls", "join_guild -1", "accept_trade 1.5", "reject_trade 0",
			"cancel_trade x", "combat_action", "trade", "chat", `chat {"message":" \n"}`, `chat {"message":"\u001b[2J"}`,
			`buy {"itemCode":"potion","quantity":-1}`, `buy {"itemCode":"potion","quantity":1000}`,
			`sell {"itemCode":"potion","quantity":-1}`,
			`trade {"targetAgentId":2}`, `trade {"offerGold":1}`, `trade {"targetAgentId":2,"offerGold":-1}`,
			`trade {"targetAgentId":2,"requestGold":1000000001}`,
			`trade {"targetAgentId":2,"offerItems":[{"itemCode":"herb","quantity":-1}]}`,
			`trade {"targetAgentId":2,"requestItems":[{"itemCode":"herb","quantity":0}]}`,
			`trade {"targetAgentId":2,"requestItems":[` + strings.Repeat(`"herb",`, hollows.MaxQuantity) + `"herb"]}`,
		},
	} {
		for _, text := range commands {
			assert.ErrorIs(t, command(t, text).Check(), code, text)
			assert.False(t, g.refuses(ann, text, code).Code.Refusal())
		}
	}
}

func TestRefusals(t *testing.T) {
	const full = hollows.MaxStack
	tests := []struct {
		command string
		state   string
		held    bag
		code    hollows.Code
		says    string
	}{
		{command: "move moon", code: hollows.ErrUnknownID, says: "cave"},
		{command: "move peak", code: hollows.ErrNotHere, says: "cave"},
		{command: "move camp", code: hollows.ErrNotHere, says: "cave"},
		{command: "move keep", state: `{"zone":"cave"}`, code: hollows.ErrLowLevel, says: "level 2"},

		{command: "attack ghost", code: hollows.ErrUnknownID, says: "rat, ogre, yeti"},
		{command: "attack bat", code: hollows.ErrNotHere, says: "rat, ogre, yeti"},
		{command: "attack dragon", code: hollows.ErrNotHere, says: "rat"},
		{command: "attack warden", state: `{"zone":"cave"}`, code: hollows.ErrNotHere, says: "bat"},
		{command: "attack", state: `{"zone":"peak"}`, code: hollows.ErrNotHere, says: "none"},
		{command: "attack_ashborn", code: hollows.ErrNotAllowed, says: "create_guild"},
		{command: "attack_ashborn", state: `{"zone":"cave"}`, code: hollows.ErrNotHere, says: "camp"},

		{command: "gather air", code: hollows.ErrUnknownID, says: "ore, herb"},
		{command: "gather scale", code: hollows.ErrNotHere, says: "ore, herb"},
		{command: "gather", state: `{"zone":"cave"}`, code: hollows.ErrNotHere, says: "none"},
		{command: "gather ore", code: hollows.ErrNotHeld, says: "pick"},
		{command: "gather herb", held: bag{"herb": full}, code: hollows.ErrFull, says: "Sell"},

		{command: "buy air", code: hollows.ErrUnknownID, says: "potion"},
		{command: "buy salt", state: `{"gold":99}`, code: hollows.ErrNotHere, says: "potion"},
		{command: `buy {"itemCode":"potion","quantity":2}`, state: `{"gold":19}`, code: hollows.ErrNoGold, says: "20 gold"},
		{command: "buy potion", state: `{"gold":99}`, held: bag{"potion": full}, code: hollows.ErrFull, says: "Sell"},
		{command: "sell air", code: hollows.ErrUnknownID, says: "inventory"},
		{command: `sell {"itemCode":"herb","quantity":3}`, held: bag{"herb": 2}, code: hollows.ErrNotHeld, says: "have 2"},
		{command: "sell sword", held: bag{"sword": 1}, state: `{"equipped":["sword"]}`, code: hollows.ErrNotHeld, says: "wearing"},
		{command: "sell herb", held: bag{"herb": 1}, state: `{"gold":1000000000}`, code: hollows.ErrFull, says: "Spend"},

		{command: "craft air", code: hollows.ErrUnknownID, says: "catalog"},
		{command: "craft herb", code: hollows.ErrNotAllowed, says: "craftable"},
		{command: "craft potion", held: bag{"herb": 1}, code: hollows.ErrNotHeld, says: "2 herb"},
		{command: "craft potion", held: bag{"herb": 2, "potion": full}, code: hollows.ErrFull, says: "Sell"},
		{command: "craft dart", held: bag{"herb": 1, "ore": 1}, code: hollows.ErrNotHeld, says: "pick"},
		{command: "craft torch", held: bag{"sword": 1, "ore": 1}, state: `{"zone":"cave"}`, code: hollows.ErrLowLevel, says: "level 2"},
		{command: "craft torch", held: bag{"sword": 1, "ore": 1}, state: `{"level":2}`, code: hollows.ErrNotHere, says: "cave"},
		{command: "craft torch", held: bag{"sword": 1, "ore": 1}, state: `{"level":2,"zone":"cave","equipped":["sword"]}`, code: hollows.ErrNotHeld, says: "1 sword"},

		{command: "equip_item air", code: hollows.ErrUnknownID, says: "inventory"},
		{command: "equip_item sword", code: hollows.ErrNotHeld, says: "inventory"},
		{command: "equip_item potion", held: bag{"potion": 1}, code: hollows.ErrNotAllowed, says: "weapon"},
		{command: "equip_item torch", held: bag{"torch": 1}, code: hollows.ErrLowLevel, says: "level 2"},
		{command: "equip_item sword", held: bag{"sword": 2}, state: `{"equipped":["sword"]}`, code: hollows.ErrNotAllowed, says: "already"},
		{command: "unequip_item air", code: hollows.ErrUnknownID, says: "inventory"},
		{command: "unequip_item sword", held: bag{"sword": 1}, code: hollows.ErrNotHeld, says: "none"},

		{command: "use_item air", code: hollows.ErrUnknownID, says: "inventory"},
		{command: "use_item potion", code: hollows.ErrNotHeld, says: "inventory"},
		{command: "use_item sword", held: bag{"sword": 1}, code: hollows.ErrNotAllowed, says: "Equip"},
		{command: "use_item dart", held: bag{"dart": 1}, code: hollows.ErrNotAllowed, says: "in a fight"},

		{command: "claim_quest grail", code: hollows.ErrUnknownID, says: "quests"},
		{command: "claim_quest rats", code: hollows.ErrNotAllowed, says: "0 of 2"},
		{command: "claim_quest pelts", code: hollows.ErrNotAllowed, says: "Claim rats"},
		{command: "claim_quest rats", state: `{"claimed":["rats"]}`, code: hollows.ErrNotAllowed, says: "already"},

		{command: "learn_skill flight", state: `{"skillPoints":1}`, code: hollows.ErrUnknownID, says: "might"},
		{command: "learn_skill might", code: hollows.ErrNotAllowed, says: "no skill point"},
		{command: "learn_skill might", state: `{"skillPoints":1,"skills":["might"]}`, code: hollows.ErrNotAllowed, says: "mending"},
		{command: "learn_skill mending", state: `{"skillPoints":1}`, code: hollows.ErrNotAllowed, says: "Learn might"},
		{command: "learn_skill ward", state: `{"skillPoints":1}`, code: hollows.ErrLowLevel, says: "level 3"},
	}
	for _, tt := range tests {
		t.Run(tt.command+"/"+string(tt.code), func(t *testing.T) {
			g := newGame(t)
			g.stock(ann, tt.held)
			g.set(ann, cmp.Or(tt.state, "{}"))
			err := g.refuses(ann, tt.command, tt.code)
			assert.Contains(t, err.Message, tt.says)
			assert.Equal(t, tt.code != hollows.ErrUnknownID, err.Code.Refusal())
		})
	}
}

func TestAnArgumentIsReadFromTargetThenParams(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"skillPoints":1,"progress":{"rats":2}}`)
	g.do(bob, `create_guild {"name":"Owls"}`)
	g.do(ann, `learn_skill {"skillId":"might"}`, `claim_quest {"questId":"rats"}`, `join_guild {"guildId":1}`,
		`gather {"itemCode":"herb"}`, `move {"target":"cave"}`)
	g.must(ann, hollows.Action{Name: hollows.ActionMove, Target: "camp", Params: hollows.Params{Target: "keep"}})
	assert.Equal(t, "camp", g.agent(ann).Zone)
}
