package sqlstore

import (
	"context"
	"database/sql"
	"time"
)

// lockSchema takes a lock with an arbitrary id. Every takeover needs that lock,
// so the timeout takes it from a server that freezes while holding it.
const lockSchema = `SELECT set_config('idle_in_transaction_session_timeout', '3s', true), pg_advisory_xact_lock(29395852141492083)`

type postgres struct {
	db     *sql.DB
	holder string // in whose name leases are taken
	lease  time.Duration
}

func (postgres) syntax() syntax {
	return syntax{
		begin:       "BEGIN ISOLATION LEVEL READ COMMITTED",
		lockSchema:  lockSchema,
		bytes:       "BYTEA",
		jsonNumbers: "SELECT unnest(translate($2, '[]', '{}')::bigint[])",
		leaseTables: []string{
			`CREATE TABLE hollows_leases (realm TEXT PRIMARY KEY, holder TEXT NOT NULL,
				pid INTEGER NOT NULL, started TEXT NOT NULL, expires TIMESTAMPTZ NOT NULL)`,
			`CREATE TABLE hollows_servers (id TEXT PRIMARY KEY, address TEXT NOT NULL, token TEXT NOT NULL, offers TEXT NOT NULL,
				pid INTEGER NOT NULL, expires TIMESTAMPTZ NOT NULL)`,
		},
	}
}

func (p postgres) lock(ctx context.Context, s *session) error {
	if err := p.setUp(ctx, s); err != nil {
		return err
	}
	return p.takeLease(ctx, s)
}

// setUp configures a new session, and migrates the schema.
func (postgres) setUp(ctx context.Context, s *session) error {
	err := execAll(ctx, s.conn,
		`SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`,
		// This frees the row locks of a frozen server whose successor, under another login, may not terminate it.
		`SET idle_in_transaction_session_timeout = '1min'`,
	)
	if err != nil {
		return err
	}
	return s.migrate(ctx)
}
