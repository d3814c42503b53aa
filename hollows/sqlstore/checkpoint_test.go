package sqlstore_test

import (
	"fmt"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// recordsInMainFile counts the records in a copy of the database without its log.
func (d database) recordsInMainFile(t *testing.T) (count int) {
	data, err := os.ReadFile(d.source)
	require.NoError(t, err)
	backup := newSQLite(t)
	require.NoError(t, os.WriteFile(backup.source, data, 0o600))
	require.NoError(t, backup.pool(t).QueryRow("SELECT count(*) FROM hollows_records").Scan(&count))
	return count
}

func TestTheMainFileAloneHoldsTheRealm(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newSQLite(t)
		host := d.pool(t)
		store := d.storeOn(t, host, "")
		snapshot, err := store.Load(t.Context())
		require.NoError(t, err)
		var seq int64
		commit := func(times int, pause time.Duration) {
			for range times {
				seq++
				records := []hollows.Record{{Key: fmt.Sprint("agent/", seq), Value: []byte("{}")}}
				require.NoError(t, store.Commit(t.Context(), realm.Commit{Epoch: snapshot.Epoch, Seq: seq, Records: records}))
				time.Sleep(pause)
			}
		}

		commit(10, 0)
		time.Sleep(time.Second)
		require.Equal(t, 10, d.recordsInMainFile(t), "when idle")

		commit(30, 190*time.Millisecond)
		require.Equal(t, 37, d.recordsInMainFile(t), "after 5 seconds, when never idle")

		reader, err := host.Query("SELECT key FROM hollows_records")
		require.NoError(t, err)
		require.True(t, reader.Next())
		commit(1, time.Second)
		require.NoError(t, reader.Close())
		time.Sleep(time.Second)
		require.Equal(t, 41, d.recordsInMainFile(t), "once a reader has finished")

		commit(1, 0)
		require.NoError(t, store.Close())
		require.Equal(t, 42, d.recordsInMainFile(t), "after Close, with the pool still open")
	})
}
