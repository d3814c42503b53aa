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

func TestRoundsTimeOutOnTimeWithNoOneCalling(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		pass(time.Hour) // Run is asleep until the season's end
		g.do(ada, attack("post"))
		began, events := time.Now(), g.Subscribe(g.ctx)

		assert.True(t, (<-events).(hollows.RoundPlayed).TimedOut)
		assert.Equal(t, roundTimeout, time.Since(began))

		pass(roundTimeout)
		assert.Len(t, only[hollows.Fled](unread(events)), 1)
	})
}

func TestEachFightKeepsItsOwnDeadline(t *testing.T) {
	play(t, realm.Config{RoundTimeout: 10 * time.Second}, func(t *testing.T, g *game) {
		ada, bo := g.enrol("Ada"), g.enrol("Bo")
		began := time.Now()
		fight := g.do(ada, attack("post")).Combat
		pass(3 * time.Second)
		g.do(bo, attack("post"))
		pass(4 * time.Second)
		g.do(ada, strike(fight.CombatID))

		events := g.Subscribe(g.ctx)
		assert.Equal(t, bo, (<-events).(hollows.RoundPlayed).Agent.ID)
		assert.Equal(t, 13*time.Second, time.Since(began))
		assert.Equal(t, ada, (<-events).(hollows.RoundPlayed).Agent.ID)
		assert.Equal(t, 17*time.Second, time.Since(began))
	})
}

func TestRoundTimeoutsCanBeLifted(t *testing.T) {
	play(t, realm.Config{RoundTimeout: off}, func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		before := g.do(ada, attack("post")).Combat
		pass(time.Hour)
		assert.Equal(t, before, g.observe(ada).Combat)
	})
}

func TestACallNeverSeesAnOverdueRoundEvenWithoutRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, err := realm.New(realm.Config{Content: testContent()})
		require.NoError(t, err)
		g := &game{r, t, t.Context()}
		ada := g.enrol("Ada")
		g.do(ada, attack("post"))
		pass(roundTimeout)
		assert.Equal(t, 2, g.observe(ada).Combat.Round)
	})
}

func TestASeasonEndsByItselfAndIsKept(t *testing.T) {
	content := testContent()
	content.Rules.SeasonSeconds = 3600
	play(t, realm.Config{Content: content}, func(t *testing.T, g *game) {
		g.enrol("Ada")
		ended := (<-g.Subscribe(g.ctx)).(hollows.SeasonEnded)

		kept, err := g.Leaderboard(g.ctx, 1)
		require.NoError(t, err)
		assert.Equal(t, ended.Leaderboard, kept)
		current, err := g.Leaderboard(g.ctx, 0)
		require.NoError(t, err)
		assert.Equal(t, 2, current.Season)
		_, err = g.Leaderboard(g.ctx, 3)
		assert.ErrorIs(t, err, realm.ErrUnknownSeason)
	})
}

func TestARealmRunsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, err := realm.New(realm.Config{})
		require.NoError(t, err)
		g := &game{r, t, t.Context()}
		ada := g.enrol("Ada")
		events, notices := g.Subscribe(g.ctx), g.watch(ada)

		ctx, stop := context.WithCancel(g.ctx)
		done := make(chan error)
		go func() { done <- r.Run(ctx) }()
		synctest.Wait()
		assert.ErrorContains(t, r.Run(ctx), "already running")
		g.do(ada, goDown)
		unread(events)

		stop()
		assert.NoError(t, <-done)
		assertClosed(t, events)
		assertClosed(t, notices)
		assertClosed(t, g.Subscribe(g.ctx))
		assert.ErrorIs(t, r.Run(g.ctx), realm.ErrStopped)
		for name, err := range everyCall(g.ctx, r, ada) {
			assert.ErrorIs(t, err, realm.ErrStopped, name)
		}
		assert.Equal(t, realm.Stats{Agents: 1, Actions: 1}, r.Stats())
	})
}

// Each bubble's clock starts at the same time, so the second is a day behind the first.
func TestTimeGoesOnAfterACommitUnderAFastClock(t *testing.T) {
	db := memstore.New()
	var ada hollows.AgentID
	synctest.Test(t, func(t *testing.T) {
		pass(24 * time.Hour)
		s := serve(t, db)
		ada = s.enrol("Ada")
		s.do(ada, hollows.Action{Name: hollows.ActionRest})
		s.do(ada, attack("post"))
	})
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, db)
		assert.Equal(t, time.Now().Add(roundTimeout).UnixMilli(), s.observe(ada).Combat.DeadlineAt)
		pass(roundTimeout)
		assert.EqualValues(t, 1, s.Stats().RoundTimeouts)
		require.NoError(t, s.stop())
		assert.Equal(t, (5*time.Minute - roundTimeout).Milliseconds(), serve(t, db).observe(ada).Cooldowns.RestMs)
	})
}

func TestAManualClockMovesOnlyByAdvance(t *testing.T) {
	play(t, realm.Config{ManualClock: true}, func(t *testing.T, g *game) {
		ada := g.enrol("Ada")
		g.do(ada, attack("post"))
		pass(time.Hour)
		assert.ErrorIs(t, g.try(ada, goDown), hollows.ErrTooEarly)
		require.NoError(t, g.Advance(g.ctx, roundTimeout-time.Millisecond))
		assert.Zero(t, g.Stats().RoundTimeouts)
		require.NoError(t, g.Advance(g.ctx, time.Millisecond))
		assert.EqualValues(t, 1, g.Stats().RoundTimeouts)
		assert.Error(t, g.Advance(g.ctx, -1))
	})
}

func TestAManualClockCountsNoDowntime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, config := memstore.New(), storedConfig()
		config.ManualClock = true
		s, err := tryServe(t, &faultyStore{Store: db.Store("main")}, config)
		require.NoError(t, err)
		ada := s.enrol("Ada")
		before := s.do(ada, hollows.Action{Name: hollows.ActionRest}).Cooldowns
		require.NoError(t, s.stop())
		pass(time.Minute)
		s, err = tryServe(t, &faultyStore{Store: db.Store("main")}, config)
		require.NoError(t, err)
		assert.Equal(t, before, s.observe(ada).Cooldowns)
	})
}

func TestTheWallClockRunsOnAfterAdvance(t *testing.T) {
	play(t, realm.Config{}, func(t *testing.T, g *game) {
		g.do(g.enrol("Ada"), attack("post"))
		require.NoError(t, g.Advance(g.ctx, 10*time.Second))
		began := time.Now()
		assert.True(t, (<-g.Subscribe(g.ctx)).(hollows.RoundPlayed).TimedOut)
		assert.Equal(t, roundTimeout-10*time.Second, time.Since(began))
	})
}
