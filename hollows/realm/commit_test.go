package realm_test

import (
	"context"
	"fmt"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// stored runs test against a realm with a store, on synctest's clock.
func stored(t *testing.T, test func(*testing.T, *server, *memstore.Database)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		test(t, serve(t, db), db)
	})
}

func (s *server) beginAct(id hollows.AgentID, action hollows.Action) <-chan error {
	return begin(func() error { return s.try(id, action) })
}

func TestNothingLeavesBeforeItsCommit(t *testing.T) {
	stored(t, func(t *testing.T, s *server, _ *memstore.Database) {
		ada, bo := s.enrolRich("Ada"), s.enrol("Bo")
		events, notices := s.Subscribe(s.ctx), s.watch(bo)
		release := make(chan struct{})
		s.faultyStore.set(until(release, nil))

		waiting := []<-chan error{
			s.beginAct(ada, gift(bo)),
			s.beginAct(ada, say("for you")),
			begin(func() error { _, err := s.Observe(s.ctx, bo); return err }),
			begin(func() error { return s.Save(io.Discard) }),
			begin(func() error { _, err := s.Leaderboard(s.ctx, 0); return err }),
			begin(func() error { _, err := s.Guilds(s.ctx); return err }),
			begin(func() error { _, err := s.Enrol(s.ctx, realm.Enrolment{Name: "Cy"}); return err }),
			begin(func() error { _, err := s.ReplaceKey(s.ctx, "Ada", ""); return err }),
		}
		refusal := s.beginAct(ada, gift(bo))
		for i, result := range waiting {
			assert.Empty(t, result, "call %d", i)
		}
		assert.Empty(t, refusal, "it would tell of the first offer")
		assert.Empty(t, events)
		assert.Empty(t, notices)

		close(release)
		for _, result := range waiting {
			assert.NoError(t, <-result)
		}
		assert.ErrorIs(t, <-refusal, hollows.ErrFull)
		assert.Len(t, unread(events), 4)
		assert.Len(t, unread(notices), 2)
	})
}

func TestStepsShareACommitAndReadsNeedNone(t *testing.T) {
	stored(t, func(t *testing.T, s *server, _ *memstore.Database) {
		var ids []hollows.AgentID
		for i := range 50 {
			ids = append(ids, s.enrol(fmt.Sprint("Agent ", i)))
		}
		before, release := s.Stats().Commits, make(chan struct{})
		s.faultyStore.set(until(release, nil))
		for _, id := range ids {
			s.beginAct(id, goDown)
		}
		close(release)
		for _, id := range ids {
			assert.Equal(t, "tomb_halls", s.observe(id).Agent.Zone)
		}
		assert.Equal(t, before+2, s.Stats().Commits, "one for the first step, and one for all that came during it")
	})
}

func TestAFailedCommit(t *testing.T) {
	for name, tt := range map[string]struct {
		fault fault
		zone  string
		moves int
	}{
		"that did nothing": {failBefore, "the_gate", 0},
		"that took effect": {failAfter, "tomb_halls", 1},
	} {
		t.Run(name, func(t *testing.T) {
			stored(t, func(t *testing.T, s *server, _ *memstore.Database) {
				ada, bo := s.enrol("Ada"), s.enrol("Bo")
				events, notices, release := s.Subscribe(s.ctx), s.watch(ada), make(chan struct{})
				s.faultyStore.once(until(release, tt.fault))
				inIt, afterIt := s.beginAct(ada, goDown), s.beginAct(bo, goDown)
				look := begin(func() error { _, err := s.Observe(s.ctx, ada); return err })
				watch := begin(func() error { _, err := s.Watch(s.ctx, bo); return err })
				close(release)

				assert.ErrorIs(t, <-inIt, realm.ErrResultUnknown)
				assert.ErrorIs(t, <-afterIt, realm.ErrUnavailable, "it was never sent to the store")
				assert.ErrorIs(t, <-look, realm.ErrUnavailable)
				assert.ErrorIs(t, <-watch, realm.ErrUnavailable)
				pass(time.Second)
				assert.Equal(t, tt.zone, s.observe(ada).Agent.Zone)
				assert.Equal(t, "the_gate", s.observe(bo).Agent.Zone)
				assert.Len(t, unread(events), tt.moves, "subscribers hear of just what happened")
				assert.Equal(t, []realm.Notice{{Kind: realm.NoticeChanged}}, unread(notices))
				assert.Equal(t, 1, s.Stats().Watchers)
			})
		})
	}
}

