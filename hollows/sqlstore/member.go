package sqlstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"strings"
	"time"
)

const (
	putServer = `INSERT INTO hollows_servers (expires, id, address, token, offers, pid) VALUES (` + expiry + `, $2, $3, $4, $5, pg_backend_pid())
		ON CONFLICT (id) DO UPDATE SET expires = excluded.expires, offers = excluded.offers, pid = excluded.pid`
	deleteServer  = `DELETE FROM hollows_servers WHERE id = $1`
	deleteExpired = `DELETE FROM hollows_servers WHERE expires < clock_timestamp()`
	selectServers = `SELECT id, address, token, offers FROM hollows_servers WHERE ` + isLive + ` ORDER BY id`
	selectOwners  = `SELECT realm, holder FROM hollows_leases WHERE ` + isLive
)

// A Server is a live [Member], as the others see it.
type Server struct {
	ID      string
	Address string   // where the others reach it
	Token   string   // a secret, by which a caller proves that it can read the database
	Offers  []string // the realms that it is willing to take
}

// A Roster is the state of a cluster at one heartbeat.
type Roster struct {
	// Servers is in order of ID.
	Servers []Server
	// Owners gives the ID of the holder of each realm that has one. A [Store]
	// from [New] has an ID too, but is not among the Servers.
	Owners map[string]string
}

// A Member is one of several servers that share the realms of a PostgreSQL
// database. Package hollowscluster is built on it, and is what most hosts want.
//
// It keeps one of the pool's connections to itself. [Member.Heartbeat] and
// [Member.Close] must be called from one goroutine at a time.
type Member struct {
	engine  postgres
	self    Server
	session *session // nil until it is needed, and after a failure
}

// NewMember returns a Member with a new ID and token, which joins at its first
// heartbeat. The lease is as in [Config], and applies to its membership too.
func NewMember(db *sql.DB, address string, lease time.Duration) (*Member, error) {
	if err := (Config{Lease: lease}).Validate(); err != nil {
		return nil, err
	}
	self := Server{ID: rand.Text(), Address: address, Token: rand.Text()}
	return &Member{engine: postgres{db: db, holder: self.ID, lease: cmp.Or(lease, DefaultLease)}, self: self}, nil
}

// Self returns the member's ID, address and token.
func (m *Member) Self() Server { return m.self }

// Heartbeat keeps m in the roster for the length of one lease, with the realms
// that it now offers to take, and returns the roster.
func (m *Member) Heartbeat(ctx context.Context, offers []string) (roster Roster, err error) {
	if m.session == nil {
		err = m.connect(ctx)
	}
	if err == nil {
		_, err = m.session.exec(ctx, putServer, m.engine.lease.Seconds(), m.self.ID, m.self.Address, m.self.Token, strings.Join(offers, " "))
	}
	if err == nil {
		roster, err = m.readRoster(ctx)
	}
	if err != nil {
		_ = m.Close()
		return Roster{}, fmt.Errorf("sqlstore: sending a heartbeat: %w", err)
	}
	return roster, nil
}

func (m *Member) connect(ctx context.Context) error {
	s, err := newSession(ctx, m.engine.db, m.engine.syntax(), "")
	if err != nil {
		return err
	}
	m.session = s
	s.unlock = func() { _ = s.execDetached(deleteServer, m.self.ID) } // if this fails, the row is dead with the connection
	if err := m.engine.setUp(ctx, s); err != nil {
		return err
	}
	// A heartbeat is worth nothing after a crash of the database, so it need not wait for the disk.
	return execAll(ctx, s.conn, "SET synchronous_commit = off", deleteExpired)
}

func (m *Member) readRoster(ctx context.Context) (Roster, error) {
	roster := Roster{Owners: make(map[string]string)}
	var name, holder, offers string
	var server Server
	err := m.forEachRow(ctx, selectOwners, func() { roster.Owners[name] = holder }, &name, &holder)
	if err != nil {
		return roster, err
	}
	err = m.forEachRow(ctx, selectServers, func() {
		server.Offers = strings.Fields(offers)
		roster.Servers = append(roster.Servers, server)
	}, &server.ID, &server.Address, &server.Token, &offers)
	return roster, err
}

// forEachRow scans each row of a query into columns, and then calls visit.
func (m *Member) forEachRow(ctx context.Context, query string, visit func(), columns ...any) error {
	rows, err := m.session.conn.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// Acquire returns a Store that holds a realm's lease in m's name, or fails with
// [realm.ErrInUse]. Close that Store before acquiring the same realm again.
func (m *Member) Acquire(ctx context.Context, name string) (*Store, error) {
	s, err := newStore(m.engine.db, Config{Dialect: PostgreSQL, Realm: name, Lease: m.engine.lease}, m.self.ID)
	if err != nil {
		return nil, err
	}
	if err := s.withSession(ctx, func(*session) error { return nil }); err != nil {
		return nil, s.wrapError("acquiring", err)
	}
	return s, nil
}

// Close leaves the roster, until the next heartbeat. It closes no Store, and
// always returns nil.
func (m *Member) Close() error {
	if m.session != nil {
		m.session.close()
		m.session = nil
	}
	return nil
}
