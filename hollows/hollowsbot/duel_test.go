package hollowsbot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
)

const purse = 40

// rivals returns two new agents with a purse each, in a zone that allows duels.
func rivals(t *testing.T, seed uint64, first, second hollowsbot.Duels) (ada, bob *life) {
	t.Helper()
	content := hollows.DefaultContent()
	content.Zones[0].PvP = true
	content.Rules.Start.HP = 100
	ada = newLife(t, content, seed, hollowsbot.Config{Duels: first})
	bob = enter(t, ada.world, "Bob", hollowsbot.Config{Duels: second})
	_, err := ada.world.Operate(hollows.Batch{ID: "purses", By: "host", Reason: "a test", Ops: []hollows.Op{
		{Op: hollows.OpGrant, Agent: ada.id, Gold: purse}, {Op: hollows.OpGrant, Agent: bob.id, Gold: purse},
	}})
	require.NoError(t, err)
	ada.observe()
	bob.observe()
	return ada, bob
}

func (l *life) challenge(other *life, wager int, toTheDeath bool) {
	l.act(hollows.Action{Name: hollows.ActionChallenge, Params: hollows.Params{TargetAgentID: other.id, Wager: wager, ToTheDeath: toTheDeath}})
	other.observe()
}

// takeTurns has each life make one decision.
func takeTurns(lives ...*life) {
	for _, l := range lives {
		l.observe()
		l.step()
	}
	for _, l := range lives {
		l.observe()
	}
}

func TestAcceptsOnlyTheStakesThatItIsAllowed(t *testing.T) {
	for name, test := range map[string]struct {
		duels             hollowsbot.Duels
		wager             int
		toTheDeath, wants bool
	}{
		"no stakes":            {wants: true},
		"gold by default":      {wager: 1},
		"its life by default":  {toTheDeath: true},
		"refusing all":         {duels: hollowsbot.Duels{Refuse: true, MaxWager: 10}},
		"gold up to the limit": {duels: hollowsbot.Duels{MaxWager: 10}, wager: 10, wants: true},
		"gold over the limit":  {duels: hollowsbot.Duels{MaxWager: 10}, wager: 11},
		"its life, for gold":   {duels: hollowsbot.Duels{MaxWager: 10}, wager: 10, toTheDeath: true},
		"its life, if allowed": {duels: hollowsbot.Duels{ToTheDeath: true}, toTheDeath: true, wants: true},
	} {
		t.Run(name, func(t *testing.T) {
			ada, bob := rivals(t, 1, hollowsbot.Duels{}, test.duels)
			ada.challenge(bob, test.wager, test.toTheDeath)
			bob.step()
			assert.Equal(t, test.wants, bob.obs.Combat.Duel != nil)
			assert.Empty(t, bob.obs.Challenges)
		})
	}
}

func TestStakesNothingWhenHurtOrOutmatched(t *testing.T) {
	for name, change := range map[string]func(*hollows.Observation){
		"hurt":       func(o *hollows.Observation) { o.Agent.HP /= 2 },
		"outmatched": func(o *hollows.Observation) { o.Zone.NearbyPlayers[0].Level += 4 },
		"poor":       func(o *hollows.Observation) { o.Agent.Gold = 9 },
	} {
		ada, bob := rivals(t, 1, hollowsbot.Duels{}, hollowsbot.Duels{MaxWager: 10})
		ada.challenge(bob, 10, false)
		change(&bob.obs)
		assert.Equal(t, hollows.ActionDeclineChallenge, bob.bot.Decide(bob.obs).Action.Name, name)
	}
}