func TestACallerThatStopsWaitingIsToldThatTheResultIsUnknown(t *testing.T) {
	stored(t, func(t *testing.T, s *server, _ *memstore.Database) {
		ada, release := s.enrol("Ada"), make(chan struct{})
		s.faultyStore.set(until(release, nil))
		ctx, cancel := context.WithTimeout(s.ctx, time.Second)
		defer cancel()
		_, err := s.Act(ctx, ada, goDown)
		assert.ErrorIs(t, err, realm.ErrResultUnknown)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		close(release)
		assert.Equal(t, "tomb_halls", s.observe(ada).Agent.Zone)
	})
}

func TestNoRoundTimesOutWhileTheStoreIsDown(t *testing.T) {
	for name, f := range map[string]fault{"failing": failBefore, "silent": hang, "only readable": commits(failBefore)} {
		t.Run(name, func(t *testing.T) {
			stored(t, func(t *testing.T, s *server, _ *memstore.Database) {
				ada := s.enrol("Ada")
				before := s.do(ada, attack("reaper")).Combat
				s.faultyStore.set(f)
				pass(time.Minute)
				assert.Error(t, s.try(ada, strike(before.CombatID)))
				assert.True(t, s.Stats().StoreDown)
				assert.Less(t, s.Stats().StoreFailures, uint64(70), "it backs off")

				s.faultyStore.set(nil)
				for s.Stats().StoreDown {
					pass(time.Millisecond)
				}
				after := s.observe(ada).Combat
				assert.Equal(t, before.Round, after.Round)
				assert.WithinDuration(t, time.Now().Add(roundTimeout), time.UnixMilli(after.DeadlineAt), 2*time.Millisecond)
				pass(roundTimeout)
				assert.True(t, s.observe(ada).Agent.IsDead, "the clock runs again")
			})
		})
	}
}

func TestNoRoundTimesOutDuringASlowCommit(t *testing.T) {
	stored(t, func(t *testing.T, s *server, _ *memstore.Database) {
		ada, bo, release := s.enrol("Ada"), s.enrol("Bo"), make(chan struct{})
		s.do(ada, attack("reaper"))
		pass(roundTimeout - 2*time.Second)
		s.faultyStore.set(until(release, nil))
		move := s.beginAct(bo, goDown)
		pass(4 * time.Second)
		close(release)
		require.NoError(t, <-move)
		assert.Equal(t, time.Now().Add(roundTimeout).UnixMilli(), s.observe(ada).Combat.DeadlineAt)
		assert.Zero(t, s.Stats().StoreFailures)
	})
}

func TestStoppingFinishesTheLastCommit(t *testing.T) {
	stored(t, func(t *testing.T, s *server, db *memstore.Database) {
		ada, bo, release := s.enrol("Ada"), s.enrol("Bo"), make(chan struct{})
		s.faultyStore.set(until(release, nil))
		first, second := s.beginAct(ada, goDown), s.beginAct(bo, goDown)
		stopped := begin(s.stop)
		assert.Empty(t, stopped)
		close(release)
		assert.Equal(t, []error{nil, nil, nil}, []error{<-first, <-second, <-stopped})
		assert.Equal(t, "tomb_halls", serve(t, db).observe(bo).Agent.Zone)
	})
}
