// Package sqlstore keeps a realm in SQLite or PostgreSQL, through a [*sql.DB]
// that the host opens. It imports no driver; it is tested with
// modernc.org/sqlite and github.com/jackc/pgx/v5/stdlib.
//
// The names of its tables start with hollows_, and they can share a database
// with the host's own. Any number of realms can share them, and a claim that
// one has spent is then spent for all.
//
// A [Store] keeps one of the pool's connections to itself, and holds its realm
// for as long as that connection lasts. So a second server is refused while the
// first lives, and can take over as soon as it has gone. On SQLite the Store
// locks a file beside the database, which it puts in WAL mode. On PostgreSQL it
// holds a lease, which also ends if it is not renewed, so a frozen server can be
// replaced too. A pooler must be in session mode.
//
// On SQLite the Store checkpoints once nothing has been written for a quarter of
// a second, at most 5 seconds after a write, and when it is closed. The main
// file then holds the whole realm without the -wal file. With SQLite 3.51.3 or later,
// a long checkpoint borrows another connection, so that commits go on meanwhile.
package sqlstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

var (
	// ErrNewerSchema means that a later version of this package made the tables.
	ErrNewerSchema = errors.New("the database's schema is newer than this program")

	errClosed = errors.New("the store is closed")
	realmName = regexp.MustCompile(`^[a-z0-9_-]{1,64}$`)
)

// Dialect is a kind of database.
type Dialect int

// The databases that a [Store] works with.
const (
	SQLite     Dialect = iota // 3.35 or later, in a file on a local disk
	PostgreSQL                // 12 or later
)

// Config sets up a [Store].
type Config struct {
	// Dialect is the database behind the *sql.DB. Zero is SQLite.
	Dialect Dialect
	// Realm tells this realm from others in the database: 1 to 64 of a-z, 0-9,
	// - and _. Empty is "main".
	Realm string
	// Lease is how long, on PostgreSQL, the realm stays with a server that has
	// stopped renewing its lease. It is at least 100 ms. Zero is [DefaultLease].
	Lease time.Duration
}

// Validate returns the error that [New] would give for c.
func (c Config) Validate() error {
	switch {
	case c.Dialect != SQLite && c.Dialect != PostgreSQL:
		return fmt.Errorf("sqlstore: unknown dialect %d: use SQLite or PostgreSQL", c.Dialect)
	case c.Realm != "" && !realmName.MatchString(c.Realm):
		return fmt.Errorf("sqlstore: the realm's name is %.70q: use 1 to 64 of a-z, 0-9, - and _", c.Realm)
	case c.Lease != 0 && c.Lease < minLease:
		return fmt.Errorf("sqlstore: the lease is %v: use %v or more", c.Lease, minLease)
	}
	return nil
}

// A Store is a [realm.HistoryStore] for one realm. It is safe for concurrent use.
type Store struct {
	db           *sql.DB
	realm        string
	selectListed string // selects the chunks of history in a list
	index        openIndex

	checkpointing *semaphore.Weighted // held for a whole checkpoint

	mu      sync.Mutex // guards the rest
	engine  engine
	session *session // nil until it is needed, and after its connection fails
	closed  bool

	checkpointTimer *time.Timer // nil until the first write to SQLite
	checkpointBy    time.Time   // zero unless a checkpoint is scheduled
	loggedRecords   int         // written since the last checkpoint
}

var _ realm.HistoryStore = (*Store)(nil)

// New returns a Store to hand to [realm.Open], which is the first to touch the
// database. The pool must allow a connection for each Store, and one more.
func New(db *sql.DB, config Config) (*Store, error) {
	return newStore(db, config, rand.Text())
}

// newStore returns a Store that takes its lease in the name of holder.
func newStore(db *sql.DB, config Config, holder string) (*Store, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	if db.Stats().MaxOpenConnections == 1 {
		return nil, errors.New("sqlstore: the pool allows one connection, and the store keeps one to itself: allow two or more")
	}
	s := &Store{db: db, realm: cmp.Or(config.Realm, "main"), engine: sqlite{}, checkpointing: semaphore.NewWeighted(1)}
	if config.Dialect == PostgreSQL {
		s.engine = postgres{db: db, holder: holder, lease: cmp.Or(config.Lease, DefaultLease)}
	}
	s.selectListed = `SELECT seq, entries FROM hollows_history WHERE realm = $1 AND seq IN (` + s.engine.syntax().jsonNumbers + `) ORDER BY seq`
	return s, nil
}

// Load implements [realm.Store]. It makes or migrates the tables, and
// fails with [ErrNewerSchema] if it cannot understand them.
func (s *Store) Load(ctx context.Context) (snapshot realm.Snapshot, err error) {
	err = s.withSession(ctx, func(session *session) error {
		defer s.scheduleCheckpoint(0) // a killed server may have left commits in the log
		if snapshot, err = session.load(ctx); err != nil {
			return err
		}
		index, err := session.loadIndex(ctx)
		if err == nil {
			s.index.replaceWith(index)
		}
		return err
	})
	return snapshot, s.wrapError("loading", err)
}

// Commit implements [realm.Store].
func (s *Store) Commit(ctx context.Context, c realm.Commit) error {
	return s.wrapError("committing to", s.withSession(ctx, func(session *session) error {
		if len(c.Records) > 0 || len(c.Claims) > 0 { // an idle realm makes empty commits
			defer s.scheduleCheckpoint(len(c.Records))
		}
		var updateIndex func()
		err := session.transact(ctx, func() (err error) {
			if err = session.apply(ctx, c); err == nil {
				updateIndex, err = session.applyHistory(ctx, &s.index, c.History)
			}
			return err
		})
		if err == nil {
			updateIndex()
		}
		return err
	}))
}

// Spent implements [realm.Store]. It uses the pool, so it never holds up a commit.
func (s *Store) Spent(ctx context.Context, claimID string) (spent int64, err error) {
	err = s.db.QueryRowContext(ctx, selectSpent, claimID).Scan(&spent)
	return spent, s.wrapError("looking up a claim for", err)
}

// Close releases the realm, for another server to take. It leaves the *sql.DB
// open, and always returns nil.
func (s *Store) Close() error {
	_ = s.checkpointing.Acquire(context.Background(), 1) // cannot fail, since this context never ends
	defer s.checkpointing.Release(1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.checkpointTimer != nil {
		s.checkpointTimer.Stop()
	}
	if s.session != nil {
		if s.session.checkpoint != "" {
			runCheckpoint(s.session.conn, s.session.checkpoint)
		}
		s.session.close()
	}
	s.session, s.closed = nil, true
	return nil
}

// withSession runs do on the session, which it opens if there is none.
func (s *Store) withSession(ctx context.Context, do func(*session) error) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	if s.session == nil {
		if s.session, err = openSession(ctx, s.db, s.engine, s.realm); err != nil {
			return err
		}
	}
	if err = do(s.session); err != nil && !s.session.rollback() {
		s.session.close()
		s.session = nil
	}
	return err
}

func (s *Store) wrapError(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("sqlstore: %s realm %q: %w", doing, s.realm, err)
}
