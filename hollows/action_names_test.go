package hollows_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func decodedAction(t *testing.T, text string) (action hollows.Action) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &action))
	return action
}

func TestNamesAsModelsSendThem(t *testing.T) {
	quest := hollows.DefaultContent().Quests[0]
	const inFight = `"combatId":"c_1_1","move":{"stance":"balanced","action":`
	for sent, plain := range map[string]string{
		`{"action":"Attack","target":"Gate Rat"}`:                                                      `{"action":"attack","target":"gate_rat"}`,
		`{"action":" MOVE ","params":{"target":"tomb halls"}}`:                                         `{"action":"move","target":"tomb_halls"}`,
		`{"action":"Buy","target":null,"params":{"itemCode":"Health Potion","quantity":"2"}}`:          `{"action":"buy","target":"health_potion","params":{"quantity":2}}`,
		`{"action":"useItem","target":"BANDAGE","params":null}`:                                        `{"action":"use_item","target":"bandage"}`,
		`{"action":"buy","target":"Woodcutter's Axe"}`:                                                 `{"action":"buy","target":"woodcutters_axe"}`,
		`{"action":"Claim Quest","target":"` + quest.Name + `"}`:                                       `{"action":"claim_quest","target":"` + quest.ID + `"}`,
		`{"action":"trade","params":{"targetAgentId":"2","offerItems":["Bandage"],"requestGold":"5"}}`: `{"action":"trade","params":{"targetAgentId":2,"offerItems":["bandage"],"requestGold":5}}`,
		`{"action":"combat_action",` + inFight + `{"type":"ability","abilityId":"Power Strike"}}}`:     `{"action":"combat_action",` + inFight + `{"type":"ability","abilityId":"power_strike"}}}`,
		`{"action":"combat_action",` + inFight + `{"type":"Consumable","itemCode":"health potion"}}}`:  `{"action":"combat_action",` + inFight + `{"type":"consumable","itemCode":"health_potion"}}}`,
		`{"action":"combat_action",` + inFight + `{"type":"Basic Attack"}}}`:                           `{"action":"combat_action",` + inFight + `{"type":"basic_attack"}}}`,
	} {
		g := newGameWith(t, hollows.Config{})
		g.set(ann, `{"gold":1000}`)
		g.stock(ann, bag{"bandage": 1, "health_potion": 1})
		loose, exact := decodedAction(t, sent), decodedAction(t, plain)
		if exact.Name == hollows.ActionCombat {
			g.do(ann, "attack gate_rat")
		}
		assert.Equal(t, g.Resolve(ann, exact), g.Resolve(ann, loose), "a veto must see %s as its ids", sent)

		twin := g.Clone()
		want, wantErr := twin.Act(ann, exact)
		got, err := g.Act(ann, loose)
		assert.Equal(t, wantErr, err, sent)
		assert.Equal(t, want, got, sent)
		assert.NotErrorIs(t, err, hollows.ErrUnknownID, sent)
		assert.Equal(t, decodedAction(t, sent), loose, "the caller's action is not changed")
	}
}

func TestAnUnknownNameIsAnsweredWithTheNearest(t *testing.T) {
	g := newGameWith(t, hollows.Config{})
	assert.Contains(t, g.refuses(ann, "attack gate_rats", hollows.ErrUnknownID).Message, "nearest names are gate_rat,")
	assert.Contains(t, g.refuses(ann, "sell helth potion", hollows.ErrUnknownID).Message, "nearest names are health_potion,")
	assert.Contains(t, g.refuses(ann, "equip sword", hollows.ErrUnknownAction).Message, "nearest names are equip_item,")
}

func TestAnAmbiguousNameIsRefusedWithTheChoices(t *testing.T) {
	content := hollows.DefaultContent()
	first, second := &content.Mobs[0], &content.Mobs[1]
	first.Name, second.Name = "Big Rat", "big rat"
	g := newGameWith(t, hollows.Config{Content: &content})
	message := g.refuses(ann, "attack Big Rat", hollows.ErrBadRequest).Message
	assert.Contains(t, message, first.ID)
	assert.Contains(t, message, second.ID)
	g.do(ann, "attack "+first.ID)
}
