package sqlstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"hash/crc32"
	"strings"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

type sqlite struct{}

func (sqlite) syntax() syntax {
	return syntax{
		begin:       "BEGIN IMMEDIATE",
		lockSchema:  "SELECT 1",
		unlock:      "DETACH DATABASE hollows_lock",
		checkpoint:  "PRAGMA main.wal_checkpoint(PASSIVE)",
		bytes:       "BLOB",
		jsonNumbers: "SELECT value FROM json_each($2)",
	}
}

// lock attaches an empty database in exclusive mode. That is a file lock which
// works wherever SQLite does, and leaves the main file free for other realms.
func (sqlite) lock(ctx context.Context, conn *sql.Conn, name string) error {
	var file string
	err := execAll(ctx, conn, "PRAGMA busy_timeout = 5000", "PRAGMA synchronous = FULL", "PRAGMA fullfsync = ON")
	if err == nil {
		err = conn.QueryRowContext(ctx, `SELECT file FROM pragma_database_list WHERE name = 'main'`).Scan(&file)
	}
	if err != nil || file == "" {
		return cmp.Or(err, errors.New("the SQLite database is not in a file: name one, or use realm.New"))
	}
	path := strings.ReplaceAll(file+"-"+name+".lock", "'", "''")
	err = execAll(ctx, conn,
		"PRAGMA journal_mode = WAL",
		// Play rewrites the same pages, so 32 MB of cache and of log save most reads and checkpoints.
		"PRAGMA cache_size = -32000",
		"PRAGMA wal_autocheckpoint = 8000",
		"PRAGMA temp_store = MEMORY", // or each large statement writes an undo file
		"PRAGMA secure_delete = ON",  // so that free pages keep nothing of an erased agent
		"PRAGMA busy_timeout = 0",
		"ATTACH DATABASE '"+path+"' AS hollows_lock",
		"PRAGMA hollows_lock.journal_mode = OFF",
		"PRAGMA hollows_lock.locking_mode = EXCLUSIVE",
		"PRAGMA hollows_lock.user_version = 1", // the first write takes the lock
		"PRAGMA busy_timeout = 5000",
	)
	// Drivers have their own error types, but all pass on SQLite's text.
	if err != nil && strings.Contains(err.Error(), "database is locked") {
		return realm.ErrInUse
	}
	return err
}

// postgres remembers the backend that last held the lock for this Store.
type postgres struct {
	pid     int
	started string
}

func (*postgres) syntax() syntax {
	return syntax{
		begin:       "BEGIN ISOLATION LEVEL READ COMMITTED",
		lockSchema:  "SELECT pg_advisory_xact_lock(29395852141492083)", // an arbitrary lock id
		unlock:      "SELECT pg_advisory_unlock_all()",
		bytes:       "BYTEA",
		jsonNumbers: "SELECT unnest(translate($2, '[]', '{}')::bigint[])",
	}
}

func (p *postgres) lock(ctx context.Context, conn *sql.Conn, name string) error {
	err := execAll(ctx, conn,
		`SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`,
		// If this machine vanishes, the database frees the lock in about 10 s, not hours.
		`SELECT set_config('tcp_keepalives_idle', '4', false), set_config('tcp_keepalives_interval', '2', false),
			set_config('tcp_keepalives_count', '3', false), set_config('tcp_user_timeout', '10000', false)`,
	)
	if err != nil {
		return err
	}
	holder, err := p.terminateStaleBackend(ctx, conn)
	if err != nil {
		return err
	}
	const tryLock = `SELECT pg_try_advisory_lock(oid::int, $1) FROM pg_namespace WHERE nspname = current_schema()`
	var locked bool
	err = conn.QueryRowContext(ctx, tryLock, int32(crc32.ChecksumIEEE([]byte(name)))).Scan(&locked)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return errors.New("no schema in the search_path exists")
	case err != nil || !locked:
		return cmp.Or(err, realm.ErrInUse)
	}
	*p = holder
	return nil
}

// terminateStaleBackend ends the backend that last held the lock, since the database may
// not have noticed that its connection is dead, and returns the one behind conn.
func (p *postgres) terminateStaleBackend(ctx context.Context, conn *sql.Conn) (current postgres, err error) {
	const started = `extract(epoch FROM backend_start)::text`
	const terminate = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE pid = $1 AND ` + started + ` = $2 AND pid <> pg_backend_pid()`
	const identify = `SELECT pid, COALESCE(` + started + `, '') FROM pg_stat_activity WHERE pid = pg_backend_pid()`

	// Backends belong to the login. A role that it has assumed can neither see nor end them.
	if err := execAll(ctx, conn, "BEGIN", "SET LOCAL ROLE NONE"); err != nil {
		return current, err
	}
	if _, err := conn.ExecContext(ctx, terminate, p.pid, p.started); err != nil {
		return current, err
	}
	if err := conn.QueryRowContext(ctx, identify).Scan(&current.pid, &current.started); err != nil {
		return current, err
	}
	return current, execAll(ctx, conn, "COMMIT")
}

func execAll(ctx context.Context, conn *sql.Conn, statements ...string) error {
	for _, statement := range statements {
		if _, err := conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
