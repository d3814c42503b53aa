package sqlstore_test

import (
	"database/sql"
	"fmt"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/sqlstore"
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

// loadStore returns a store on pool, and a function that commits that many new records.
func (d database) loadStore(t *testing.T, pool *sql.DB) (_ *sqlstore.Store, commit func(records int)) {
	store := d.storeOn(t, pool, "")
	snapshot, err := store.Load(t.Context())
	require.NoError(t, err)
	var seq int64
	return store, func(count int) {
		seq++
		records := make([]hollows.Record, count)
		for i := range records {
			records[i] = hollows.Record{Key: fmt.Sprint("agent/", seq, "/", i), Value: []byte("{}")}
		}
		require.NoError(t, store.Commit(t.Context(), realm.Commit{Epoch: snapshot.Epoch, Seq: seq, Records: records}))
	}
}

func TestTheMainFileAloneHoldsTheRealm(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newSQLite(t)
		host := d.pool(t)
		store, write := d.loadStore(t, host)
		commit := func(times int, pause time.Duration) {
			for range times {
				write(1)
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

func TestALongLogIsCopiedAtOnceAndReused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newSQLite(t)
		pool := d.pool(t)
		_, commit := d.loadStore(t, pool)
		var sizes []int64
		for i := range 3 {
			commit(5000)
			synctest.Wait()
			require.Equal(t, 5000*(i+1), d.recordsInMainFile(t))
			log, err := os.Stat(d.source + "-wal")
			require.NoError(t, err)
			sizes = append(sizes, log.Size())
		}
		assert.Less(t, sizes[2], 2*sizes[0])
		assert.Equal(t, 1, pool.Stats().OpenConnections, "the pool does not get back a connection with other settings")
	})
}

func TestCommitsGoOnDuringALongCheckpoint(t *testing.T) {
	for name, finish := range map[string]func(*sqlstore.Store){
		"until it ends":             func(*sqlstore.Store) { time.Sleep(time.Second) },
		"until the store is closed": func(s *sqlstore.Store) { _ = s.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				d := newSQLite(t)
				pool := d.pool(t)
				pool.SetMaxOpenConns(2)
				store, commit := d.loadStore(t, pool)
				spare, err := pool.Conn(t.Context()) // so the checkpoint waits for a connection
				require.NoError(t, err)
				defer spare.Close()

				began := time.Now()
				commit(5000)
				synctest.Wait()
				require.EqualValues(t, 1, pool.Stats().WaitCount)
				commit(1)
				synctest.Wait()
				assert.Zero(t, time.Since(began))
				assert.EqualValues(t, 1, pool.Stats().WaitCount, "no second checkpoint has begun")

				finish(store)
				assert.Equal(t, 5001, d.recordsInMainFile(t))
			})
		})
	}
}
