package realm

import (
	"context"
	"time"
)

const (
	storeCheckInterval = 5 * time.Second
	// If the wall clock is set back by up to maxClockSkew, game time waits for it.
	maxClockSkew = 100 * time.Millisecond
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
		case <-r.timer.C():
		case <-heartbeat:
			r.checkStore()
		case cause := <-r.commits.reloadCause:
			if err := r.reload(ctx, cause); err != nil {
				return err
			}
		}
	}
}

// tick is a step that only passes time and resets the timer.
func (r *Realm) tick() {
	_, _ = r.runStep(func(*state) { r.timer.Stop() }) // while the store is down, no time passes
}

// syncClock moves game time to that of the current step. The caller holds r.mu.
func (r *Realm) syncClock() {
	s := &r.state
	elapsed := s.now.Sub(s.world.Now()) // by the wall clock, which counts a laptop's sleep
	switch {
	case elapsed < -maxClockSkew:
		s.world.SetClock(s.now)
		r.timer.Stop()
		s.changed = true
		s.outbox = append(s.outbox, eventBatch{resumed: true})
	case r.commits.pausesClock(s):
	case r.life.Running() && s.world.HasDeadlines() && elapsed > 2*r.stallCheckInterval():
		s.queueEvents(noAgent, s.world.Resume(s.now))
		s.changed = true
		s.outbox = append(s.outbox, eventBatch{resumed: true})
	default:
		s.queueEvents(noAgent, s.world.Advance(s.now))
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
	return r.life.Start()
}

func (r *Realm) stop() {
	r.mu.Lock()
	r.life.Stop()
	r.timer.Stop()
	r.mu.Unlock()

	r.commits.writer.Wait()
	r.events.Close()
	r.watchers.close()
}
