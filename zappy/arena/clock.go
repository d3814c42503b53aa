package arena

import (
	"context"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/zappy"
)

// Run keeps the arena's time until ctx ends, and then returns the result of
// [Arena.Close]. It sleeps until something is due, and carries on after a victory.
//
// If the process stalls, as under SIGSTOP, the game is paused for that time: the
// missed ticks are not played.
//
// An arena runs once. When Run returns, all seats and subscriptions end, and
// further changes fail with [ErrStopped].
func (a *Arena) Run(ctx context.Context) error {
	if err := a.start(); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return a.Close()
		case <-a.stopped:
			return a.Close()
		case <-a.timer.C():
			_ = a.step(a.clearTimer) // fails only once a.stopped is closed
		case <-a.recording.timer.C():
			a.mu.Lock()
			a.recording.flush()
			a.mu.Unlock()
		}
	}
}

func (a *Arena) start() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	err := a.lifecycle.Start()
	a.running = a.running || err == nil
	return err
}

// Advance passes d of game time at once, at the current frequency, even if no
// player has joined. Parts of a tick add up. When it returns, the replies and
// events of that time can be read.
//
// A lockstep game takes it only with [Config.ManualClock], and needs [Arena.Run].
// It waits for the players as usual, and Advance returns when they have all had
// their turn on the last tick. If ctx ends first, the time still passes.
func (a *Arena) Advance(ctx context.Context, d time.Duration) error {
	if d < 0 {
		return fmt.Errorf("arena: cannot advance by the negative duration %v: %w", d, zappy.ErrWrongTime)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if a.config.Lockstep {
		if !a.config.ManualClock {
			return fmt.Errorf("%w: a lockstep game needs ManualClock to be advanced by hand", zappy.ErrBadConfig)
		}
		return a.advanceInLockstep(ctx, d)
	}
	return a.step(func(g *game) error {
		frequency, c := a.frequency.Load(), g.clock
		if !c.started() {
			c.at = g.now
		}
		c.at = c.at.Add(-d)
		g.advance(c.tickAt(g.now, frequency))
		if g.clock.started() {
			g.clock = c.rescaled(g.now, frequency, frequency)
		} else {
			g.clock.tick = g.world.Now()
		}
		g.batcher.release()
		return nil
	})
}

// step makes every change to the game: it brings the game up to the present,
// calls change, and sets the timer for whatever is due next.
func (a *Arena) step(change func(*game) error) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	g := a.catchUp()
	if err := a.lifecycle.Err(); err != nil {
		return err
	}
	err := change(g)
	g = a.game.Load()
	if a.config.Turbo && g.clock.started() && g.everyTeamHasJoined() {
		g.skip()
	}
	if g.lockstep != nil {
		if deadline := g.lockstep.run(); !deadline.IsZero() {
			a.wakeBy(deadline)
		}
	}
	if stopErr := a.lifecycle.Err(); stopErr != nil { // a write has failed
		return fmt.Errorf("%w: %w", stopErr, a.closeErr)
	}
	if due, ok := g.world.NextDue(); ok && g.clock.started() && !a.config.ManualClock {
		a.wakeBy(g.clock.timeOf(due, a.frequency.Load()))
		a.wakeBy(g.now.Add(longestSleep))
	}
	if g.batcher.releaseDue(g.now); len(g.batcher.seats) > 0 {
		a.wakeBy(g.batcher.until)
	}
	return err
}

// catchUp plays the ticks that have passed on the real clock, and returns the game.
func (a *Arena) catchUp() *game {
	g := a.game.Load()
	if a.lifecycle.Err() != nil {
		return g
	}
	if g.lockstep != nil {
		g.lockstep.restartAllowanceIfStalled()
		return g
	}
	if a.config.ManualClock {
		return g
	}
	before := g.now
	g.now = time.Now()
	g.batcher.tune(len(g.seats), a.frequency.Load())
	if g.clock.started() {
		if a.stalled(before, g.now) {
			g.clock.at = g.clock.at.Add(g.now.Sub(before))
			a.countStall(g.now.Sub(before))
		}
		g.advance(g.clock.tickAt(g.now, a.frequency.Load()))
	}
	return g
}

