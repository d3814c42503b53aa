// Package live holds what the three live wrappers share: their life cycle, a
// wake-up timer, and the choice of a seed. The wrapper's mutex guards a
// [Lifecycle] and a [Timer].
package live

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"time"
)

var (
	// ErrStopped means that a wrapper's Run has returned.
	ErrStopped = errors.New("the world has stopped")
	// ErrRunning means that Run was called while it was already running.
	ErrRunning = errors.New("the world is already running: call Run once")
)

// A Lifecycle goes from new to running to stopped, and never back.
type Lifecycle struct {
	running, stopped bool
}

// Start marks the start of Run. It fails with [ErrRunning] or [ErrStopped] if
// Run has been called before.
func (l *Lifecycle) Start() error {
	switch {
	case l.stopped:
		return ErrStopped
	case l.running:
		return ErrRunning
	}
	l.running = true
	return nil
}

// Running reports whether Run has started and has not returned.
func (l *Lifecycle) Running() bool { return l.running && !l.stopped }

// Stop marks the end of Run.
func (l *Lifecycle) Stop() { l.stopped = true }

// Err returns [ErrStopped] after Stop, and nil until then.
func (l *Lifecycle) Err() error {
	if l.stopped {
		return ErrStopped
	}
	return nil
}

// A Timer wakes Run when something is due. It is only ever moved earlier,
// because one needless wake-up costs less than resetting it after every input.
type Timer struct {
	timer *time.Timer
	at    time.Time // zero if it is not set
}

// NewTimer returns a timer that is not set.
func NewTimer() *Timer {
	t := &Timer{timer: time.NewTimer(0)}
	t.Stop()
	return t
}

// C returns the channel on which the timer fires. Receiving needs no lock. Call
// [Timer.Stop] afterwards, so that the timer can be set to a later time.
func (t *Timer) C() <-chan time.Time { return t.timer.C }

// ResetIfEarlier sets the timer to fire at a time, unless it is set for sooner.
func (t *Timer) ResetIfEarlier(at time.Time) {
	if t.at.IsZero() || at.Before(t.at) {
		t.at = at
		t.timer.Reset(time.Until(at))
	}
}

// Stop unsets the timer.
func (t *Timer) Stop() {
	t.at = time.Time{}
	t.timer.Stop()
}

// Seed returns configured or, if that is zero, a seed from crypto/rand.
func Seed(configured uint64) uint64 {
	for configured == 0 {
		var random [8]byte
		_, _ = rand.Read(random[:]) // documented never to fail
		configured = binary.LittleEndian.Uint64(random[:])
	}
	return configured
}
