package hollowstools_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
	"github.com/agentworlds/agentworlds/hollows/market"
)

func TestTheStockExtensionsKeepToTheLimits(t *testing.T) {
	p, _ := barePlayer(t, hollows.Config{Extensions: []hollows.Extension{market.New(), achievements.New()}})
	p.must("act", `{"action":"gather","target":"herbs"}`)
	p.must("act", `{"action":"market_list","params":{"itemCode":"herbs","price":"7","quantity":null}}`)
	assert.Contains(t, string(p.must("act", `{"action":"market_browse"}`).Result), `"price":7`)
	assert.NotContains(t, jsonOf(t, p.tools.Specs()), "type depends", "quantity is an integer for every action")
	assert.LessOrEqual(t, len(jsonOf(t, p.tools.Specs())), 14_000)
	assert.LessOrEqual(t, len(p.text("observe", "")), 2500)
}

func TestWithEveryConsumableARoundIsAtMost1000Bytes(t *testing.T) {
	p, world := barePlayer(t, hollows.Config{Seed: 1})
	content := world.Content()
	grant := hollows.Op{Op: hollows.OpGrant, Agent: 1, XP: content.Rules.XPForLevel(content.Rules.MaxLevel)}
	for _, item := range content.Items {
		if item.Category == hollows.Consumable {
			grant.Items = append(grant.Items, hollows.Stack{ItemCode: item.Code, Quantity: 99})
		}
	}
	_, err := world.Operate(hollows.Batch{ID: "kit", By: "test", Reason: "test", Ops: []hollows.Op{
		grant, {Op: hollows.OpTeleport, Agent: 1, Zone: content.WorldBoss.Zone},
	}})
	require.NoError(t, err)
	for range content.Skills {
		for _, skill := range content.Skills {
			_, _ = world.Act(1, hollows.Action{Name: hollows.ActionLearnSkill, Target: skill.ID}) // some need others first
		}
	}
	require.Len(t, p.must("observe", "").You.Skills, len(content.Skills))

	p.must("act", `{"action":"create_guild","target":"Raiders"}`)
	p.must("act", `{"action":"attack_ashborn"}`)
	for _, stack := range grant.Items {
		reply := p.text("combat", `{"stance":"defensive","action":{"type":"consumable","itemCode":"`+stack.ItemCode+`"}}`)
		t.Log(len(reply), "bytes")
		assert.LessOrEqual(t, len(reply), 1000, reply)
	}
}
