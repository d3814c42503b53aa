package sqlstore

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

type sqlite struct{}

// durableSettings make a connection's commits and checkpoints survive a power cut.
var durableSettings = []string{"PRAGMA busy_timeout = 5000", "PRAGMA synchronous = FULL", "PRAGMA fullfsync = ON"}

func (sqlite) syntax() syntax {
	return syntax{
		begin:       "BEGIN IMMEDIATE",
		lockSchema:  "SELECT 1",
		checkpoint:  "PRAGMA main.wal_checkpoint(PASSIVE)",
		bytes:       "BLOB",
		jsonNumbers: "SELECT value FROM json_each($2)",
	}
}

// lock attaches an empty database in exclusive mode. That is a file lock which
// works wherever SQLite does, and leaves the main file free for other realms.
func (sqlite) lock(ctx context.Context, s *session) error {
	conn := s.conn
	s.unlock = func() { _ = s.execDetached("DETACH DATABASE hollows_lock") }
	var file, version string
	err := execAll(ctx, conn, durableSettings...)
	if err == nil {
		err = conn.QueryRowContext(ctx, `SELECT file, sqlite_version() FROM pragma_database_list WHERE name = 'main'`).Scan(&file, &version)
	}
	if err != nil || file == "" {
		return cmp.Or(err, errors.New("the SQLite database is not in a file: name one, or use realm.New"))
	}
	s.concurrentCheckpoints = allowsConcurrentCheckpoint(version)
	path := strings.ReplaceAll(file+"-"+s.realm+".lock", "'", "''")
	err = execAll(ctx, conn,
		"PRAGMA journal_mode = WAL",
		// Play rewrites the same pages, so 32 MB of cache saves most reads.
		"PRAGMA cache_size = -32000",
		// SQLite's own checkpoint delays a commit, so let it start only if the log reaches 128 MB.
		"PRAGMA wal_autocheckpoint = 32000",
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
	if err != nil {
		return err
	}
	return s.migrate(ctx)
}
