package hollows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestNoDuelStartsForAnAgentThatTheHostHasSentAway(t *testing.T) {
	for _, kind := range []hollows.OpKind{hollows.OpKick, hollows.OpBan, hollows.OpErase} {
		t.Run(string(kind), func(t *testing.T) {
			g := newArena(t)
			g.do(ann, `challenge {"targetAgentId":2,"toTheDeath":true}`)
			_, err := g.tryOps(hollows.Op{Op: kind, Agent: ann})
			require.NoError(t, err)
			g.refuses(bob, "accept_challenge 1", hollows.ErrWhichChallenge)
		})
	}
}

func TestTakingGoldDuringADuelLeavesTheWagersWhole(t *testing.T) {
	g := newArena(t)
	g.duel(false)
	_, err := g.tryOps(hollows.Op{Op: hollows.OpTake, Agent: bob, Gold: 71})
	require.ErrorIs(t, err, hollows.ErrNoGold)
	_, err = g.tryOps(hollows.Op{Op: hollows.OpTake, Agent: ann, Gold: 70}, hollows.Op{Op: hollows.OpTake, Agent: bob, Gold: 70})
	require.NoError(t, err)
	g.restore(g.saved())
	g.play(ann, swing)
	g.play(bob, runAway)
	assert.Equal(t, []int{60, 0}, []int{g.agent(ann).Gold, g.agent(bob).Gold})
}

func TestABatchThatCallsOffBothSidesReturnsEachWagerOnce(t *testing.T) {
	g := newArena(t)
	g.duel(false)
	ops := []hollows.Op{{Op: hollows.OpKick, Agent: ann}, {Op: hollows.OpEndFight, Agent: bob}, {Op: hollows.OpTake, Agent: bob, Gold: 101}}
	before := g.saved()
	_, err := g.tryOps(ops...)
	require.ErrorIs(t, err, hollows.ErrNoGold)
	require.Equal(t, before, g.saved())
	_, err = g.tryOps(ops[:2]...)
	require.NoError(t, err)
	assert.Equal(t, []int{100, 100}, []int{g.agent(ann).Gold, g.agent(bob).Gold})
}

func TestErasingADuellistLeavesNoNameThatItHadInTheWorld(t *testing.T) {
	g := newArena(t)
	g.duel(false)
	g.wait(15 * time.Second) // a missed round goes into both recaps
	_, err := g.tryOps(hollows.Op{Op: hollows.OpRename, Agent: ann, Name: "Annika"})
	require.NoError(t, err)
	assert.Equal(t, "Annika", g.see(bob).Combat.Enemy.Name)
	result, err := g.tryOps(hollows.Op{Op: hollows.OpErase, Agent: ann})
	require.NoError(t, err)
	assert.NotContains(t, g.saved()+jsonText(t, result.Events), "Ann")
}
