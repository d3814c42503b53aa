package sqlstore

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"
)

// SQLite commits to a write-ahead log. A checkpoint copies the log into the
// main file, so that the main file alone holds the whole realm.
const (
	checkpointIdle     = 250 * time.Millisecond // with nothing written
	checkpointMaxDelay = 5 * time.Second        // after a write, however busy the store is

	// A checkpoint starts at once when the log holds this many records.
	checkpointRecords = 5000
	// A log of this many records is copied on a second connection, so that commits need not wait.
	concurrentCheckpointRecords = 500
	// connectionWait is how long a checkpoint waits for that connection.
	connectionWait = 250 * time.Millisecond
)

// scheduleCheckpoint counts the records that were just written, and sets the time
// of the next checkpoint. The caller holds s.mu.
func (s *Store) scheduleCheckpoint(records int) {
	if s.session.checkpoint == "" {
		return
	}
	if s.checkpointBy.IsZero() {
		s.checkpointBy = time.Now().Add(checkpointMaxDelay)
	}
	if s.loggedRecords += records; s.loggedRecords >= checkpointRecords {
		s.checkpointBy = time.Now()
	}
	delay := min(checkpointIdle, time.Until(s.checkpointBy))
	if s.checkpointTimer == nil {
		s.checkpointTimer = time.AfterFunc(delay, s.checkpointOrRetry)
	} else {
		s.checkpointTimer.Reset(delay)
	}
}

// checkpointOrRetry copies most of a long log while commits go on, and the rest
// while they wait. SQLite reuses a log only once all of it has been copied.
func (s *Store) checkpointOrRetry() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.checkpointing.TryAcquire(1) {
		return // the one under way will copy these commits too
	}
	defer s.checkpointing.Release(1)
	if s.session != nil && s.session.concurrentCheckpoints && s.loggedRecords >= concurrentCheckpointRecords {
		query := s.session.checkpoint
		s.mu.Unlock()
		checkpointConcurrently(s.db, query)
		s.mu.Lock()
	}
	s.checkpointBy, s.loggedRecords = time.Time{}, 0
	if s.session != nil && !runCheckpoint(s.session.conn, s.session.checkpoint) {
		s.scheduleCheckpoint(0)
	}
}

// checkpointConcurrently uses a connection from the pool, and gives up if none is soon free.
func checkpointConcurrently(db *sql.DB, query string) {
	ctx, cancel := context.WithTimeout(context.Background(), connectionWait)
	defer cancel()
	conn, err := db.Conn(ctx)
	if err != nil {
		return
	}
	defer discard(conn)
	if execAll(ctx, conn, durableSettings...) != nil {
		return
	}
	// Half of the work is to sync the main file, and SQLite skips that if a commit arrives
	// while it copies. The later passes have little to copy, so one of them usually syncs.
	for range 3 {
		runCheckpoint(conn, query)
	}
}

// allowsConcurrentCheckpoint is false before SQLite 3.51.3, where a commit that
// restarts the log just as a checkpoint begins can corrupt the database.
func allowsConcurrentCheckpoint(version string) bool {
	var major, minor, patch int
	_, err := fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch)
	return err == nil && slices.Compare([]int{major, minor, patch}, []int{3, 51, 3}) >= 0
}

// runCheckpoint reports whether the whole log was copied, which a reader can
// prevent. A failure loses nothing, since the log still holds every commit.
func runCheckpoint(conn *sql.Conn, query string) bool {
	var busy, logged, copied int
	err := conn.QueryRowContext(context.Background(), query).Scan(&busy, &logged, &copied)
	return err == nil && busy == 0 && copied == logged
}
