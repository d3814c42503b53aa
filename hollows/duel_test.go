package hollows_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

var guard = combat.Action{Type: combat.Guard}

// newArena returns a game whose camp allows duels, and whose agents have 100 gold.
// Each has 100 HP, hits for 10, and has the same SPD.
func newArena(tb testing.TB) *game {
	content := smallWorld(tb)
	content.Zones[0].PvP = true
	g := newGameWith(tb, hollows.Config{Content: content})
	for id := ann; id <= dan; id++ {
		g.set(id, `{"gold":100}`)
	}
	return g
}

// duel starts a duel of Ann and Bob for 30 gold.
func (g *game) duel(toTheDeath bool) {
	sent := g.do(ann, fmt.Sprintf(`challenge {"targetAgentId":2,"wager":30,"toTheDeath":%t}`, toTheDeath))
	g.do(bob, fmt.Sprint("accept_challenge ", sent.Report().Data.ChallengeID))
}

func (g *game) tryOps(ops ...hollows.Op) (hollows.Result, error) {
	return g.Operate(hollows.Batch{ID: jsonText(g.tb, len(g.saved())), By: "host", Reason: "test", Ops: ops})
}

func TestHowADuelEnds(t *testing.T) {
	round := func(first, second combat.Action) func(*game) []hollows.Event {
		return func(g *game) []hollows.Event {
			g.play(ann, first)
			return g.play(bob, second).Events
		}
	}
	type side struct {
		gold, hp int
		status   string
	}
	for name, c := range map[string]struct {
		annHP, bobHP int
		toTheDeath   bool
		play         func(*game) []hollows.Event
		reason       hollows.DuelEnd
		ann, bob     side
	}{
		"a knockout":             {100, 10, false, round(swing, swing), hollows.DuelKnockout, side{130, 90, "victory"}, side{70, 1, "defeat"}},
		"a death":                {10, 100, true, round(swing, swing), hollows.DuelKnockout, side{70, 0, "defeat"}, side{130, 90, "victory"}},
		"both fall":              {10, 10, false, round(swing, swing), hollows.DuelKnockout, side{100, 1, "draw"}, side{100, 1, "draw"}},
		"both die":               {10, 10, true, round(swing, swing), hollows.DuelKnockout, side{100, 0, "draw"}, side{100, 0, "draw"}},
		"one flees, and lives":   {100, 100, true, round(runAway, swing), hollows.DuelFlight, side{70, 100, "fled"}, side{130, 100, "victory"}},
		"both flee":              {100, 100, false, round(runAway, runAway), hollows.DuelFlight, side{100, 100, "draw"}, side{100, 100, "draw"}},
		"both miss two in a row": {100, 100, false, func(g *game) []hollows.Event { return g.wait(time.Minute) }, hollows.DuelTimeout, side{100, 93, "draw"}, side{100, 93, "draw"}},
		"one misses two in a row": {100, 100, true, func(g *game) []hollows.Event {
			g.play(bob, guard)
			g.wait(15 * time.Second)
			g.play(bob, guard)
			return g.wait(15 * time.Second)
		}, hollows.DuelTimeout, side{70, 100, "fled"}, side{130, 93, "victory"}},
		"the last round": {100, 100, false, func(g *game) (events []hollows.Event) {
			for range 50 {
				events = round(guard, guard)(g)
			}
			return events
		}, hollows.DuelRoundLimit, side{100, 100, "draw"}, side{100, 100, "draw"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := newArena(t)
			g.set(ann, fmt.Sprintf(`{"hp":%d}`, c.annHP))
			g.set(bob, fmt.Sprintf(`{"hp":%d}`, c.bobHP))
			g.duel(c.toTheDeath)
			require.Equal(t, 70, g.agent(ann).Gold)
			events := c.play(g)

			ended := eventOf[hollows.DuelEnded](t, events)
			assert.Equal(t, c.reason, ended.Reason)
			for id, want := range map[hollows.AgentID]side{ann: c.ann, bob: c.bob} {
				seen := g.see(id)
				assert.Equal(t, want, side{seen.Agent.Gold, seen.Agent.HP, string(ended.Outcome(id))})
				assert.Equal(t, want.hp == 0, seen.Agent.IsDead)
				assert.False(t, seen.Combat.Active)
				assert.Zero(t, seen.Agent.XP)
			}
			assert.Equal(t, c.ann.status, g.see(ann).Recap.Status)
			assert.Empty(t, eventsOf[hollows.Killed](events))
			assert.False(t, g.HasDeadlines())
			g.restore(g.saved())
		})
	}
}

