package realm_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

var changed = []string{"(changed)"}

// heard takes the waiting notices, as text.
func heard(notices <-chan realm.Notice) []string {
	var lines []string
	for _, notice := range unread(notices) {
		if notice.Kind == realm.NoticeChat {
			lines = append(lines, notice.Chat.Agent.Name+": "+notice.Chat.Text)
		} else {
			lines = append(lines, "("+string(notice.Kind)+")")
		}
	}
	return lines
}

func TestChatReachesEveryConnectionOfTheLivingInTheZone(t *testing.T) {
	play(t, realm.Config{Cooldown: off}, func(t *testing.T, g *game) {
		ada, bo, cy, di := g.enrol("Ada"), g.enrol("Bo"), g.enrol("Cy"), g.enrol("Di")
		speaker, first, second := g.watch(ada), g.watch(bo), g.watch(bo)
		left, died := g.watch(cy), g.watch(di)
		g.do(cy, goDown)
		g.fight(di, "reaper")
		away, dead := g.watch(cy), g.watch(di)

		g.do(ada, say("hello"))
		g.do(cy, say("echo"))
		g.do(cy, goUp)
		g.do(ada, say("welcome back"))

		for _, notices := range []<-chan realm.Notice{speaker, first, second} {
			assert.Equal(t, []string{"Ada: hello", "Ada: welcome back"}, heard(notices))
		}
		for _, notices := range []<-chan realm.Notice{left, away} {
			assert.Equal(t, []string{"Cy: echo", "Ada: welcome back"}, heard(notices))
		}
		assert.Empty(t, heard(died))
		assert.Empty(t, heard(dead))
	})
}

func TestATradeIsNotifiedToWhoeverDidNotAct(t *testing.T) {
	play(t, realm.Config{Cooldown: off}, func(t *testing.T, g *game) {
		ada, bo := g.enrol("Ada"), g.enrolRich("Bo")
		toAda, toBo, toCy := g.watch(ada), g.watch(bo), g.watch(g.enrol("Cy"))

		g.do(bo, gift(ada))
		assert.Equal(t, changed, heard(toAda))
		assert.Empty(t, heard(toBo))

		g.observe(ada)
		g.do(ada, accept)
		assert.Empty(t, heard(toAda))
		assert.Equal(t, changed, heard(toBo))

		g.do(bo, gift(ada))
		unread(toAda)
		pass(5 * time.Minute) // it expires
		assert.Equal(t, changed, heard(toAda))
		assert.Equal(t, changed, heard(toBo))
		assert.Empty(t, heard(toCy))
	})
}

func TestARoundIsNotifiedOnlyIfItTimedOut(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		notices := g.watch(ada)
		fight := g.do(ada, attack("post")).Combat
		g.do(ada, strike(fight.CombatID))
		assert.Empty(t, heard(notices))

		pass(roundTimeout)
		assert.Equal(t, changed, heard(notices))
	})
}

func TestTheBossesFallIsNotifiedToItsOtherAttackers(t *testing.T) {
	content := testContent()
	content.WorldBoss.Zone = "the_gate"
	boss := &content.Mobs[slices.IndexFunc(content.Mobs, func(m hollows.Mob) bool { return m.ID == content.WorldBoss.Mob })]
	boss.HP, boss.ATK, boss.DEF = 1, 1, 0
	play(t, realm.Config{Content: content, Cooldown: off}, func(t *testing.T, g *game) {
		ada, bo := g.enrol("Ada"), g.enrol("Bo")
		toAda, toBo := g.watch(ada), g.watch(bo)
		for name, id := range map[string]hollows.AgentID{"Reds": ada, "Blues": bo} {
			g.do(id, hollows.Action{Name: hollows.ActionCreateGuild, Params: hollows.Params{Name: name}})
			g.do(id, hollows.Action{Name: hollows.ActionAttackBoss})
		}
		for seen := g.observe(ada); seen.Combat.Active; {
			seen = g.do(ada, strike(seen.Combat.CombatID))
		}
		assert.Empty(t, heard(toAda))
		assert.Equal(t, changed, heard(toBo))
	})
}

func TestASlowWatcherMissesChatButNoChange(t *testing.T) {
	play(t, realm.Config{Cooldown: off}, func(t *testing.T, g *game) {
		ada, bo := g.enrol("Ada"), g.enrolRich("Bo")
		slow, quick := g.watch(ada), g.watch(bo)
		for range 70 {
			g.do(bo, say("buy!"))
			require.Len(t, heard(quick), 1)
		}
		for range 3 {
			g.do(bo, gift(ada))
			g.do(bo, cancel)
		}
		assert.Equal(t, append(slices.Repeat([]string{"Bo: buy!"}, 64), changed...), heard(slow))
		assert.EqualValues(t, 6, g.Stats().DroppedChats)

		g.do(bo, gift(ada))
		g.do(bo, say("look"))
		g.do(bo, cancel)
		assert.Equal(t, []string{"(changed)", "Bo: look"}, heard(slow))
	})
}

func TestAWatchEndsWithItsContext(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		ctx, hangUp := context.WithCancel(g.ctx)
		gone, err := g.Watch(ctx, ada)
		require.NoError(t, err)
		kept := g.watch(ada)
		assert.Equal(t, 2, g.Stats().Watchers)

		hangUp()
		assertClosed(t, gone)
		g.do(ada, say("still here"))
		assert.Equal(t, []string{"Ada: still here"}, heard(kept))
		assert.Equal(t, 1, g.Stats().Watchers)
	})
}
