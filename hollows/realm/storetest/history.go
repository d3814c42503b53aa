package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

var historyStart = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// newEntries returns entries 1 to n. They are about 0 to 2 agents, one kind is
// rare, and their clock is sometimes set back.
func newEntries(n int) []realm.StoredEntry {
	dice := rand.New(rand.NewPCG(1, 1))
	entries := make([]realm.StoredEntry, n)
	for i := range entries {
		e := realm.StoredEntry{Seq: int64(i + 1), Kind: "moved", Value: fmt.Appendf(nil, "\x00\xff %d", i)}
		e.At = historyStart.Add(time.Duration(i-5000*(i/15_000)) * time.Millisecond)
		if roll := dice.IntN(1000); roll == 0 {
			e.Kind = "died"
		} else if roll < 500 {
			e.Kind = "changed"
		}
		for k := range dice.IntN(3) {
			e.Agents = append(e.Agents, hollows.AgentID(1+1024*k+dice.IntN(20)))
		}
		entries[i] = e
	}
	return entries
}

func (w *writer) keepsHistory() bool {
	_, ok := w.Store.(realm.HistoryStore)
	return ok
}

func (w *writer) changeHistory(change realm.HistoryChange) {
	w.t.Helper()
	commit := w.next(nil)
	commit.History = change
	require.NoError(w.t, w.Commit(w.t.Context(), commit))
	w.seq++
}

// assertQuery compares the store's answer with a scan of all.
func (w *writer) assertQuery(all []realm.StoredEntry, q realm.Query) {
	w.t.Helper()
	describe := func(e realm.StoredEntry) string {
		return fmt.Sprintf("%d %d %s %v %q", e.Seq, e.At.UnixMilli(), e.Kind, e.Agents, e.Value)
	}
	var want, got []string
	for i := 0; i < len(all) && len(want) < q.Limit; i++ {
		if q.Matches(&all[i]) {
			want = append(want, describe(all[i]))
		}
	}
	found, err := w.Store.(realm.HistoryStore).ReadHistory(w.t.Context(), q)
	require.NoError(w.t, err)
	for _, e := range found {
		got = append(got, describe(e))
	}
	require.Equal(w.t, want, got, "%+v", q)
}

func checkHistoryAtomic(t *testing.T, db Database) {
	w, other := loaded(t, db, "north"), loaded(t, db, "south")
	if !w.keepsHistory() {
		return
	}
	all := newEntries(40)
	w.assertQuery(nil, realm.Query{Limit: 100})
	w.changeHistory(realm.HistoryChange{Append: all[:20]})

	refused := w.next(nil, realm.Claim{ID: "none left"})
	refused.History = realm.HistoryChange{Append: all[20:], Replace: []realm.StoredEntry{{Seq: 19, Value: []byte("lost")}}, DeleteBefore: 18}
	require.ErrorIs(t, w.Commit(t.Context(), refused), realm.ErrClaimSpent)
	refused.Claims, refused.Seq = nil, w.seq
	require.ErrorIs(t, w.Commit(t.Context(), refused), realm.ErrStale)
	w.load()
	w.assertQuery(all[:20], realm.Query{Limit: 100})

	w.changeHistory(realm.HistoryChange{Append: all[20:]})
	w.assertQuery(all, realm.Query{Limit: 100})
	other.assertQuery(nil, realm.Query{Limit: 100})
}

func checkHistoryQueries(t *testing.T, db Database) {
	w := loaded(t, db, "north")
	if !w.keepsHistory() {
		return
	}
	all := newEntries(140_000)
	from := 0
	for _, to := range []int{1, 7, 65_535, 65_536, 65_537, 100_000, 131_100, 140_000} {
		w.changeHistory(realm.HistoryChange{Append: all[from:to]})
		w.assertQuery(all[:to], realm.Query{From: int64(max(to-300, 0)), Agent: 3, Limit: 100})
		if from = to; to == 65_536 || to == 131_100 {
			require.NoError(t, w.Close())
			w = loaded(t, db, "north")
		}
	}
	at := func(ms int) time.Time { return historyStart.Add(time.Duration(ms) * time.Millisecond) }
	for _, q := range []realm.Query{
		{},
		{Agent: 3},
		{Agent: 1027},
		{Agent: 99},
		{Kinds: []hollows.EventKind{"died"}},
		{Kinds: []hollows.EventKind{"died", "changed", "died"}},
		{Agent: 5, Kinds: []hollows.EventKind{"died"}},
		{Since: at(14_990), Until: at(15_010)},
		{Since: at(90_000)},
		{Until: at(10)},
		{Agent: 7, Since: at(24_000), Until: at(26_000)},
	} {
		for _, q.From = range []int64{0, 65_530, 139_900, 140_001} {
			for _, q.Limit = range []int{1, 101} {
				w.assertQuery(all, q)
			}
		}
	}
}

func checkHistoryEdits(t *testing.T, db Database) {
	w := loaded(t, db, "north")
	if !w.keepsHistory() {
		return
	}
	all := newEntries(80_000)
	w.changeHistory(realm.HistoryChange{Append: slices.Clone(all)})
	w.changeHistory(realm.HistoryChange{DeleteBefore: 70_005})
	all[70_004].Value, all[70_005].Value, all[79_999].Value = []byte("a"), []byte("b"), []byte("c")
	w.changeHistory(realm.HistoryChange{Replace: []realm.StoredEntry{all[0], all[70_004], all[70_005], all[79_999]}})
	w.load()

	oldest, err := w.Store.(realm.HistoryStore).ReadHistory(t.Context(), realm.Query{Limit: 1})
	require.NoError(t, err)
	require.Len(t, oldest, 1)
	assert.InDelta(t, 70_005-500, oldest[0].Seq, 500, "the oldest entry after a deletion")
	for _, q := range []realm.Query{{Limit: 50}, {Agent: 3, Limit: 50}, {Kinds: []hollows.EventKind{"changed", "died"}, Limit: 500}, {From: 79_990, Limit: 50}} {
		w.assertQuery(all[oldest[0].Seq-1:], q)
	}
}