func TestAChallengeNeedsConsentAndIsCheckedAgain(t *testing.T) {
	g := newArena(t)
	g.refuses(ann, "challenge 1", hollows.ErrNotHere)
	g.refuses(ann, "challenge 9", hollows.ErrNotHere)
	g.refuses(ann, `challenge {"targetAgentId":2,"wager":-1}`, hollows.ErrBadRequest)
	g.refuses(ann, `challenge {"targetAgentId":2,"wager":101}`, hollows.ErrNoGold)
	g.do(ann, `challenge {"targetAgentId":2,"wager":100}`)
	g.refuses(ann, "challenge 3", hollows.ErrFull)
	assert.Len(t, g.see(ann).Challenges, 1)
	assert.Equal(t, g.see(ann).Challenges, g.see(bob).Challenges)
	assert.False(t, g.see(bob).Combat.Active)

	g.refuses(bob, "accept_challenge", hollows.ErrBadRequest)
	g.refuses(ann, "accept_challenge 1", hollows.ErrWhichChallenge)
	g.refuses(cat, "accept_challenge 1", hollows.ErrWhichChallenge)
	g.do(ann, "move cave")
	g.refuses(bob, "accept_challenge 1", hollows.ErrNotHere)
	g.do(bob, "move cave")
	assert.Equal(t, "Cave allows no duels. Zones that do: camp.", g.refuses(bob, "accept_challenge 1", hollows.ErrNotHere).Message)
	g.refuses(bob, "challenge 1", hollows.ErrNotHere)
	g.do(bob, "move camp")
	g.do(ann, "move camp", "buy potion")
	g.refuses(bob, "accept_challenge 1", hollows.ErrNoGold)

	g.do(ann, "cancel_challenge", "challenge 2")
	g.refuses(bob, "accept_challenge 1", hollows.ErrWhichChallenge)
	g.do(cat, "challenge 2")
	g.refuses(dan, "challenge 2", hollows.ErrFull)
	g.do(bob, "decline_challenge 3")
	g.SetClock(g.Now().Add(time.Hour))
	assert.Empty(t, g.wait(5*time.Minute-time.Millisecond))
	assert.Equal(t, hollows.ChallengeExpired, eventOf[hollows.ChallengeClosed](t, g.wait(time.Millisecond)).Outcome)

	g.do(ann, "challenge 2")
	g.fight(bob, "attack ogre")
	assert.Empty(t, g.see(ann).Challenges)
}

func TestAMisspeltWagerIsRefused(t *testing.T) {
	var action hollows.Action
	require.ErrorContains(t, action.UnmarshalJSON([]byte(`{"action":"challenge","params":{"targetAgentId":2,"wagerAmount":5}}`)), "wagerAmount")
	require.ErrorContains(t, action.UnmarshalJSON([]byte(`{"action":"challenge","params":{"toTheDeath":"no"}}`)), "toTheDeath must be true or false")
}

func TestAWagerCannotBeSpentTwice(t *testing.T) {
	g := newArena(t)
	g.do(ann, `trade {"targetAgentId":4,"offerGold":100}`, `challenge {"targetAgentId":3,"wager":100}`)
	g.do(bob, `challenge {"targetAgentId":1,"wager":100}`)
	g.do(ann, "accept_challenge 2")
	g.refuses(cat, "accept_challenge 1", hollows.ErrNotAllowed)
	g.refuses(dan, "accept_trade 1", hollows.ErrNotAllowed)
	g.refuses(ann, "buy potion", hollows.ErrInCombat)
	_, err := g.tryOps(hollows.Op{Op: hollows.OpTake, Agent: ann, Gold: 1})
	require.ErrorIs(t, err, hollows.ErrNoGold)
	g.play(ann, runAway)
	g.play(bob, swing)
	g.refuses(cat, "accept_challenge 1", hollows.ErrNoGold)
	g.refuses(dan, "accept_trade 1", hollows.ErrNotHeld)
}

