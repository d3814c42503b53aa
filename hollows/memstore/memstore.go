// Package memstore is a [realm.Store] in memory, for tests that restart a realm
// or make its store fail. It is also the shortest example of the contract.
package memstore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

var errClosed = errors.New("memstore: closed")

// A Database holds realms and the claims that they share.
type Database struct {
	mu     sync.Mutex
	realms map[string]*stored
	spent  map[string]int64
}

type stored struct {
	writer     *Store
	epoch, seq int64
	records    map[string][]byte
	history    realm.MemoryHistory
}

// New returns an empty Database.
func New() *Database {
	return &Database{realms: map[string]*stored{}, spent: map[string]int64{}}
}

// A Store is a [realm.HistoryStore] for one realm of a [Database].
type Store struct {
	db     *Database
	realm  *stored
	closed bool
}

// Store returns a new Store for the named realm.
func (db *Database) Store(name string) *Store {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.realms[name] == nil {
		db.realms[name] = &stored{records: map[string][]byte{}}
	}
	return &Store{db: db, realm: db.realms[name]}
}

// Load implements [realm.Store].
func (s *Store) Load(context.Context) (realm.Snapshot, error) {
	s.db.mu.Lock()
	defer s.db.mu.Unlock()
	r := s.realm
	switch {
	case s.closed:
		return realm.Snapshot{}, errClosed
	case r.writer != nil && r.writer != s && !r.writer.closed:
		return realm.Snapshot{}, realm.ErrInUse
	}
	r.writer = s
	r.epoch++
	snapshot := realm.Snapshot{Epoch: r.epoch, Seq: r.seq}
	for key, value := range r.records {
		snapshot.Records = append(snapshot.Records, hollows.Record{Key: key, Value: slices.Clone(value)})
	}
	return snapshot, nil
}

// Commit implements [realm.Store].
func (s *Store) Commit(_ context.Context, c realm.Commit) error {
	s.db.mu.Lock()
	defer s.db.mu.Unlock()
	r := s.realm
	switch {
	case s.closed:
		return errClosed
	case c.Epoch != r.epoch || c.Seq != r.seq+1:
		return realm.ErrStale
	}
	spent := maps.Clone(s.db.spent)
	for _, claim := range c.Claims {
		if spent[claim.ID]++; spent[claim.ID] > claim.Limit {
			return realm.ErrClaimSpent
		}
	}
	s.db.spent, r.seq = spent, c.Seq
	for _, record := range c.Records {
		if record.Value == nil {
			delete(r.records, record.Key)
		} else {
			r.records[record.Key] = slices.Clone(record.Value)
		}
	}
	r.history.Apply(c.History)
	return nil
}

// ReadHistory implements [realm.HistoryStore].
func (s *Store) ReadHistory(ctx context.Context, q realm.Query) ([]realm.StoredEntry, error) {
	return s.realm.history.ReadHistory(ctx, q)
}

// Spent implements [realm.Store].
func (s *Store) Spent(_ context.Context, claimID string) (int64, error) {
	s.db.mu.Lock()
	defer s.db.mu.Unlock()
	return s.db.spent[claimID], nil
}

// Close releases the realm, so that another Store can load it.
func (s *Store) Close() error {
	s.db.mu.Lock()
	defer s.db.mu.Unlock()
	s.closed = true
	return nil
}
