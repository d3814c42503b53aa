package sqlstore_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/realm/storetest"
)

func operate(t *testing.T, r *realm.Realm, id string, ops ...hollows.Op) {
	t.Helper()
	_, err := r.Operate(t.Context(), hollows.Batch{ID: id, Ops: ops})
	require.NoError(t, err)
}

func TestVersion1GainsHistoryWithOpeningBalances(t *testing.T) {
	onEach(t, func(t *testing.T, d database) {
		d.fixture(t)
		// With no history, the agent gains what only an opening balance can account for.
		store := d.store(t, "")
		r, err := realm.Open(t.Context(), struct{ realm.Store }{store}, realm.Config{})
		require.NoError(t, err)
		operate(t, r, "before", hollows.Op{Op: hollows.OpGrant, Agent: 1, Gold: 70, Items: []hollows.Stack{{ItemCode: "health_potion", Quantity: 2}}})
		_, err = r.History(t.Context(), realm.Query{})
		require.ErrorIs(t, err, realm.ErrNoHistory)
		require.NoError(t, store.Close())

		r, err = realm.Open(t.Context(), d.store(t, ""), realm.Config{})
		require.NoError(t, err)
		operate(t, r, "after", hollows.Op{Op: hollows.OpTake, Agent: 1, Gold: 5})
		page, err := r.History(t.Context(), realm.Query{Limit: 1})
		require.NoError(t, err)
		assert.Equal(t, hollows.CauseOpening, page.Entries[0].Event.(hollows.Changed).Cause)
		storetest.AssertBalances(t, r)
	})
}

// The files hold each version of the schema, and are never changed once released.
func TestVersion2Opens(t *testing.T) { testFixtureWithHistory(t, "-v2.sql") }
func TestVersion3Opens(t *testing.T) { testFixtureWithHistory(t, "-v3.sql") }

func testFixtureWithHistory(t *testing.T, suffix string) {
	onEach(t, func(t *testing.T, d database) {
		script, err := os.ReadFile(filepath.Join("testdata", d.driver+suffix))
		require.NoError(t, err)
		_, err = d.pool(t).Exec(string(script))
		require.NoError(t, err)
		r, err := realm.Open(t.Context(), d.store(t, ""), realm.Config{ManualClock: true})
		require.NoError(t, err)
		page, err := r.History(t.Context(), realm.Query{Agent: 1, Kinds: []hollows.EventKind{hollows.EventChanged}})
		require.NoError(t, err)
		require.Len(t, page.Entries, 1)
		assert.Equal(t, "Ada: +500 gold (operation welcome)", page.Entries[0].Event.String())
		storetest.AssertBalances(t, r)
	})
}

func TestErasingLeavesNothingInTheTablesOrTheFile(t *testing.T) {
	onEach(t, func(t *testing.T, d database) {
		db := d.pool(t)
		store := d.storeOn(t, db, "")
		r, err := realm.Open(t.Context(), store, realm.Config{ManualClock: true})
		require.NoError(t, err)
		operate(t, r, "enrol", hollows.Op{Op: hollows.OpEnrol, Name: "Adalind"}, hollows.Op{Op: hollows.OpEnrol, Name: "Bobbin"})
		var grants []hollows.Op
		for i := range 500 {
			grants = append(grants, hollows.Op{Op: hollows.OpGrant, Agent: hollows.AgentID(1 + i%2), Gold: 1})
		}
		operate(t, r, "grants", grants...)
		_, err = r.Act(t.Context(), 1, hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: "a secret"}})
		require.NoError(t, err)
		operate(t, r, "erase", hollows.Op{Op: hollows.OpErase, Agent: 1})
		storetest.AssertBalances(t, r)

		var stored []byte
		rows, err := db.Query("SELECT entries FROM hollows_history UNION ALL SELECT value FROM hollows_records")
		require.NoError(t, err)
		for rows.Next() {
			var value []byte
			require.NoError(t, rows.Scan(&value))
			stored = append(stored, value...)
		}
		require.NoError(t, rows.Err())
		if d.driver == "sqlite" {
			require.NoError(t, store.Close())
			file, err := os.ReadFile(d.source)
			require.NoError(t, err)
			stored = append(stored, file...)
		}
		assert.Regexp(t, "Bobbin", string(stored))
		assert.NotRegexp(t, "(?i)Adalind|secret", string(stored))
	})
}

// BenchmarkHistoryPage reads and decodes 100 entries among 10 million about 10,000
// agents, which takes 3 GB of disk. With -short there are 1 million. The baseline
// is 100 consecutive entries, and "last" is an agent that only appears at the end.
func BenchmarkHistoryPage(b *testing.B) {
	events := int64(10_000_000)
	if testing.Short() {
		events /= 10
	}
	for name, newDatabase := range map[string]func(testing.TB) database{"SQLite": newSQLite, "PostgreSQL": newPostgres} {
		b.Run(name, func(b *testing.B) {
			store := newDatabase(b).store(b, "")
			fillHistory(b, store, events)
			for name, query := range map[string]func() realm.Query{
				"agent": func() realm.Query {
					return realm.Query{Agent: 1 + rand.N[hollows.AgentID](benchAgents), From: rand.N(events / 2)}
				},
				"last":     func() realm.Query { return realm.Query{Agent: benchAgents + 1} },
				"baseline": func() realm.Query { return realm.Query{From: rand.N(events / 2)} },
			} {
				b.Run(name, func(b *testing.B) {
					var times []time.Duration
					for b.Loop() {
						q, start := query(), time.Now()
						q.Limit = 101
						entries, err := store.ReadHistory(b.Context(), q)
						require.NoError(b, err)
						require.NotEmpty(b, entries)
						for _, e := range entries {
							_, err := hollows.UnmarshalEvent(e.Value)
							require.NoError(b, err)
						}
						times = append(times, time.Since(start))
					}
					slices.Sort(times)
					b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
				})
			}
		})
	}
}

func fillHistory(b *testing.B, store realm.Store, events int64) {
	at, err := store.Load(b.Context())
	require.NoError(b, err)
	const value = `{"kind":"changed","at":"2030-01-01T00:00:00.123Z","agent":{"id":1234,"name":"Agent 1234"},"cause":"kill","ref":"gate_rat","gold":3,"xp":8}`
	entries, start := make([]realm.StoredEntry, 50_000), time.Now()
	for seq := int64(0); seq < events; {
		for i := range entries {
			seq++
			agent := 1 + rand.N[hollows.AgentID](benchAgents)
			if seq > events-200 {
				agent = benchAgents + 1
			}
			entries[i] = realm.StoredEntry{Seq: seq, At: start.Add(time.Duration(seq) * time.Millisecond), Kind: hollows.EventChanged, Agents: []hollows.AgentID{agent}, Value: []byte(value)}
		}
		at.Seq++
		require.NoError(b, store.Commit(b.Context(), realm.Commit{Epoch: at.Epoch, Seq: at.Seq, History: realm.HistoryChange{Append: entries}}))
	}
}