func TestADuellistKeepsRoomForItsWinnings(t *testing.T) {
	g := newArena(t)
	g.duel(false)
	_, err := g.tryOps(hollows.Op{Op: hollows.OpGrant, Agent: ann, Gold: hollows.MaxGold - 129})
	require.ErrorIs(t, err, hollows.ErrFull)
	_, err = g.tryOps(hollows.Op{Op: hollows.OpGrant, Agent: ann, Gold: hollows.MaxGold - 130})
	require.NoError(t, err)
	g.play(ann, swing)
	g.play(bob, runAway)
	assert.Equal(t, hollows.MaxGold, g.agent(ann).Gold)
	g.do(ann, `challenge {"targetAgentId":2,"wager":1}`)
	g.refuses(bob, "accept_challenge 2", hollows.ErrFull)
}

func TestNothingShowsAMoveBeforeItsRoundIsPlayed(t *testing.T) {
	g := newArena(t)
	g.stock(ann, bag{"potion": 1})
	g.duel(false)
	visible := func(g *game) string {
		legal, err := g.LegalActions(bob)
		require.NoError(t, err)
		search := &game{World: g.CloneWithSeed(7), tb: t}
		return jsonText(t, []any{g.everyone()[1:], legal, g.Survey(), search.saved()})
	}
	want := visible(g)
	moves, err := g.LegalActions(ann)
	require.NoError(t, err)
	require.Greater(t, len(moves), 12)
	for _, move := range moves {
		result := g.must(ann, move) // each replaces the one before
		assert.True(t, result.Waiting())
		assert.Empty(t, result.Events)
		assert.True(t, g.see(ann).Combat.Duel.Moved)
		require.Equal(t, want, visible(g))
	}
}

func TestADuellistPlaysOnlyItsOwnSide(t *testing.T) {
	g := newArena(t)
	g.stock(ann, bag{"potion": 1})
	g.duel(false)
	g.refusesAction(ann, g.move(bob, runAway), hollows.ErrUnknownFight)
	g.refusesAction(cat, g.move(bob, runAway), hollows.ErrUnknownFight)
	g.refusesAction(bob, g.move(bob, consume("potion")), hollows.ErrIllegalMove)
	late := g.move(ann, swing)
	late.Round = 1

	waiting := g.play(ann, swing, swing, consume("potion"))
	assert.Equal(t, 1, g.see(bob).Combat.Round)
	second := g.play(bob, swing)
	first, ok := waiting.Resolve(second.Events)
	require.True(t, ok)
	assert.False(t, first.Waiting())
	assert.Equal(t, 10, first.Report().Data.Resolution.PlayerDamageTaken)
	assert.Equal(t, 10, second.Report().Data.Resolution.PlayerDamageDealt)
	assert.Contains(t, second.Report().Message, "Ann uses Potion.")
	assert.Empty(t, g.bag(ann))
	g.refusesAction(ann, late, hollows.ErrStaleRound)
}

func TestAWaitingMoveIsResolvedByItsOwnRoundOnly(t *testing.T) {
	g := newArena(t)
	g.duel(false)
	waiting := g.play(ann, swing)
	_, ok := waiting.Resolve(g.do(cat, "attack rat").Events)
	assert.False(t, ok)
	events := g.wait(time.Minute) // Bob misses this round, and forfeits in the next
	result, ok := waiting.Resolve(events)
	require.True(t, ok)
	assert.Equal(t, 1, result.Report().Data.Resolution.Round)
	assert.Empty(t, result.Report().Data.Status)
	assert.Equal(t, ann, eventOf[hollows.DuelEnded](t, events).Winner)
}

func TestADuelSurvivesARestartAndNewContent(t *testing.T) {
	g := newArena(t)
	g.duel(false)
	g.play(ann, swing)
	_, err := g.Amend(strings.NewReader(`{"zones": [{"id": "camp", "pvp": false}], "combat": {"damage": {"min": 50}}}`))
	require.NoError(t, err)
	g.restore(g.saved())
	assert.Empty(t, g.Resume(g.Now().Add(time.Hour)))
	assert.Equal(t, g.Now().Add(15*time.Second).UnixMilli(), g.see(bob).Combat.DeadlineAt)
	assert.Equal(t, 10, g.play(bob, swing).Report().Data.Resolution.PlayerDamageTaken)
	g.play(ann, runAway)
	assert.Equal(t, 30, g.play(bob, swing).Report().Data.Rewards.Gold)
}

