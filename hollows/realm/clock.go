package realm

import (
	"context"
	"fmt"
	"time"
)

// If the wall clock is set back by up to maxClockSkew, game time waits for it.
const maxClockSkew = 100 * time.Millisecond

// A clock gives the game time: the wall clock's, or start if it is manual, plus
// the time passed by Realm.Advance.
type clock struct {
	manual bool
	start  time.Time
	offset time.Duration
}

func (c clock) now() time.Time {
	if c.manual {
		return c.start.Add(c.offset)
	}
	return time.Now().Add(c.offset)
}

// Advance passes d of game time at once, with all that falls due in it. Unless
// [Config.ManualClock] is set, game time then runs that far ahead of the wall clock.
func (r *Realm) Advance(ctx context.Context, d time.Duration) error {
	return r.do(ctx, func(s *state) error {
		if d < 0 || r.clock.offset+d < 0 {
			return fmt.Errorf("realm: cannot advance by %v: use 0 or more, and under 292 years in all", d)
		}
		if r.commits.clockPaused {
			return unavailable()
		}
		r.clock.offset += d
		s.now = s.now.Add(d)
		s.queueEvents(noAgent, s.world.Advance(s.now))
		return nil
	})
}

// setTimer makes Run wake when something is next due. The caller holds r.mu.
func (r *Realm) setTimer() {
	world := r.state.world
	due, ok := world.NextDue()
	if !ok || r.clock.manual || r.commits.clockPaused {
		return
	}
	r.timer.ResetIfEarlier(due.Add(-r.clock.offset))
	if world.HasDeadlines() {
		r.timer.ResetIfEarlier(world.Now().Add(r.stallCheckInterval() - r.clock.offset))
	}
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