const (
	// longestSleep makes Run wake while anything is pending, so that a stall is
	// noticed even if it ends before the next thing is due.
	longestSleep = time.Second

	// Being later than stallTicks is a stall. The bounds keep ordinary scheduling
	// delays from counting at a high frequency, and long stalls from passing at a low one.
	stallTicks         = 100
	minStall, maxStall = 50 * time.Millisecond, time.Second
)

// stalled reports whether the process stood still between the previous step and
// now: Run's timer is long overdue, and no other call was served either.
func (a *Arena) stalled(previous, now time.Time) bool {
	if !a.running || a.wakeAt.IsZero() {
		return false
	}
	late := min(now.Sub(a.wakeAt), now.Sub(previous))
	margin := stallTicks * time.Second / time.Duration(a.frequency.Load())
	if a.config.Lockstep { // its ticks have no length
		margin = a.config.Allowance / 4
	}
	return late > min(max(margin, minStall), maxStall)
}

func (a *Arena) countStall(d time.Duration) {
	a.stats.Stalls++
	a.config.Logger.Warn("the process stalled, so the game was paused", "for", d)
}

func (a *Arena) wakeBy(t time.Time) {
	if a.wakeAt.IsZero() || t.Before(a.wakeAt) {
		a.wakeAt = t
		a.timer.ResetIfEarlier(t)
	}
}

func (a *Arena) clearTimer(*game) error {
	a.wakeAt = time.Time{}
	a.timer.Stop()
	return nil
}

// Frequency returns the ticks in a second.
func (a *Arena) Frequency() int { return int(a.frequency.Load()) }

// SetFrequency changes the ticks in a second from now on, for commands under
// way too. Outside 1 to [MaxFrequency] the error wraps [zappy.ErrBadConfig].
func (a *Arena) SetFrequency(frequency int) error {
	if err := checkFrequency(frequency); err != nil {
		return err
	}
	return a.step(func(g *game) error {
		if old := a.frequency.Swap(int64(frequency)); g.clock.started() {
			g.clock = g.clock.rescaled(g.now, old, int64(frequency))
		}
		g.events.Publish(Event{Event: zappy.Event{Tick: g.world.Now()}, Frequency: frequency})
		return nil
	})
}

func checkFrequency(frequency int) error {
	if frequency < 1 || frequency > MaxFrequency {
		return fmt.Errorf("%w: the frequency is %d: use 1 to %d", zappy.ErrBadConfig, frequency, MaxFrequency)
	}
	return nil
}

// A clock ties one tick to the time at which it began. Every other time is
// worked out from that pair, so rounding and late wake-ups never add up.
type clock struct {
	tick zappy.Tick
	at   time.Time // zero until the first player joins, and in lockstep unless the clock is manual
}

const second = int64(time.Second)

func (c clock) started() bool { return !c.at.IsZero() }

func (c clock) tickAt(t time.Time, frequency int64) zappy.Tick {
	elapsed := int64(t.Sub(c.at))
	return c.tick + zappy.Tick(elapsed/second*frequency+elapsed%second*frequency/second)
}

// timeOf returns the first time at which tickAt gives the tick, or a century
// on if that is sooner.
func (c clock) timeOf(tick zappy.Tick, frequency int64) time.Time {
	const century = 100 * 365 * 24 * 60 * 60
	ticks := min(int64(tick-c.tick), century*frequency)
	return c.at.Add(time.Duration(ticks/frequency*second + (ticks%frequency*second+frequency-1)/frequency))
}

// rescaled returns the clock for another frequency. It keeps the part of the
// current tick that has passed, or else frequent changes would stop time.
func (c clock) rescaled(now time.Time, from, to int64) clock {
	tick := c.tickAt(now, from)
	passed := int64(now.Sub(c.timeOf(tick, from)))
	return clock{tick: tick, at: now.Add(-time.Duration(passed * from / to))}
}
