package realm_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// Whichever calls fail, and however, players who heed their errors end up
// exactly where they would have with a working store.
func TestEachStoreCallFailsInTurn(t *testing.T) {
	want, calls := playThrough(t, nil, 0, 0)
	require.Equal(t, ending{gold: [2]int{99, 1}, enemyHP: want.enemyHP, round: 2, spent: 2, agents: 2}, want)
	for name, f := range map[string]fault{"before": failBefore, "after": failAfter, "hanging": hang} {
		for first := int64(1); first <= calls; first++ {
			for count := int64(1); count <= 3; count++ { // the second is the reload, and the third its commit
				got, _ := playThrough(t, f, first, count)
				require.Equal(t, want, got, "%d calls from number %d failing %s", count, first, name)
			}
		}
	}
}

type ending struct {
	gold           [2]int
	enemyHP, round int
	spent          int64
	agents         int
}

// playThrough has two agents pay, fight and trade while count calls to the
// store fail. It returns what a restart then finds, and how many calls there were.
func playThrough(t *testing.T, f fault, first, count int64) (end ending, calls int64) {
	synctest.Test(t, func(t *testing.T) {
		db := memstore.New()
		var made atomic.Int64
		faulty := func(ctx context.Context, method string, call func() error) error {
			if n := made.Add(1); n >= first && n < first+count {
				return f(ctx, method, call)
			}
			return call()
		}
		var s *server
		for s == nil {
			s, _ = tryServe(t, &faultyStore{Store: db.Store("main"), fault: faulty}, storedConfig())
		}

		ada, bo := s.enrolOnce("Ada"), s.enrolOnce("Bo")
		seen := s.doOnce(ada, attack("pinata"))
		for seen.Combat.Active {
			seen = s.doOnce(ada, strike(seen.Combat.CombatID))
		}
		offer := s.doOnce(ada, gift(bo)).Trades[0].ID
		s.doOnce(bo, hollows.Action{Name: hollows.ActionAcceptTrade, Params: hollows.Params{TradeID: offer}})
		fight := s.doOnce(bo, attack("post")).Combat.CombatID
		s.doOnce(bo, strike(fight))
		require.NoError(t, s.stop())
		calls = made.Load()

		s = serve(t, db)
		seen = s.observe(bo)
		end = ending{gold: [2]int{s.observe(ada).Agent.Gold, seen.Agent.Gold}, enemyHP: seen.Combat.Enemy.HP, round: seen.Combat.Round}
		end.spent, _ = s.faultyStore.Spent(s.ctx, "wallet")
		end.agents = s.Stats().Agents
	})
	return end, calls
}

// whenAvailable repeats a call for as long as it is said to have done nothing.
func whenAvailable[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); !errors.Is(err, realm.ErrUnavailable) {
			return result, err
		}
		pass(100 * time.Millisecond)
	}
}

func (s *server) enrolOnce(name string) hollows.AgentID {
	account, err := whenAvailable(func() (realm.Account, error) {
		return s.Enrol(s.ctx, realm.Enrolment{Name: name, Claim: realm.Claim{ID: "wallet", Limit: 2}})
	})
	if errors.Is(err, realm.ErrResultUnknown) {
		account, err = whenAvailable(func() (realm.Account, error) { return s.ReplaceKey(s.ctx, name, "") })
		if errors.Is(err, realm.ErrNotOwner) {
			return s.enrolOnce(name)
		}
		for errors.Is(err, realm.ErrResultUnknown) {
			account, err = whenAvailable(func() (realm.Account, error) { return s.ReplaceKey(s.ctx, name, "") })
		}
	}
	require.NoError(s.tb, err)
	return account.Agent.ID
}

// doOnce repeats an action of unknown result only if nothing has changed.
func (s *server) doOnce(id hollows.AgentID, action hollows.Action) hollows.Observation {
	look := func() hollows.Observation {
		seen, err := whenAvailable(func() (hollows.Observation, error) { return s.Observe(s.ctx, id) })
		require.NoError(s.tb, err)
		seen.Combat.DeadlineAt = 0
		return seen
	}
	for before := look(); ; {
		_, err := whenAvailable(func() (realm.Reply, error) { return s.Act(s.ctx, id, action) })
		after := look()
		if !errors.Is(err, realm.ErrResultUnknown) || !assert.ObjectsAreEqual(before, after) {
			require.True(s.tb, err == nil || errors.Is(err, realm.ErrResultUnknown), "%s: %v", action.Name, err)
			return after
		}
	}
}
