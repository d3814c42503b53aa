package storetest

import (
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// checkHistoryOfPlay plays at random across restarts, with a retention so short
// that history is pruned many times.
func checkHistoryOfPlay(t *testing.T, db Database) {
	const agents = 12
	config := realm.Config{Seed: 1, ManualClock: true, Cooldown: -1, StoreTimeout: -1, Retention: realm.Retention{Events: 120}}
	for round := range 3 {
		w := open(t, db, "north")
		if !w.keepsHistory() {
			return
		}
		r, err := realm.Open(t.Context(), w.Store, config)
		require.NoError(t, err)
		var enrolments []hollows.Op
		for i := range agents {
			enrolments = append(enrolments, hollows.Op{Op: hollows.OpEnrol, Name: "Agent " + string(rune('a'+i)), Gold: 200})
		}
		outcome, err := r.Operate(t.Context(), hollows.Batch{ID: "enrol", Ops: enrolments})
		require.NoError(t, err)
		require.Equal(t, round > 0, outcome.Repeated)

		var players errgroup.Group
		for _, id := range outcome.Enrolled {
			players.Go(func() error { return playAtRandom(t, r, id, rand.New(rand.NewPCG(uint64(round), uint64(id)))) })
		}
		require.NoError(t, players.Wait())
		AssertBalances(t, r)
		if round == 2 {
			_, err = r.History(t.Context(), realm.Query{From: 1})
			assert.ErrorIs(t, err, realm.ErrCursorExpired)
		}
		require.NoError(t, r.Close())
		require.NoError(t, w.Close())
	}
}

func playAtRandom(t *testing.T, r *realm.Realm, id hollows.AgentID, dice *rand.Rand) error {
	for range 20 {
		var legal []hollows.Action
		if err := r.View(func(w *hollows.World) { legal, _ = w.LegalActions(id) }); err != nil || len(legal) == 0 {
			return err
		}
		_, _ = r.Act(t.Context(), id, legal[dice.IntN(len(legal))]) // another player may have made it illegal
		if err := r.Advance(t.Context(), 500*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// A balance is an agent's gold and items, with no item at zero.
type balance struct {
	Gold  int
	Items map[string]int
}

// AssertBalances rebuilds every agent's gold and items from the realm's history
// alone, and compares them with what the agent sees. No one may play meanwhile.
func AssertBalances(t testing.TB, r *realm.Realm) {
	t.Helper()
	rebuilt := map[hollows.AgentID]balance{}
	for q, more := (realm.Query{Limit: realm.MaxPage}), true; more; {
		page, err := r.History(t.Context(), q)
		require.NoError(t, err)
		for _, entry := range page.Entries {
			switch e := entry.Event.(type) {
			case hollows.Entered:
				rebuilt[e.Agent.ID] = balance{Items: map[string]int{}}
			case hollows.Changed:
				b, known := rebuilt[e.Agent.ID]
				if e.Cause == hollows.CauseOpening {
					b, known = balance{Items: map[string]int{}}, true
				}
				require.True(t, known, "entry %d changes agent %d, which has no opening balance", entry.Seq, e.Agent.ID)
				b.Gold += e.Gold
				for _, stack := range e.Items {
					b.Items[stack.ItemCode] += stack.Quantity
				}
				maps.DeleteFunc(b.Items, func(_ string, n int) bool { return n == 0 })
				rebuilt[e.Agent.ID] = b
			}
		}
		q.From, more = page.Next, page.More
	}

	actual := map[hollows.AgentID]balance{}
	for id := range hollows.AgentID(r.Stats().Agents) {
		seen, err := r.Observe(t.Context(), id+1)
		require.NoError(t, err)
		b := balance{Gold: seen.Agent.Gold, Items: map[string]int{}}
		for _, item := range seen.Inventory {
			b.Items[item.ItemCode] += item.Quantity
		}
		actual[id+1] = b
	}
	assert.Equal(t, actual, rebuilt)
}
