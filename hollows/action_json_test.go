package hollows_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestActionsAsClientsSendThem(t *testing.T) {
	type params = hollows.Params
	for text, want := range map[string]hollows.Action{
		`{"type":"action","id":"a1","action":"move","target":"cave","params":null}`:       {Name: "move", Target: "cave"},
		`{"action":"move","target":null,"params":{"target":"cave"}}`:                      {Name: "move", Params: params{Target: "cave"}},
		`{"action":"buy","target":"herb","params":{"quantity":2.0,"why":"cheap"}}`:        {Name: "buy", Target: "herb", Params: params{Quantity: 2}},
		`{"action":"attack","thought":"any will do","params":{"mobId":null}}`:             {Name: "attack"},
		`{"params":{"offerGold":10.00,"offerItems":[{"itemCode":"ore","quantity":2.0}]}}`: {Params: params{OfferGold: 10, OfferItems: []hollows.Stack{{ItemCode: "ore", Quantity: 2}}}},
		`{"action":"join_guild","target":7}`:                                              {Name: "join_guild", Target: "7"},
		`{"params":{"guildId":"7","tradeId":8,"targetAgentId":"9"}}`:                      {Params: params{GuildID: 7, TradeID: 8, TargetAgentID: 9}},
		`{"params":{"itemCode":"herb","quantity":null,"guildId":null}}`:                   {Params: params{ItemCode: "herb"}},
		`{"params":{"offerItems":["herb",{"itemCode":"ore"},{"itemCode":"pelt","quantity":3}]}}`: {Params: params{
			OfferItems: []hollows.Stack{{ItemCode: "herb", Quantity: 1}, {ItemCode: "ore", Quantity: 1}, {ItemCode: "pelt", Quantity: 3}},
		}},
	} {
		var got hollows.Action
		require.NoError(t, json.Unmarshal([]byte(text), &got), text)
		assert.Equal(t, want, got, text)
	}
}

func TestABadFieldIsNamed(t *testing.T) {
	for text, says := range map[string]string{
		`[]`:                               "An action must be an object",
		`{"action":1}`:                     "action must be a string",
		`{"target":true}`:                  "target must be a string",
		`{"params":"x"}`:                   "params must be an object",
		`{"params":{"quantity":0}}`:        "from 1 to 999",
		`{"params":{"quantity":1.5}}`:      "params.quantity must be a whole number",
		`{"params":{"quantity":1e30}}`:     "params.quantity must be a whole number",
		`{"params":{"offerGold":0.5}}`:     "params.offerGold must be a whole number",
		`{"params":{"offerItems":"herb"}}`: "params.offerItems must be a list",
		`{"params":{"guildId":"Owls"}}`:    "params.guildId must be a whole number",
		`{"move":{"stance":"sly!"}}`:       "sly",
		`{"move":{"stance":1}}`:            "move.stance must be a string",
	} {
		err := json.Unmarshal([]byte(text), new(hollows.Action))
		assert.ErrorIs(t, err, hollows.ErrBadRequest, text)
		assert.ErrorContains(t, err, says, text)
	}
}

func TestAnUnknownFieldCannotLeaveAHarmfulDefault(t *testing.T) {
	for text, says := range map[string]string{
		`{"action":"attack","params":{"mobId":"rat"}}`:                                          `no field "mobId"`,
		`{"action":"trade","params":{"targetAgentId":2,"offerItems":["ore"],"request_gold":9}}`: "requestGold",
		`{"action":"sell","target":"ore","quantity":5}`:                                         "quantity belongs inside params",
		`{"action":"accept_trade","tradeId":5}`:                                                 "tradeId belongs inside params",
	} {
		err := json.Unmarshal([]byte(text), new(hollows.Action))
		assert.ErrorIs(t, err, hollows.ErrBadRequest, text)
		assert.ErrorContains(t, err, says, text)
	}
}

func TestResolveLeavesOneArgument(t *testing.T) {
	g := newGame(t)
	type params = hollows.Params
	buy := hollows.Action{Name: "buy", Target: "sword", Params: params{ItemCode: "sword", Quantity: 1}}
	join := hollows.Action{Name: "join_guild", Target: "7", Params: params{GuildID: 7}}
	for _, tt := range []struct{ sent, want hollows.Action }{
		{hollows.Action{Name: "buy", Params: params{ItemCode: "sword"}}, buy},
		{hollows.Action{Name: "buy", Params: params{Target: "sword", ItemCode: "decoy"}}, buy},
		{hollows.Action{Name: "buy", Target: "sword", Params: params{Target: "decoy"}}, buy},
		{hollows.Action{Name: "join_guild", Params: params{GuildID: 7}}, join},
		{hollows.Action{Name: "join_guild", Target: "7", Params: params{GuildID: 8}}, join},
		{hollows.Action{Name: "move", Params: params{Target: "cave"}}, hollows.Action{Name: "move", Target: "cave"}},
	} {
		assert.Equal(t, tt.want, g.Resolve(ann, tt.sent))
	}
}

func FuzzActionJSON(f *testing.F) {
	start := busyGame(f)
	for _, text := range everyAction {
		f.Add(jsonText(f, command(f, text)))
	}
	f.Add(jsonText(f, start.move(bob, consume("potion"))))
	f.Add(`{"action":"trade","target":1,"params":{"targetAgentId":"1","requestItems":["herb",null],"quantity":2}}`)
	before := start.saved()

	f.Fuzz(func(t *testing.T, text string) {
		var action, again hollows.Action
		if err := action.UnmarshalJSON([]byte(text)); err != nil {
			require.ErrorIs(t, err, hollows.ErrBadRequest)
			return
		}
		encoded := jsonText(t, action)
		require.NoError(t, json.Unmarshal([]byte(encoded), &again))
		require.JSONEq(t, encoded, jsonText(t, again))
		for id := ann; id <= dan; id++ {
			g := &game{World: start.Clone(), tb: t}
			if result, err := g.Act(id, action); err != nil {
				require.Equal(t, before, g.saved())
			} else {
				require.NotEmpty(t, result.Report().Message)
			}
		}
	})
}
