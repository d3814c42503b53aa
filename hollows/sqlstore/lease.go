package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/retry"
)

// DefaultLease is the default of [Config.Lease].
const DefaultLease = 3 * time.Second

const (
	minLease         = 100 * time.Millisecond
	renewalsPerLease = 4
)

// A lease only decides when a realm may be taken. It is the epoch that stops the
// former holder from writing. Only the database's clock is ever read.
const (
	// isLive is true for a row of hollows_leases or hollows_servers that has not
	// expired, and whose connection is open. A killed server's closes at once.
	isLive = `(expires > clock_timestamp() AND pid IN (SELECT pid FROM pg_stat_activity))`
	// expiry is the end of a lease that begins now, and lasts for $1 seconds.
	expiry = `clock_timestamp() + make_interval(secs => $1)`

	selectLease = `SELECT holder, pid, started, ` + isLive + ` FROM hollows_leases WHERE realm = $1`
	// swapLease changes no row if someone has taken the lease since it was read.
	swapLease = `INSERT INTO hollows_leases AS l (expires, realm, holder, pid, started) VALUES (` + expiry + `, $2, $3, $4, $5)
		ON CONFLICT (realm) DO UPDATE SET expires = excluded.expires, holder = excluded.holder, pid = excluded.pid, started = excluded.started
		WHERE l.holder = $6 AND l.pid = $7`
	// renewLease does not wait for the disk, so that a slow one costs no server its realm.
	renewLease = `UPDATE hollows_leases SET expires = ` + expiry + ` WHERE realm = $2 AND holder = $3 AND pid = $4
		RETURNING set_config('synchronous_commit', 'off', true)`
	releaseLease = `DELETE FROM hollows_leases WHERE realm = $1 AND holder = $2 AND pid = $3`
)

// A backend is the PostgreSQL process behind a connection. Its start time tells
// it from a later one with the same pid.
type backend struct {
	pid     int
	started string
}

// takeLease takes the realm's lease for s, and renews it until s is closed.
func (p postgres) takeLease(ctx context.Context, s *session) error {
	var holder string
	var former backend
	var live bool
	switch err := s.conn.QueryRowContext(ctx, selectLease, s.realm).Scan(&holder, &former.pid, &former.started, &live); {
	case err != nil && !errors.Is(err, sql.ErrNoRows):
		return err
	case live && holder != p.holder:
		return realm.ErrInUse
	}
	own, err := replaceBackend(ctx, s, former)
	if err != nil {
		return err
	}
	if changed, err := s.exec(ctx, swapLease, p.lease.Seconds(), s.realm, p.holder, own.pid, own.started, holder, former.pid); changed != 1 {
		return cmp.Or(err, realm.ErrInUse)
	}

	renewing, stop := context.WithCancel(context.WithoutCancel(ctx))
	var renewer sync.WaitGroup
	renewer.Go(func() { p.renew(renewing, s.realm, own) })
	s.unlock = func() {
		stop()
		renewer.Wait()
		_ = s.execDetached(releaseLease, s.realm, p.holder, own.pid) // if this fails, the lease ends with the connection
	}
	return nil
}

// renew uses the pool, so that a long load or commit does not cost the lease.
func (p postgres) renew(ctx context.Context, name string, own backend) {
	for retry.Sleep(ctx, p.lease/renewalsPerLease) == nil {
		attempt, cancel := context.WithTimeout(ctx, p.lease/2)
		// If the lease is lost, the next commit fails and reports it.
		_, _ = p.db.ExecContext(attempt, renewLease, p.lease.Seconds(), name, p.holder, own.pid)
		cancel()
	}
}

// replaceBackend terminates the former holder's backend, which may be in the
// middle of a commit, and returns the one behind s.
func replaceBackend(ctx context.Context, s *session, former backend) (own backend, err error) {
	const started = `extract(epoch FROM backend_start)::text`
	const terminate = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND ` + started + ` = $2 AND usename = session_user`
	const identify = `SELECT pid, COALESCE(` + started + `, '') FROM pg_stat_activity WHERE pid = pg_backend_pid()`

	err = s.transact(ctx, func() error {
		// Backends belong to the login. A role that it has assumed can neither see nor end them.
		if err := execAll(ctx, s.conn, "SET LOCAL ROLE NONE"); err != nil {
			return err
		}
		if _, err := s.conn.ExecContext(ctx, terminate, former.pid, former.started); err != nil {
			return err
		}
		return s.conn.QueryRowContext(ctx, identify).Scan(&own.pid, &own.started)
	})
	return own, err
}
