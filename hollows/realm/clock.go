package realm

import (
	"context"
	"errors"
	"time"
)

const (
	storeCheckInterval = 5 * time.Second
	// maxClockLead is how far game time may be ahead of a clock that was set back,
	// and simply wait for it.
	maxClockLead = 100 * time.Millisecond
)

// Run keeps the realm's time until ctx ends, and then returns nil. Rounds time
// out, offers expire and seasons end on time, whether or not anyone calls; in
// between, Run sleeps.
//
// A stall, such as a stopped process, a sleeping laptop or a clock that jumps
// ahead, is like a restart: every open fight gets a whole new deadline. If the
// clock is set back, game time follows it, and every wait has as long left as it had.
//
// With a store, Run also reloads the realm after a failed commit, for as long as
// that takes, and finishes the last commit before it returns. It gives up only
// with [ErrStale] or [hollows.ErrBadSave].
//
// A realm runs once. When Run returns, the channels from [Realm.Subscribe] and
// [Realm.Watch] are closed, and further calls fail with [ErrStopped].
func (r *Realm) Run(ctx context.Context) error {
	if err := r.start(); err != nil {
		return err
	}
	defer r.stop()
	var heartbeat <-chan time.Time
	if r.store != nil {
		heartbeat = time.Tick(storeCheckInterval)
	}
	for {
		r.tick()
		select {
		case <-ctx.Done():
			return nil
		case <-r.alarm.timer.C:
		case <-heartbeat:
			r.checkStore()
		case cause := <-r.journal.failed:
			if err := r.reload(ctx, cause); err != nil {
				return err
			}
		}
	}
}

// tick is a step that only lets time pass, and has the alarm set afresh.
func (r *Realm) tick() {
	_, _ = r.apply(func(*state) { r.alarm.cancel() }) // while the store is down, no time passes
}

// catchUp brings game time to that of the current step. The caller holds r.mu.
func (r *Realm) catchUp() {
	s := &r.state
	elapsed := s.now.Sub(s.world.Now()) // by the wall clock, which counts a laptop's sleep
	switch {
	case elapsed < -maxClockLead:
		s.world.SetClock(s.now)
		r.alarm.cancel()
		s.changed = true
		s.outbox = append(s.outbox, news{resumed: true})
	case r.journal.holdsClock(s):
	case r.running && s.world.HasDeadlines() && elapsed > 2*r.stallCheckInterval():
		s.record(nobody, s.world.Resume(s.now))
		s.changed = true
		s.outbox = append(s.outbox, news{resumed: true})
	default:
		s.record(nobody, s.world.Advance(s.now))
	}
}

// stallCheckInterval is how often Run takes a step while a round can time out.
// Twice as long with no step is a stall.
func (r *Realm) stallCheckInterval() time.Duration {
	if timeout := r.config.RoundTimeout; timeout > 0 {
		return min(max(timeout/4, 25*time.Millisecond), time.Second)
	}
	return time.Second
}

func (r *Realm) start() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.stopped:
		return ErrStopped
	case r.running:
		return errors.New("realm: already running: call Run once")
	}
	r.running = true
	return nil
}

func (r *Realm) stop() {
	r.mu.Lock()
	r.stopped = true
	r.alarm.cancel()
	r.mu.Unlock()

	r.journal.writer.Wait()
	r.events.Close()
	r.watchers.close()
}

// An alarm wakes Run. It is only ever brought forward: most deadlines are met,
// and waking once for nothing is cheaper than moving the timer after each move.
type alarm struct {
	timer *time.Timer
	at    time.Time // zero if it is not set
}

func newAlarm() alarm {
	a := alarm{timer: time.NewTimer(0)}
	a.cancel()
	return a
}

// ringBy makes the alarm ring at t, unless it is set for sooner.
func (a *alarm) ringBy(t time.Time) {
	if a.at.IsZero() || t.Before(a.at) {
		a.at = t
		a.timer.Reset(time.Until(t))
	}
}

func (a *alarm) cancel() {
	a.at = time.Time{}
	a.timer.Stop()
}
