package hollows_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

// balances rebuilds what each agent has from Changed events.
type balances map[hollows.AgentID]bag

func (b balances) post(e hollows.Changed) {
	if b[e.Agent.ID] == nil || e.Cause == hollows.CauseOpening {
		b[e.Agent.ID] = bag{}
	}
	b[e.Agent.ID].add(e.Delta)
}

func (b bag) add(d hollows.Delta) {
	others := []hollows.Stack{{ItemCode: "(gold)", Quantity: d.Gold}, {ItemCode: "(xp)", Quantity: d.XP}, {ItemCode: "(points)", Quantity: d.SkillPoints}}
	for _, s := range append(others, d.Items...) {
		if b[s.ItemCode] += s.Quantity; b[s.ItemCode] == 0 {
			delete(b, s.ItemCode)
		}
	}
}

func TestEventsAloneRebuildWhatEveryAgentHas(t *testing.T) {
	causes := map[hollows.Cause]bool{}
	for seed := range uint64(4) {
		content, dice := randomWorld(t), rand.New(rand.NewPCG(seed, 1))
		g := newGameWith(t, hollows.Config{Content: content, Seed: seed})
		books, hp := balances{}, map[hollows.AgentID]int{}
		for step := range 1500 {
			result, _ := g.Apply(randomInput(dice, content, g))
			if step%1000 == 0 { // as when a history starts, or is pruned
				books, result.Events = balances{}, g.OpeningBalances()
			}
			for _, event := range result.Events {
				switch e := event.(type) {
				case hollows.Entered:
					hp[e.Agent.ID] = g.Content().Rules.Start.HP
				case hollows.Changed:
					books.post(e)
					if causes[e.Cause] = true; e.Cause == hollows.CauseOpening {
						hp[e.Agent.ID] = 0
					}
					hp[e.Agent.ID] += e.HP
				case hollows.RoundPlayed:
					// If the content has changed max HP during the fight, the round's HP is on the old scale.
					if hp[e.Agent.ID] = e.HP; e.MaxHP != g.agent(e.Agent.ID).MaxHP {
						hp[e.Agent.ID] = -1 << 30
					}
				}
			}
			for _, seen := range g.everyone() {
				a := seen.Agent
				held := g.bag(a.ID)
				held.add(hollows.Delta{Gold: a.Gold, XP: a.XP, SkillPoints: a.SkillPoints})
				require.Equal(t, fmt.Sprint(held), fmt.Sprint(books[a.ID]), "seed %d, step %d", seed, step)
				if hp[a.ID] >= -1<<29 && !seen.Combat.Active {
					require.Equal(t, a.HP, hp[a.ID], "seed %d, step %d: %v", seed, step, result.Events)
				}
				hp[a.ID] = a.HP
			}
		}
	}
	for _, cause := range []hollows.Cause{"buy", "sell", "gather", "craft", "rest", "use", "skill", "quest", "kill", "level", "trade", "wager", "operation", "content"} {
		assert.Contains(t, causes, cause)
	}
}

// randomHostInput returns a batch or a change of content, which may be refused.
func randomHostInput(dice *rand.Rand, c *hollows.Content, g *game) hollows.Input {
	if dice.IntN(6) == 0 {
		return hollows.Input{Kind: hollows.InputContent, Change: pickOne(dice, []*hollows.ContentChange{
			{Reset: true}, {Content: c}, {Amendment: `{"rules":{"start":{"hp":-1}}}`},
			{Amendment: fmt.Sprintf(`{"rules":{"start":{"hp":%d}},"combat":{"damage":{"min":%d}}}`, 80+dice.IntN(40), 1+dice.IntN(3))},
		})}
	}
	batch := &hollows.Batch{ID: fmt.Sprint("batch ", dice.IntN(500))}
	for range 1 + dice.IntN(3) {
		id := hollows.AgentID(g.AgentCount() + 1 - dice.IntN(6))
		items, name := []hollows.Stack{{ItemCode: pickOne(dice, c.Items).Code, Quantity: 1}}, fmt.Sprint("Guest ", dice.IntN(20))
		if id >= 1 && int(id) <= g.AgentCount() && dice.IntN(2) == 0 {
			items[0].ItemCode = pickOne(dice, g.see(id).Inventory).ItemCode
		}
		batch.Ops = append(batch.Ops, pickOne(dice, []hollows.Op{
			{Op: hollows.OpGrant, Agent: id, Gold: dice.IntN(50), XP: dice.IntN(90), SkillPoints: dice.IntN(2), Items: items},
			{Op: hollows.OpTake, Agent: id, Items: items, Worn: true},
			{Op: hollows.OpTake, Agent: id, Gold: dice.IntN(9), XP: dice.IntN(9)},
			{Op: hollows.OpHeal, Agent: id, HP: dice.IntN(9)},
			{Op: hollows.OpRevive, Agent: id},
			{Op: hollows.OpTeleport, Agent: id, Zone: pickOne(dice, c.Zones).ID},
			{Op: hollows.OpRename, Agent: id, Name: name},
			{Op: hollows.OpEnrol, Name: name, Gold: 5},
			{Op: hollows.OpAnnounce, Text: "Hear ye."},
			{Op: pickOne(dice, []hollows.OpKind{hollows.OpMute, hollows.OpBan}), Agent: id, Seconds: 1 + dice.IntN(60)},
			{Op: pickOne(dice, []hollows.OpKind{hollows.OpEndFight, hollows.OpKick, hollows.OpLift, hollows.OpErase}), Agent: id},
			{Op: hollows.OpMultiply, Of: pickOne(dice, []hollows.RewardKind{hollows.RewardXP, hollows.RewardDrops}), Factor: 1.5, Seconds: 100},
		}))
	}
	return hollows.Input{Kind: hollows.InputOperate, Batch: batch}
}
