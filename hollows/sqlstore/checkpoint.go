package sqlstore

import (
	"context"
	"time"
)

// SQLite commits to a write-ahead log. A checkpoint copies the log into the
// main file, so that the main file alone holds the whole realm.
const (
	checkpointIdle     = 250 * time.Millisecond // with nothing written
	checkpointMaxDelay = 5 * time.Second        // after a write, however busy the store is
)

// scheduleCheckpoint follows each write. The caller holds s.mu.
func (s *Store) scheduleCheckpoint() {
	if s.session.checkpoint == "" {
		return
	}
	if s.checkpointBy.IsZero() {
		s.checkpointBy = time.Now().Add(checkpointMaxDelay)
	}
	delay := min(checkpointIdle, time.Until(s.checkpointBy))
	if s.checkpointTimer == nil {
		s.checkpointTimer = time.AfterFunc(delay, s.checkpointOrRetry)
	} else {
		s.checkpointTimer.Reset(delay)
	}
}

func (s *Store) checkpointOrRetry() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.checkpointBy = time.Time{}
	if s.session != nil && !s.session.runCheckpoint() {
		s.scheduleCheckpoint()
	}
}

// runCheckpoint reports whether the whole log was copied, which a reader can
// prevent. A failure loses nothing, since the log still holds every commit.
func (s *session) runCheckpoint() bool {
	var busy, logged, copied int
	err := s.conn.QueryRowContext(context.Background(), s.checkpoint).Scan(&busy, &logged, &copied)
	return err == nil && busy == 0 && copied == logged
}
