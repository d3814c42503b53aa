package sqlstore_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

const (
	benchAgents = 10_000
	benchBatch  = 50 // the agents that act in 10 ms, if each does every 2 s
)

// One operation is a synced commit of a few agents picked at random. The
// baseline appends the same bytes to a file.
func BenchmarkCommit(b *testing.B) {
	b.Run("SQLite", func(b *testing.B) { timeCommits(b, committer(b, newSQLite(b))) })
	b.Run("PostgreSQL", func(b *testing.B) { timeCommits(b, committer(b, newPostgres(b))) })
	b.Run("baseline", func(b *testing.B) {
		file, err := os.Create(filepath.Join(b.TempDir(), "log"))
		require.NoError(b, err)
		defer file.Close()
		timeCommits(b, func(records []hollows.Record) error {
			var entry []byte
			for _, r := range records {
				entry = append(append(entry, r.Key...), r.Value...)
			}
			if _, err := file.Write(entry); err != nil {
				return err
			}
			return file.Sync()
		})
	})
}

func committer(b *testing.B, d database) func([]hollows.Record) error {
	store := d.store(b, "")
	at, err := store.Load(b.Context())
	require.NoError(b, err)
	return func(records []hollows.Record) error {
		at.Seq++
		return store.Commit(b.Context(), realm.Commit{Epoch: at.Epoch, Seq: at.Seq, Records: records})
	}
}

func timeCommits(b *testing.B, commit func([]hollows.Record) error) {
	ids, filler := rand.Perm(benchAgents), make([]byte, 800)
	records := func(ids []int) (records []hollows.Record) {
		for _, id := range ids {
			size := []int{200, 750}[rand.N(2)] + rand.N(50) // out of a fight, or in one
			records = append(records, hollows.Record{Key: fmt.Sprint("agent/", id), Value: filler[:size]})
		}
		return records
	}
	require.NoError(b, commit(records(slices.Sorted(slices.Values(ids)))))

	var times []time.Duration
	for i := 0; b.Loop(); i = (i + benchBatch) % benchAgents {
		batch, start := records(ids[i:i+benchBatch]), time.Now()
		require.NoError(b, commit(batch))
		times = append(times, time.Since(start))
	}
	b.ReportMetric(slices.Max(times).Seconds()*1000, "worst-ms")
}
