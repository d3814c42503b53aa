// Package storetest checks that a [realm.Store] keeps the promises that a realm
// relies on. Call [Run] from a test of your own store.
//
// It cannot cut the power, so it cannot tell whether a commit is really synced.
package storetest

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// A Store is a [realm.Store] that can give up its realm, as it does when its
// server stops. Close may be called twice.
type Store interface {
	realm.Store
	io.Closer
}

// A Database returns a new Store for one of its realms, as a server that is
// starting would make. Names are lower-case letters.
type Database func(realmName string) Store

// Run runs each check as a subtest, on an empty database from newDatabase. The
// checks of history pass at once for a store that is no [realm.HistoryStore].
func Run(t *testing.T, newDatabase func(*testing.T) Database) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, Database)
	}{
		{"starts empty, and each load raises the epoch", checkEpochs},
		{"keeps the latest value of each key", checkRecords},
		{"takes a large commit", checkLargeCommit},
		{"refuses all of a stale commit", checkStale},
		{"refuses all of a commit with a spent claim", checkSpentClaim},
		{"counts uses of a claim up to its limit", checkClaimLimits},
		{"shares claims between realms, and nothing else", checkSharing},
		{"gives a contested claim to one realm", checkClaimRace},
		{"has one writer at a time", checkOneWriter},
		{"applies all or none of a cancelled commit", checkCancelled},
		{"carries a realm across a restart", checkRestart},
		{"commits history with the rest, or not at all", checkHistoryAtomic},
		{"answers queries of a long history", checkHistoryQueries},
		{"replaces and deletes entries", checkHistoryEdits},
		{"rebuilds gold and items from history", checkHistoryOfPlay},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(t, newDatabase(t)) })
	}
}

// contents is a realm's records, by key.
type contents map[string]string

func (c contents) records() (records []hollows.Record) {
	for key, value := range c {
		records = append(records, hollows.Record{Key: key, Value: []byte(value)})
	}
	return records
}

// A writer uses a Store as a realm does.
type writer struct {
	Store
	t          *testing.T
	epoch, seq int64
}

func open(t *testing.T, db Database, name string) *writer {
	w := &writer{Store: db(name), t: t}
	t.Cleanup(func() { require.NoError(t, w.Close()) })
	return w
}

func loaded(t *testing.T, db Database, name string) *writer {
	t.Helper()
	w := open(t, db, name)
	w.load()
	return w
}

func (w *writer) load() contents {
	w.t.Helper()
	snapshot, err := w.Load(w.t.Context())
	require.NoError(w.t, err)
	w.epoch, w.seq = snapshot.Epoch, snapshot.Seq
	found := contents{}
	for _, record := range snapshot.Records {
		found[record.Key] = string(record.Value)
	}
	require.Len(w.t, snapshot.Records, len(found), "a key came twice")
	return found
}

func (w *writer) next(records []hollows.Record, claims ...realm.Claim) realm.Commit {
	return realm.Commit{Epoch: w.epoch, Seq: w.seq + 1, Records: records, Claims: claims}
}

func (w *writer) commit(records []hollows.Record, claims ...realm.Claim) error {
	err := w.Commit(w.t.Context(), w.next(records, claims...))
	if err == nil {
		w.seq++
	}
	return err
}

func (w *writer) spent(id string) int64 {
	w.t.Helper()
	spent, err := w.Spent(w.t.Context(), id)
	require.NoError(w.t, err)
	return spent
}
