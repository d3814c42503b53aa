package achievements_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
)

const (
	ann hollows.AgentID = iota + 1
	bob
)

// A game has the default content, but with enemies that fall at one blow and zones
// that need no level.
type game struct {
	*hollows.World
	t       *testing.T
	content hollows.Content
	batches int
	awards  []achievements.ID // Ann's, from events
}

func newGame(t *testing.T, extensions ...hollows.Extension) *game {
	g := &game{t: t, content: hollows.DefaultContent()}
	for i := range g.content.Mobs {
		mob := &g.content.Mobs[i]
		mob.HP, mob.ATK, mob.DEF, mob.XP, mob.Gold = 1, 1, 0, 0, 0
	}
	for i := range g.content.Zones {
		g.content.Zones[i].Level = 0
	}
	g.content.Rules.Start.HP, g.content.Rules.CorruptionPerFight = 5000, 50
	var err error
	g.World, err = hollows.New(hollows.Config{Content: &g.content, Extensions: extensions})
	require.NoError(t, err)
	g.operate(hollows.Op{Op: hollows.OpEnrol, Name: "Ann"})
	g.operate(hollows.Op{Op: hollows.OpEnrol, Name: "Bob"})
	return g
}

func (g *game) note(result hollows.Result, err error) hollows.Result {
	g.t.Helper()
	require.NoError(g.t, err)
	for _, event := range result.Events {
		if e, ok := event.(hollows.ExtensionEvent); ok {
			require.Equal(g.t, achievements.EventEarned, e.Name, "%s", e.Data)
			var id achievements.ID
			require.NoError(g.t, json.Unmarshal(e.Data, &id))
			if e.About[0].ID == ann {
				g.awards = append(g.awards, id)
			}
		}
	}
	return result
}

func (g *game) operate(op hollows.Op) {
	g.batches++
	g.note(g.Operate(hollows.Batch{ID: fmt.Sprint(g.batches), Ops: []hollows.Op{op}}))
}

func (g *game) grant(op hollows.Op) {
	op.Op, op.Agent = hollows.OpGrant, ann
	g.operate(op)
}

func (g *game) grantItem(code string) {
	g.grant(hollows.Op{Items: []hollows.Stack{{ItemCode: code, Quantity: 1}}})
}

func (g *game) teleport(zone string) {
	g.operate(hollows.Op{Op: hollows.OpTeleport, Agent: ann, Zone: zone})
}

func (g *game) see(id hollows.AgentID) *hollows.Observation {
	seen, err := g.Observe(id)
	require.NoError(g.t, err)
	return &seen
}

// do carries out an action of Ann's, and any fight that it starts.
func (g *game) do(name hollows.ActionName, target string) hollows.Result {
	result := g.note(g.Act(ann, hollows.Action{Name: name, Target: target}))
	for g.see(ann).Combat.Active {
		g.move(ann, combat.BasicAttack)
	}
	return result
}

func (g *game) move(id hollows.AgentID, kind combat.ActionType) {
	move := combat.Move{Stance: combat.Balanced, Action: combat.Action{Type: kind}}
	g.note(g.Act(id, hollows.Action{Name: hollows.ActionCombat, CombatID: g.see(id).Combat.CombatID, Move: move}))
}

