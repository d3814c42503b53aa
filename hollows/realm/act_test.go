package realm_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func TestWhatStartsTheCooldown(t *testing.T) {
	tests := []struct {
		name     string
		action   hollows.Action
		want     error
		observed bool
		next     error // from another action straight afterwards
	}{
		{"success", goDown, nil, true, hollows.ErrTooEarly},
		{"refusal", unaffordable, hollows.ErrNoGold, true, hollows.ErrTooEarly},
		{"chat", say("hello"), nil, true, nil},
		{"unknown action", hollows.Action{Name: "dance"}, hollows.ErrUnknownAction, false, nil},
		{"unknown mob", attack("teapot"), hollows.ErrUnknownID, false, nil},
		{"unknown fight", strike("c_0_0"), hollows.ErrUnknownFight, false, nil},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			play(t, realm.Config{}, func(t *testing.T, g *game) {
				ada := g.enrol("Ada")
				reply, err := g.Act(g.ctx, ada, tt.action)
				assert.ErrorIs(t, err, tt.want)
				if tt.observed {
					assert.Equal(t, g.observe(ada), reply.Observation)
				} else {
					assert.Zero(t, reply)
				}
				assert.ErrorIs(t, g.try(ada, attack("")), tt.next)
			})
		})
	}
}

func TestWaitingRetryAfterIsEnough(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		g.do(ada, goDown)
		pass(500*time.Millisecond + time.Microsecond)

		var early *hollows.Error
		require.ErrorAs(t, g.try(ada, goUp), &early)
		assert.Equal(t, hollows.ErrTooEarly, early.Code)
		assert.Equal(t, 1500*time.Millisecond, early.RetryAfter)
		assert.Contains(t, early.Message, "1500 ms")

		pass(early.RetryAfter - time.Millisecond)
		assert.ErrorIs(t, g.try(ada, goUp), hollows.ErrTooEarly)
		pass(time.Millisecond)
		assert.NoError(t, g.try(ada, goUp), "early tries must not put it off")
	})
}

func TestTheCooldownSparesChatCombatAndOtherAgents(t *testing.T) {
	play(t, realm.Config{Cooldown: time.Minute}, func(t *testing.T, g *game) {
		ada, bo := g.enrol("Ada"), g.enrol("Bo")
		g.fight(ada, "pinata")
		g.do(ada, say("that was easy"))
		g.do(bo, goDown)

		pass(time.Minute - time.Millisecond)
		assert.ErrorIs(t, g.try(ada, goDown), hollows.ErrTooEarly)
		pass(time.Millisecond)
		assert.NoError(t, g.try(ada, goDown))
	})
}

func TestAcceptingATradeWithoutItsID(t *testing.T) {
	type cast struct{ ada, bo, cy hollows.AgentID } // Bo has made Ada an offer
	tests := []struct {
		name   string
		before func(*game, cast)
		want   error
	}{
		{"seen", func(g *game, c cast) { g.observe(c.ada) }, nil},
		{"seen in a reply", func(g *game, c cast) { g.do(c.ada, say("hm")) }, nil},
		{"seen beside her own offer", func(g *game, c cast) { g.do(c.ada, gift(c.cy)) }, nil},
		{"swapped, and then pushed", func(g *game, c cast) {
			g.do(c.bo, cancel)
			g.do(c.bo, hollows.Action{Name: hollows.ActionTrade, Params: hollows.Params{TargetAgentID: c.ada, RequestGold: 50}})
			g.observe(c.ada)
		}, hollows.ErrWhichTrade},
		{"swapped since", func(g *game, c cast) {
			g.observe(c.ada)
			g.do(c.bo, cancel)
			g.do(c.bo, gift(c.ada))
		}, hollows.ErrWhichTrade},
		{"joined by another since", func(g *game, c cast) {
			g.observe(c.ada)
			g.do(c.cy, gift(c.ada))
		}, hollows.ErrWhichTrade},
		{"one of two when seen", func(g *game, c cast) {
			g.do(c.cy, gift(c.ada))
			g.observe(c.ada)
			g.do(c.cy, cancel)
		}, hollows.ErrWhichTrade},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			play(t, realm.Config{Cooldown: off}, func(t *testing.T, g *game) {
				c := cast{g.enrolRich("Ada"), g.enrolRich("Bo"), g.enrolRich("Cy")}
				gold := g.observe(c.ada).Agent.Gold
				g.do(c.bo, gift(c.ada))
				tt.before(g, c)

				reply, err := g.Act(g.ctx, c.ada, accept)
				assert.ErrorIs(t, err, tt.want)
				if tt.want == nil {
					gold++
				}
				assert.Equal(t, gold, reply.Observation.Agent.Gold)
			})
		})
	}
}

func TestATradeThatIsNamedIsNeverReplacedByTheOneSeen(t *testing.T) {
	play(t, realm.Config{Cooldown: off}, func(t *testing.T, g *game) {
		ada, bo := g.enrol("Ada"), g.enrolRich("Bo")
		g.do(bo, gift(ada))
		g.observe(ada)
		for _, other := range []hollows.Action{
			{Name: hollows.ActionAcceptTrade, Target: "99"},
			{Name: hollows.ActionAcceptTrade, Params: hollows.Params{Target: "99"}},
			{Name: hollows.ActionAcceptTrade, Params: hollows.Params{TradeID: 99}},
		} {
			assert.Error(t, g.try(ada, other))
		}
		assert.Zero(t, g.observe(ada).Agent.Gold)
	})
}
