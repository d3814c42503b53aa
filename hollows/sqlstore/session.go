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
	lockPatience = 500 * time.Millisecond
	lockPause    = 25 * time.Millisecond
	// tidyTimeout bounds what is done after the caller's context may have ended.
	tidyTimeout = time.Second
)

// An engine is what differs between databases.
type engine interface {
	// lock sets up a new connection for durable commits, and takes the realm's
	// lock for as long as the connection lasts, or fails with realm.ErrInUse.
	lock(ctx context.Context, conn *sql.Conn, name string) error
	syntax() syntax
}

type syntax struct {
	begin       string // starts a transaction that will write
	guardSchema string // keeps other realms from making the tables meanwhile
	unlock      string
	checkpoint  string // empty if the database needs none from us
	bytes       string // the type of a column of bytes
}

// A session is the connection that holds a realm's lock. Every write goes
// through it, so none can outlive the lock.
type session struct {
	syntax
	conn       *sql.Conn
	realm      string
	statements map[string]*sql.Stmt
	begun      bool // whether a transaction may be open
}

func openSession(ctx context.Context, db *sql.DB, e engine, name string) (*session, error) {
	for giveUp := time.Now().Add(lockPatience); ; time.Sleep(lockPause) {
		conn, err := db.Conn(ctx)
		if err != nil {
			return nil, err
		}
		s := &session{syntax: e.syntax(), conn: conn, realm: name, statements: make(map[string]*sql.Stmt)}
		if err = e.lock(ctx, conn, name); err == nil {
			err = s.transact(ctx, func() error { return s.checkSchema(ctx) })
		}
		if err == nil {
			return s, nil
		}
		s.close()
		if !errors.Is(err, realm.ErrInUse) {
			return nil, err
		}
		if time.Now().After(giveUp) {
			return nil, fmt.Errorf("%w: stop that one first, or give this realm another name", err)
		}
	}
}

// transact leaves a failed transaction open, for recover or close to end. It
// uses no sql.Tx, which would prepare every statement afresh.
func (s *session) transact(ctx context.Context, do func() error) error {
	s.begun = true
	if _, err := s.conn.ExecContext(ctx, s.begin); err != nil {
		return err
	}
	if err := do(); err != nil {
		return err
	}
	_, err := s.conn.ExecContext(ctx, "COMMIT")
	s.begun = err != nil
	return err
}

// exec runs a statement that will be needed again, and returns how many rows it changed.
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

// recover rolls back after a failure, and reports whether the session can go on.
func (s *session) recover() bool {
	query := "SELECT 1"
	if s.begun {
		query, s.begun = "ROLLBACK", false
	}
	return s.tidy(query) == nil
}

// close ends the connection for good, so that the pool never hands out its lock
// or its settings. The database would free the lock anyway, but not at once.
func (s *session) close() {
	if s.recover() {
		_ = s.tidy(s.unlock)
	}
	for _, statement := range s.statements {
		_ = statement.Close()
	}
	_ = s.conn.Raw(func(any) error { return driver.ErrBadConn })
}

func (s *session) tidy(query string) error {
	ctx, cancel := context.WithTimeout(context.Background(), tidyTimeout)
	defer cancel()
	_, err := s.conn.ExecContext(ctx, query)
	return err
}