func TestEachIsEarnedOnceAtItsTarget(t *testing.T) {
	attack := func(g *game, _ int) { g.do(hollows.ActionAttack, "") }
	tests := map[achievements.ID]struct {
		steps int // the last earns it
		step  func(g *game, n int)
	}{
		achievements.FirstWin: {1, attack},
		achievements.Veteran:  {50, attack},
		achievements.BossSlayer: {1, func(g *game, n int) {
			if g.teleport(g.content.WorldBoss.Zone); n == 0 {
				g.do(hollows.ActionCreateGuild, "Owls")
				g.do(hollows.ActionAttackBoss, "")
			}
		}},
		achievements.Duellist: {5, func(g *game, _ int) {
			g.teleport("bone_throne")
			g.operate(hollows.Op{Op: hollows.OpTeleport, Agent: bob, Zone: "bone_throne"})
			id := g.do(hollows.ActionChallenge, "2").Report().Data.ChallengeID
			g.note(g.Act(bob, hollows.Action{Name: hollows.ActionAcceptChallenge, Params: hollows.Params{ChallengeID: id}}))
			for g.see(ann).Combat.Active {
				g.move(ann, combat.Guard)
				g.move(bob, combat.Flee)
			}
		}},
		achievements.Gatebreaker: {4, func(g *game, n int) { g.do(hollows.ActionMove, g.content.Zones[n+1].ID) }},
		achievements.Explorer:    {7, func(g *game, n int) { g.teleport(g.content.Zones[(n+1)%8].ID) }},
		achievements.Wealthy:     {500, func(g *game, _ int) { g.grant(hollows.Op{Gold: 1}) }},
		achievements.Collector:   {10, func(g *game, n int) { g.grantItem(g.content.Items[n].Code) }},
		achievements.Legendary: {2, func(g *game, n int) {
			i := slices.IndexFunc(g.content.Items, func(item hollows.Item) bool { return (item.Rarity == hollows.Legendary) == (n > 0) })
			g.grantItem(g.content.Items[i].Code)
		}},
		achievements.GuildMember: {1, func(g *game, _ int) {
			g.do(hollows.ActionCreateGuild, "Owls")
			g.do(hollows.ActionLeaveGuild, "")
		}},
		achievements.Pure: {4, func(g *game, n int) {
			for g.see(ann).Agent.Level < n+2 {
				g.grant(hollows.Op{XP: 10})
			}
		}},
		achievements.Corrupted: {2, func(g *game, n int) {
			g.teleport("black_pit")
			attack(g, n)
		}},
	}
	for id, test := range tests {
		t.Run(string(id), func(t *testing.T) {
			g := newGame(t, achievements.New())
			for n := range test.steps {
				require.NotContains(t, g.awards, id, "before step %d", n)
				test.step(g, n)
			}
			require.Contains(t, g.awards, id)
			test.step(g, test.steps)
			assert.Equal(t, 1, strings.Count(fmt.Sprint(g.awards), string(id)))
			assert.Equal(t, g.awards, achievements.Earned(g.see(ann)))
		})
	}
}

func TestCorruptionRulesOutPure(t *testing.T) {
	g := newGame(t, achievements.New())
	g.teleport("black_pit")
	g.do(hollows.ActionAttack, "")
	g.grant(hollows.Op{XP: 100_000})
	require.Greater(t, g.see(ann).Agent.Level, 5)
	assert.NotContains(t, g.awards, achievements.Pure)
}

func TestTheListAwardsWhatWasMetEarlier(t *testing.T) {
	g := newGame(t)
	g.grant(hollows.Op{Gold: 600})
	var save bytes.Buffer
	require.NoError(t, g.Save(&save))
	var err error
	g.World, err = hollows.Restore(hollows.Config{Content: &g.content, Extensions: []hollows.Extension{achievements.New()}}, &save)
	require.NoError(t, err)

	report := g.do(achievements.ActionList, "").Report()
	assert.Equal(t, "You have earned 1 of 12 achievements.", report.Message)
	all, err := achievements.Of(g.World, ann)
	require.NoError(t, err)
	assert.Contains(t, all, achievements.Status{ID: achievements.Wealthy, Description: "Hold 500 gold.", Progress: 500, Target: 500, Earned: true})
	var sent []achievements.Status
	require.NoError(t, json.Unmarshal(report.Data.Result, &sent))
	assert.Equal(t, all, sent)
	assert.Empty(t, achievements.Earned(g.see(bob)))

	_, err = achievements.Of(g.World, 3)
	assert.ErrorIs(t, err, hollows.ErrUnknownAgent)
}