func TestTheHostCanCallOffADuel(t *testing.T) {
	for _, kind := range []hollows.OpKind{hollows.OpEndFight, hollows.OpKick, hollows.OpBan, hollows.OpErase} {
		t.Run(string(kind), func(t *testing.T) {
			g := newArena(t)
			g.duel(true)
			waiting := g.play(bob, swing)
			// The second operation works only if the first ends Bob's fight and returns his wager.
			result, err := g.tryOps(hollows.Op{Op: kind, Agent: ann}, hollows.Op{Op: hollows.OpTake, Agent: bob, Gold: 99}, hollows.Op{Op: hollows.OpHeal, Agent: bob})
			require.NoError(t, err)
			assert.Equal(t, 1, g.agent(bob).Gold)
			resolved, _ := waiting.Resolve(result.Events)
			assert.Equal(t, "The host called off your duel, and the wagers were returned.", resolved.Report().Message)
			assert.False(t, g.HasDeadlines())
			if kind == hollows.OpErase {
				assert.NotContains(t, g.saved(), "Ann")
			} else {
				assert.Equal(t, 100, g.agent(ann).Gold)
			}
			g.restore(g.saved())
		})
	}
}

func TestADamagedDuelIsNotRestored(t *testing.T) {
	g := newArena(t)
	g.duel(false)
	g.play(ann, swing)
	for old, damaged := range map[string]string{
		`"opponent":2`: `"opponent":3`, `"side":1`: `"side":2`, `"side":0`: `"side":1`, `"wager":30`: `"wager":31`,
		`"type":"basic_attack"}}}`: `"type":"ability"}}}`,
	} {
		require.Contains(t, g.saved(), old)
		_, err := hollows.Restore(g.cfg, strings.NewReader(strings.Replace(g.saved(), old, damaged, 1)))
		require.ErrorIs(t, err, hollows.ErrBadSave, damaged)
	}
}

func TestDuellistsShareTheLongerTimeLimit(t *testing.T) {
	g := newArena(t)
	g.duel(false)
	for own, want := range map[time.Duration]time.Duration{time.Second: 15 * time.Second, time.Minute: time.Minute, -1: 15 * time.Second} {
		require.NoError(t, g.SetRoundTimeout(bob, own))
		for _, id := range []hollows.AgentID{ann, bob} {
			assert.Equal(t, g.Now().Add(want).UnixMilli(), g.see(id).Combat.DeadlineAt)
		}
	}
}

func TestTheEndOfADuelIsToldOnce(t *testing.T) {
	for toTheDeath, want := range map[bool][2]string{
		false: {"Bob has fallen! You won the duel by knockout, and gained 30 gold.", "your wager of 30 gold. You are left with 1 HP."},
		true:  {"gained 30 gold. It was to the death, and your opponent is dead.", "It was to the death, and you are dead."},
	} {
		g := newArena(t)
		g.set(bob, `{"hp":10}`)
		g.duel(toTheDeath)
		repeat := hollows.Action{Name: hollows.ActionCombat, CombatID: g.see(ann).Combat.CombatID, Move: combat.Move{Stance: combat.Balanced, Action: swing}}
		waiting, played := g.play(ann, swing), g.play(bob, swing)
		won, _ := waiting.Resolve(played.Events)
		assert.Contains(t, won.Report().Message, want[0])
		assert.Contains(t, played.Report().Message, want[1])

		g.restore(g.saved())
		_, err := g.Act(ann, repeat)
		assert.ErrorContains(t, err, "You won the duel", "the answer may have been lost")
		assert.True(t, g.see(ann).Recap.Answered)
		assert.NotContains(t, g.refuses(ann, "challenge 1", hollows.ErrNotHere).Message, "You won")
		next := g.do(ann, "rest").Report()
		assert.NotContains(t, next.Message, "duel")
		assert.Nil(t, next.Data.Recap)
	}
}

func TestADuelThatEndsWithoutAMoveIsToldInTheNextAnswer(t *testing.T) {
	g := newArena(t)
	g.do(ann, "challenge 2")
	g.do(bob, "accept_challenge 1")
	g.play(ann, swing)
	g.operate(`{"op":"end_fight","agent":1}`)
	assert.NotContains(t, g.do(ann, "move cave").Report().Message, "duel")
	assert.Contains(t, g.do(bob, "move cave").Report().Message, "The host called off your duel. ")
}
