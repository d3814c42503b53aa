package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

const (
	// A database takes a moment to notice that a killed server's lock is free.
	lockTimeout       = 500 * time.Millisecond
	lockRetryInterval = 25 * time.Millisecond
	// detachedTimeout limits clean-up, which cannot use the caller's context.
	detachedTimeout = time.Second
)

// An engine is what differs between databases.
type engine interface {
	// lock sets up a new session for durable commits, migrates the schema, and
	// makes the session the realm's only writer, or fails with realm.ErrInUse.
	lock(ctx context.Context, s *session) error
	syntax() syntax
}

type syntax struct {
	begin       string // starts a transaction that will write
	lockSchema  string // stops two realms creating the tables at once
	checkpoint  string // empty if the database does its own
	bytes       string // the type of a column of bytes
	jsonNumbers string // selects the numbers of the JSON array in $2

	leaseTables []string // empty if the database has no leases
}

// A session is the connection that holds a realm's lock or lease. Every write
// to the realm goes through it.
type session struct {
	syntax
	conn          *sql.Conn
	realm         string
	statements    map[string]*sql.Stmt
	inTransaction bool   // whether a transaction may be open
	unlock        func() // set by engine.lock

	concurrentCheckpoints bool // whether another connection may checkpoint during a commit
}

func newSession(ctx context.Context, db *sql.DB, syntax syntax, name string) (*session, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	return &session{syntax: syntax, conn: conn, realm: name, statements: make(map[string]*sql.Stmt), unlock: func() {}}, nil
}

func openSession(ctx context.Context, db *sql.DB, e engine, name string) (*session, error) {
	for deadline := time.Now().Add(lockTimeout); ; time.Sleep(lockRetryInterval) {
		s, err := newSession(ctx, db, e.syntax(), name)
		if err != nil {
			return nil, err
		}
		if err = e.lock(ctx, s); err == nil {
			return s, nil
		}
		s.close()
		if !errors.Is(err, realm.ErrInUse) {
			return nil, err
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("%w: stop that one first, or give this realm another name", err)
		}
	}
}

// transact leaves a failed transaction open, for rollback or close to end. It
// uses no sql.Tx, which would prepare every statement afresh.
func (s *session) transact(ctx context.Context, do func() error) error {
	s.inTransaction = true
	if _, err := s.conn.ExecContext(ctx, s.begin); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	_, err := s.conn.ExecContext(ctx, "COMMIT")
	s.inTransaction = err != nil
	return err
}

// exec runs a cached prepared statement, and returns how many rows it changed.
func (s *session) exec(ctx context.Context, query string, args ...any) (int64, error) {
	statement, ok := s.statements[query]
	if !ok {
		var err error
		if statement, err = s.conn.PrepareContext(ctx, query); err != nil {
			return 0, err
		}
		s.statements[query] = statement
	}
	result, err := statement.ExecContext(ctx, args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// rollback rolls back after a failure, and reports whether the session can go on.
func (s *session) rollback() bool {
	query := "SELECT 1"
	if s.inTransaction {
		query, s.inTransaction = "ROLLBACK", false
	}
	return s.execDetached(query) == nil
}

// close discards the connection. It unlocks first, since the database is slow to notice a disconnect.
func (s *session) close() {
	s.rollback()
	s.unlock()
	for _, statement := range s.statements {
		_ = statement.Close()
	}
	discard(s.conn)
}

// discard closes a connection, so that the pool never reuses its lock or its settings.
func discard(conn *sql.Conn) { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }

func (s *session) execDetached(query string, args ...any) error {
	ctx, cancel := context.WithTimeout(context.Background(), detachedTimeout)
	defer cancel()
	_, err := s.conn.ExecContext(ctx, query, args...)
	return err
}

func execAll(ctx context.Context, conn *sql.Conn, statements ...string) error {
	for _, statement := range statements {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
