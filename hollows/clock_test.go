package hollows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestCooldowns(t *testing.T) {
	for _, tt := range []struct {
		command string
		wait    time.Duration
		code    hollows.Code
		left    hollows.Cooldowns
	}{
		{"rest", 5 * time.Minute, hollows.ErrNotReady, hollows.Cooldowns{RestMs: 1}},
		{"gather herb", 10 * time.Second, hollows.ErrNotReady, hollows.Cooldowns{GatherMs: 1}},
		{`chat {"message":"hello"}`, time.Minute, hollows.ErrTooEarly, hollows.Cooldowns{ChatMs: 1}},
	} {
		g := newGame(t)
		g.do(ann, tt.command)
		g.do(bob, tt.command)
		assert.Equal(t, tt.wait, g.refuses(ann, tt.command, tt.code).RetryAfter)
		g.wait(tt.wait - time.Millisecond)
		assert.Contains(t, g.refuses(ann, tt.command, tt.code).Message, "in 1 s")
		assert.Equal(t, tt.left, g.see(ann).Cooldowns)
		g.wait(time.Millisecond)
		g.do(ann, tt.command)
	}
}

func TestAnAbsentAgentFleesAtItsSecondMissedRound(t *testing.T) {
	g := newGame(t)
	g.do(ann, "attack yeti")
	assert.Empty(t, g.wait(15*time.Second-time.Millisecond))
	missed := eventOf[hollows.RoundPlayed](t, g.wait(time.Millisecond))
	assert.True(t, missed.TimedOut)
	assert.Equal(t, combat.Move{Stance: combat.Defensive, Action: swing}, missed.Round.Player.Move)

	events := g.wait(time.Hour)
	assert.Len(t, events, 2)
	assert.Equal(t, missed.When().Add(15*time.Second), eventOf[hollows.Fled](t, events).When())
	assert.False(t, g.see(ann).Combat.Active)
}

func TestAMoveForgivesAMissedRound(t *testing.T) {
	g := newGame(t)
	g.do(ann, "attack yeti")
	for range 3 {
		assert.Len(t, eventsOf[hollows.RoundPlayed](g.wait(29*time.Second)), 1)
		g.play(ann, swing)
	}
	assert.Equal(t, 7, g.see(ann).Combat.Round)
}

func TestBossFightsGoOnWithoutTheirAgents(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"zone":"cave","level":2}`)
	g.do(ann, "move keep")
	g.do(bob, "create_guild Owls", "attack_ashborn")
	events := g.wait(10 * time.Minute)
	assert.Empty(t, eventsOf[hollows.Fled](events))
	assert.Len(t, eventsOf[hollows.Killed](events), 2)
	assert.Equal(t, "keep", g.agent(ann).Zone)
}

func TestNextDue(t *testing.T) {
	for timeout, want := range map[time.Duration]time.Duration{0: 15 * time.Second, time.Second: time.Second, 1: time.Millisecond, -1: 0} {
		content := smallWorld(t)
		content.Rules.SeasonSeconds = 0
		g := newGameWith(t, hollows.Config{Content: content, RoundTimeout: timeout})
		g.do(ann, "attack rat")
		due, ok := g.NextDue()
		if assert.Equal(t, want != 0, ok) && ok {
			assert.Equal(t, want, due.Sub(g.Now()))
		}
		assert.Equal(t, want.Milliseconds(), g.see(ann).Combat.DeadlineAt)
		g.finish(ann)
		_, ok = g.NextDue()
		assert.False(t, ok)
	}
}

func TestTimeNeverGoesBack(t *testing.T) {
	g := newGame(t)
	g.wait(time.Hour)
	now := g.Now()
	g.wait(-time.Minute)
	g.Resume(time.Time{})
	assert.Equal(t, now, g.Now())
}

func TestOneLongAdvanceIsManyShortOnes(t *testing.T) {
	long, short := busyGame(t), busyGame(t)
	var events []hollows.Event
	for range 30 * 60 {
		events = append(events, short.wait(time.Minute)...)
	}
	assert.Equal(t, events, long.wait(30*time.Hour))
	assert.Equal(t, short.saved(), long.saved())
}

func TestResumeMissesNoRoundButLetsOffersExpire(t *testing.T) {
	g := newGame(t)
	g.do(ann, `trade {"targetAgentId":2,"requestGold":1}`, "attack ogre")
	events := g.Resume(g.Now().Add(time.Hour))
	assert.Len(t, events, 1)
	assert.Equal(t, hollows.TradeExpired, eventOf[hollows.TradeClosed](t, events).Outcome)
	assert.Equal(t, g.Now().Add(15*time.Second).UnixMilli(), g.see(ann).Combat.DeadlineAt)
	assert.Len(t, eventsOf[hollows.Died](g.wait(15*time.Second)), 1)
}

func TestTheFirstRealDateStartsAWorldThatHadNone(t *testing.T) {
	today := time.Date(2026, 12, 29, 0, 0, 0, 0, time.UTC)
	for _, moveOn := range []func(*hollows.World, time.Time) []hollows.Event{(*hollows.World).Advance, (*hollows.World).Resume} {
		g := newGameWith(t, hollows.Config{})
		g.do(ann, "attack")
		assert.Empty(t, moveOn(g.World, today))
		assert.Equal(t, today.Add(15*time.Second).UnixMilli(), g.see(ann).Combat.DeadlineAt)
		assert.Empty(t, eventsOf[hollows.SeasonEnded](g.wait(7*24*time.Hour-time.Millisecond)))
		assert.Len(t, eventsOf[hollows.SeasonEnded](g.wait(time.Millisecond)), 1)
	}
}

func TestSetClockLeavesEveryWaitAsLongAsItWas(t *testing.T) {
	for _, shift := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		want := busyGame(t)
		before := want.saved()
		set := &game{World: want.Clone(), tb: t, cfg: want.cfg}
		set.SetClock(set.Now().Add(shift))
		assert.Equal(t, before, want.saved(), "a clone shares nothing that changes")
		assert.Equal(t, want.see(ann).Cooldowns, set.see(ann).Cooldowns)

		restored := &game{tb: t, cfg: want.cfg}
		restored.restore(set.saved())
		events := want.wait(200 * time.Hour)
		for _, g := range []*game{set, restored} {
			got := g.wait(200 * time.Hour)
			if assert.Len(t, got, len(events)) {
				for i, event := range events {
					assert.Equal(t, event.When().Add(shift), got[i].When(), "%T", event)
				}
			}
		}
	}
}
