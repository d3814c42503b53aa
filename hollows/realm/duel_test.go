package realm_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

func duelConfig() realm.Config {
	content := testContent()
	content.Zones[0].PvP = true
	return realm.Config{Content: content, Cooldown: off, Seed: 1}
}

// startDuel has two new agents, with 100 gold each, start a duel for 40.
func (g *game) startDuel() (ada, bob hollows.AgentID) {
	ada, bob = g.enrolRich("Ada"), g.enrolRich("Bob")
	g.do(ada, hollows.Action{Name: hollows.ActionChallenge, Params: hollows.Params{TargetAgentID: bob, Wager: 40}})
	g.do(bob, hollows.Action{Name: hollows.ActionAcceptChallenge, Target: "1"})
	return ada, bob
}

func (g *game) duelMove(id hollows.AgentID) hollows.Action {
	return strike(g.observe(id).Combat.CombatID)
}

func (g *game) submitMove(id hollows.AgentID) *realm.PendingMove {
	reply, err := g.Submit(g.ctx, id, g.duelMove(id))
	require.NoError(g.tb, err)
	require.NotNil(g.tb, reply.Pending)
	return reply.Pending
}

func TestAMoveInADuelIsAnsweredWhenItsRoundIsResolved(t *testing.T) {
	play(t, duelConfig(), func(t *testing.T, g *game) {
		ada, bob := g.startDuel()
		events, notices, replies := g.Subscribe(g.ctx), g.watch(bob), make(chan realm.Reply, 1)
		go func() {
			reply, err := g.Act(g.ctx, ada, g.duelMove(ada))
			assert.NoError(t, err)
			replies <- reply
		}()
		pass(time.Second)
		assert.Empty(t, replies)
		assert.Empty(t, events)
		assert.Empty(t, notices)
		g.enrolRich("Cat") // play goes on for others

		second, err := g.Act(g.ctx, bob, g.duelMove(bob))
		require.NoError(t, err)
		first := <-replies
		assert.Equal(t, 2, first.Observation.Combat.Round)
		assert.Equal(t, second.Result.Report().Data.Resolution.PlayerDamageTaken, first.Result.Report().Data.Resolution.PlayerDamageDealt)

		for _, status := range []string{"", "victory"} {
			began := time.Now()
			reply, err := g.Act(g.ctx, ada, g.duelMove(ada))
			require.NoError(t, err)
			assert.Equal(t, roundTimeout, time.Since(began))
			assert.Equal(t, status, reply.Result.Report().Data.Status)
		}
		assert.Equal(t, []int{140, 60}, []int{g.observe(ada).Agent.Gold, g.observe(bob).Agent.Gold})
	})
}

func TestAMoveStandsWhenItsCallerGivesUp(t *testing.T) {
	play(t, duelConfig(), func(t *testing.T, g *game) {
		ada, bob := g.startDuel()
		ctx, stop := context.WithTimeout(g.ctx, time.Second)
		defer stop()
		_, err := g.Act(ctx, ada, g.duelMove(ada))
		require.ErrorIs(t, err, realm.ErrResultUnknown)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		first := g.submitMove(ada)
		assert.Same(t, first, g.submitMove(ada), "repeats must not use more memory")
		assert.Equal(t, 2, g.do(bob, g.duelMove(bob)).Combat.Round)
	})
}

func TestKickingADuellistAnswersTheOther(t *testing.T) {
	play(t, duelConfig(), func(t *testing.T, g *game) {
		ada, bob := g.startDuel()
		move := g.submitMove(ada)
		_, err := g.Operate(g.ctx, hollows.Batch{ID: "1", By: "host", Reason: "test", Ops: []hollows.Op{{Op: hollows.OpKick, Agent: bob}}})
		require.NoError(t, err)
		reply, err := move.Wait(g.ctx)
		require.NoError(t, err)
		assert.Equal(t, "fled", reply.Result.Report().Data.Status)
		assert.Equal(t, 100, reply.Observation.Agent.Gold)
	})
}

func TestADuelSurvivesAStoreFailureAndARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		store := &faultyStore{Store: db.Store("test")}
		open := func() (*game, func()) {
			r, err := realm.Open(t.Context(), store, duelConfig())
			require.NoError(t, err)
			ctx, stop := context.WithCancel(t.Context())
			done := make(chan error)
			go func() { done <- r.Run(ctx) }()
			return &game{r, t, t.Context()}, func() { stop(); require.NoError(t, <-done) }
		}
		g, stop := open()
		ada, bob := g.startDuel()
		move, answer := g.submitMove(ada), g.duelMove(bob)
		store.set(failBefore)
		require.ErrorIs(t, g.try(bob, answer), realm.ErrResultUnknown)
		pass(time.Minute)
		select {
		case <-move.Done():
			t.Fatal("a round that was never committed was told")
		default:
		}
		store.set(nil)
		pass(5 * time.Second)
		g.do(bob, answer)
		reply, err := move.Wait(g.ctx)
		require.NoError(t, err)
		assert.Equal(t, 1, reply.Result.Report().Data.Resolution.Round)

		move = g.submitMove(ada)
		stop()
		_, err = move.Wait(g.ctx)
		require.ErrorIs(t, err, realm.ErrStopped)
		require.NoError(t, store.Close())
		store.reconnect(db.Store("test"))
		pass(time.Hour)
		g, stop = open()
		defer stop()
		assert.True(t, g.observe(ada).Combat.Duel.Moved)
		assert.Equal(t, 3, g.do(bob, answer).Combat.Round)
	})
}