func TestBotsThatChallengeEachOtherFightOneDuel(t *testing.T) {
	keen := hollowsbot.Duels{ChallengeEvery: 5, MaxWager: 10}
	ada, bob := rivals(t, 1, keen, keen)
	ada.step() // each decides before it has seen the other's challenge
	bob.step()
	for turns := 0; ada.obs.Combat.Duel == nil; turns++ {
		require.Less(t, turns, 3)
		takeTurns(ada, bob)
	}
	assert.Empty(t, ada.obs.Challenges)
	for ada.obs.Combat.Active {
		takeTurns(ada)
		if ada.obs.Combat.Active {
			takeTurns(bob)
			ada.observe()
		}
	}
	bob.observe()
	assert.ElementsMatch(t, []int{purse - 10, purse + 10}, []int{ada.obs.Agent.Gold, bob.obs.Agent.Gold})
}

func TestWaitsForAnAnswerAndThenWithdraws(t *testing.T) {
	ada, _ := rivals(t, 1, hollowsbot.Duels{ChallengeEvery: 1000}, hollowsbot.Duels{})
	require.True(t, ada.playUntil(func() bool { return ada.done[hollows.ActionCancelChallenge] > 0 }))
	assert.Equal(t, map[hollows.ActionName]int{hollows.ActionChallenge: 1, hollows.ActionCancelChallenge: 1}, ada.done)
	assert.Positive(t, ada.waits)
	require.True(t, ada.playUntil(ada.atLevel(3)))
	assert.Equal(t, 1, ada.done[hollows.ActionChallenge])
}

func TestEndlessChallengesDoNotHoldItUp(t *testing.T) {
	pest, bob := rivals(t, 1, hollowsbot.Duels{}, hollowsbot.Duels{})
	assert.True(t, bob.playUntil(func() bool {
		if len(bob.obs.Challenges) == 0 && bob.obs.Zone.PvP {
			pest.challenge(bob, 1, false)
		}
		return bob.obs.Agent.Level >= 3
	}))
	assert.Less(t, bob.done[hollows.ActionDeclineChallenge], bob.decisions/3)
}

// duelFixedStance has a bot accept a duel with an agent that only makes basic attacks.
func duelFixedStance(t *testing.T, seed uint64, stance combat.Stance, handicap int, toTheDeath bool) *life {
	t.Helper()
	other, bot := rivals(t, seed, hollowsbot.Duels{}, hollowsbot.Duels{MaxWager: 10, ToTheDeath: true})
	if rules := bot.world.Content().Rules; handicap > 0 {
		_, err := bot.world.Operate(hollows.Batch{ID: "levels", By: "host", Reason: "a test", Ops: []hollows.Op{
			{Op: hollows.OpGrant, Agent: other.id, XP: rules.XPForLevel(1 + handicap)},
		}})
		require.NoError(t, err)
	}
	other.challenge(bot, 10, toTheDeath)
	for bot.step(); bot.obs.Combat.Active; bot.observe() {
		bot.step()
		require.Positive(t, bot.bot.Decide(bot.obs).Wait, "it has moved, and must wait for the round")
		other.observe()
		other.act(hollows.Action{
			Name: hollows.ActionCombat, CombatID: other.obs.Combat.CombatID,
			Move: combat.Move{Stance: stance, Action: combat.Action{Type: combat.BasicAttack}},
		})
	}
	require.Equal(t, 1, bot.done[hollows.ActionAcceptChallenge])
	return bot
}

func TestBeatsAnEqualInAnyFixedStance(t *testing.T) {
	const duels = 10
	for _, stance := range (combat.Stances{}).All() {
		wins := 0
		for seed := range uint64(duels) {
			if bot := duelFixedStance(t, seed, stance, 0, false); bot.obs.Agent.Gold > purse {
				wins++
			}
		}
		t.Log(stance, wins)
		assert.Greater(t, wins, duels/2, stance)
	}
}

func TestFleesALostDuelOnlyIfItIsToTheDeath(t *testing.T) {
	for seed := range uint64(5) {
		bot := duelFixedStance(t, seed, combat.Aggressive, 3, true)
		assert.False(t, bot.obs.Agent.IsDead)
		assert.Positive(t, bot.moves[combat.Flee])
		bot = duelFixedStance(t, seed, combat.Aggressive, 3, false)
		assert.Zero(t, bot.moves[combat.Flee])
	}
}
