package hollowsws_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func TestClientKeepAliveOutlastsTheIdleTimeout(t *testing.T) {
	for keepAlive, dials := range map[time.Duration]int{0: 1, -1: 2} {
		withClientFixture(t, realm.Config{}, func(s *clientFixture) {
			s.dial(s.enrol("Ada"), hollowsws.ClientConfig{KeepAlive: keepAlive})
			time.Sleep(45 * time.Minute)
			assert.Len(s, s.dialTimes(), dials, "with KeepAlive %v", keepAlive)
		})
	}
}

func TestClientActsOnceItHasReconnected(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.dial(s.enrol("Ada"), hollowsws.ClientConfig{MaxReconnects: -1})
		s.down.Store(true)
		s.cut()
		time.AfterFunc(time.Hour, func() { s.down.Store(false) })

		reply, err := client.Act(s.Context(), stageAttack)
		require.NoError(s, err)
		assert.True(s, reply.Observation.Combat.Active)
		assert.Equal(s, "Ada", (<-client.Observations()).Agent.Name)
	})
}

func TestClientBacksOffAndGivesUp(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		cfg := hollowsws.ClientConfig{MaxReconnects: 5, MinBackoff: time.Second, MaxBackoff: 4 * time.Second}
		client := s.dial(s.enrol("Ada"), cfg)
		s.down.Store(true)
		s.cut()
		last := time.Now()

		_, err := client.Observe(s.Context())
		assert.ErrorIs(s, err, hollowsws.ErrClientClosed)
		assert.ErrorIs(s, err, errNetworkDown)

		dials := s.dialTimes()
		require.Len(s, dials, 5)
		for i, seconds := range []int{1, 2, 4, 4, 4} {
			backoff := time.Duration(seconds) * time.Second
			assert.WithinRange(s, dials[i], last.Add(backoff/2), last.Add(backoff))
			last = dials[i]
		}
	})
}

func TestClientDoesNotRetryABadKey(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.join("Ada")
		s.newRealm(realm.Config{})
		s.cut()
		_, err := client.Act(s.Context(), stageAttack)
		assert.ErrorIs(s, err, realm.ErrUnknownKey)
		assert.NotErrorIs(s, err, hollowsws.ErrNoReply)
		assert.Len(s, s.dialTimes(), 1)
	})
}

func TestClientNeverResendsAnUnansweredAction(t *testing.T) {
	for name, loseConn := range map[string]func(*clientFixture){
		"cut":    (*clientFixture).cut,
		"silent": func(*clientFixture) {},
	} {
		t.Run(name, func(t *testing.T) {
			var received atomic.Int64
			count := func(context.Context, hollows.AgentID, hollows.Action) error { received.Add(1); return nil }
			withClientFixture(t, realm.Config{Veto: count, RoundTimeout: -1}, func(s *clientFixture) {
				client := s.join("Ada")
				s.dropReads.Store(true)
				time.AfterFunc(time.Second, func() { loseConn(s) })

				_, err := client.Act(s.Context(), stageAttack)
				require.ErrorIs(s, err, hollowsws.ErrNoReply)

				s.dropReads.Store(false)
				obs, err := client.Observe(s.Context())
				require.NoError(s, err)
				assert.True(s, obs.Combat.Active, "the attack did happen")
				assert.EqualValues(s, 1, received.Load())
			})
		})
	}
}

func TestClientObservesAgainOnANewConnection(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.join("Ada")
		s.dropReads.Store(true)
		time.AfterFunc(time.Second, func() { s.dropReads.Store(false) })
		obs, err := client.Observe(s.Context())
		require.NoError(s, err)
		assert.Equal(s, "Ada", obs.Agent.Name)
		assert.Len(s, s.dialTimes(), 2)
	})
}

func TestClientDiscardsAReplyThatComesAfterItsCallerLeft(t *testing.T) {
	slow := func(context.Context, hollows.AgentID, hollows.Action) error { time.Sleep(5 * time.Second); return nil }
	withClientFixture(t, realm.Config{Veto: slow}, func(s *clientFixture) {
		client := s.join("Ada")
		ctx, cancel := context.WithTimeout(s.Context(), time.Second)
		defer cancel()
		_, err := client.Act(ctx, stageAttack)
		assert.ErrorIs(s, err, hollowsws.ErrNoReply)
		assert.ErrorIs(s, err, context.DeadlineExceeded)

		_, err = client.Act(s.Context(), stageBuy)
		assert.ErrorIs(s, err, hollows.ErrInCombat)
		assert.Len(s, s.dialTimes(), 1, "the connection survives")
	})
}

func TestClientCloseEndsWaitingCallsAndChannels(t *testing.T) {
	withClientFixture(t, realm.Config{}, func(s *clientFixture) {
		client := s.join("Ada")
		s.killRat(client)
		require.NoError(s, client.Err())
		time.AfterFunc(time.Second, func() { client.Close() })

		_, err := client.Act(s.Context(), stageAttack)
		assert.ErrorIs(s, err, hollowsws.ErrClientClosed)
		assert.NotErrorIs(s, err, hollowsws.ErrNoReply)
		assert.ErrorIs(s, client.Err(), hollowsws.ErrClientClosed)
		_, chatOpen := <-client.Chat()
		_, observationsOpen := <-client.Observations()
		assert.False(s, chatOpen || observationsOpen)
	})
}
