package realm_test

import (
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/realm/storetest"
)

// duelToTheDeath has two new agents, with 100 gold each, start a duel for 40 that
// Adalind is strong enough to win.
func (g *game) duelToTheDeath() (ada, bob hollows.AgentID) {
	ada, bob = g.enrolRich("Adalind"), g.enrolRich("Bob")
	g.operate("levels", hollows.Op{Op: hollows.OpGrant, Agent: ada, XP: 100_000})
	g.do(ada, hollows.Action{Name: hollows.ActionChallenge, Params: hollows.Params{TargetAgentID: bob, Wager: 40, ToTheDeath: true}})
	g.do(bob, hollows.Action{Name: hollows.ActionAcceptChallenge, Target: "1"})
	return ada, bob
}

func (g *game) finishDuel(first, second hollows.AgentID) (rounds int) {
	for ; g.observe(first).Combat.Active; rounds++ {
		g.submitMove(first)
		g.do(second, g.duelMove(second))
	}
	return rounds
}

func TestADuelIsRetoldAndItsWagersAddUpAcrossRestarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		run := func(use func(*game)) {
			store := db.Store("main")
			r, err := realm.Open(t.Context(), store, duelConfig())
			require.NoError(t, err)
			use(&game{r, t, t.Context()})
			storetest.AssertBalances(t, r)
			require.NoError(t, r.Close())
			require.NoError(t, store.Close())
		}
		var ada, bob hollows.AgentID
		var rounds int
		run(func(g *game) { ada, bob = g.duelToTheDeath() })
		run(func(g *game) { rounds = g.finishDuel(ada, bob) })
		run(func(g *game) {
			assert.Subset(t, g.historyLines(realm.Query{Agent: ada, Kinds: changes}), []string{"Adalind: -40 gold (wager 1)", "Adalind: +80 gold (wager 1)"})
			deaths, err := g.Deaths(g.ctx, ada)
			require.NoError(t, err)
			assert.Empty(t, deaths, "the winner did not die")

			deaths, err = g.Deaths(g.ctx, bob)
			require.NoError(t, err)
			require.Len(t, deaths, 1)
			lines, err := deaths[0].Retell()
			require.NoError(t, err)
			require.Len(t, lines, rounds)
			assert.Regexp(t, `Bob \(.* has 0 HP; Adalind \(`, lines[rounds-1])
		})
	})
}

func TestWagersAddUpWhenHistoryIsPrunedDuringADuel(t *testing.T) {
	config := duelConfig()
	config.Retention.Events = 8
	play(t, config, func(t *testing.T, g *game) {
		ada, bob := g.duelToTheDeath()
		watcher := g.enrol("Cat")
		for range 30 {
			g.do(watcher, say("Go on!"))
		}
		require.NotContains(t, g.historyJSON(), `"cause":"wager"`)
		g.finishDuel(ada, bob)
		storetest.AssertBalances(t, g.Realm)
	})
}

func TestErasingADuellistReachesItsOpponentsHistory(t *testing.T) {
	play(t, duelConfig(), func(t *testing.T, g *game) {
		ada, bob := g.duelToTheDeath()
		g.finishDuel(ada, bob)
		g.operate("erase", hollows.Op{Op: hollows.OpErase, Agent: ada})
		assert.NotContains(t, g.historyJSON(), "Adalind")

		deaths, err := g.Deaths(g.ctx, bob)
		require.NoError(t, err)
		require.Len(t, deaths, 1)
		assert.Equal(t, hollows.ErasedName(ada), deaths[0].EnemyName())
		storetest.AssertBalances(t, g.Realm)
	})
}
