package arena

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/zappy"
)

// Run keeps the arena's time until ctx ends, and then returns nil. It sleeps
// until something is due, and carries on after a victory.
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
	defer a.stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-a.alarm.timer.C:
			if err := a.step(a.forgetAlarm); err != nil {
				return err
			}
		}
	}
}

func (a *Arena) start() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.stopped:
		return ErrStopped
	case a.running:
		return errors.New("arena: already running: call Run once")
	}
	a.running = true
	return nil
}

func (a *Arena) stop() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stopped = true
	a.alarm.timer.Stop()
	a.game.Load().close(ErrStopped)
}

// step is the way to change the game: it brings the game up to the present,
// makes the change, and sees that Run wakes for whatever is due next.
func (a *Arena) step(change func(*game) error) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stopped {
		return ErrStopped
	}
	err := change(a.catchUp())
	g := a.game.Load()
	if a.config.Turbo && g.clock.started() {
		g.skip()
	}
	if due, ok := g.world.NextDue(); ok && g.clock.started() {
		a.alarm.ringBy(g.clock.timeOf(due, a.frequency.Load()))
		a.alarm.ringBy(g.now.Add(longestSleep))
	}
	if g.crowd.releaseDue(g.now); len(g.crowd.seats) > 0 {
		a.alarm.ringBy(g.crowd.until)
	}
	return err
}

func (a *Arena) catchUp() *game {
	g := a.game.Load()
	before := g.now
	g.now = time.Now()
	g.crowd.tune(len(g.seats), a.frequency.Load())
	if g.clock.started() {
		if a.stalled(before, g.now) {
			g.clock.at = g.clock.at.Add(g.now.Sub(before))
			a.stats.Stalls++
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
// now: Run's alarm is long overdue, and no other call was served either.
func (a *Arena) stalled(previous, now time.Time) bool {
	if !a.running || a.alarm.at.IsZero() {
		return false
	}
	late := min(now.Sub(a.alarm.at), now.Sub(previous))
	return late > min(max(stallTicks*time.Second/time.Duration(a.frequency.Load()), minStall), maxStall)
}

func (a *Arena) forgetAlarm(*game) error {
	a.alarm.at = time.Time{}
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
			g.clock = g.clock.retuned(g.now, old, int64(frequency))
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
	at   time.Time // zero until the first player joins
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

// retuned keeps the part of the current tick that has passed, or else frequent
// changes would hold time still.
func (c clock) retuned(now time.Time, from, to int64) clock {
	tick := c.tickAt(now, from)
	passed := int64(now.Sub(c.timeOf(tick, from)))
	return clock{tick: tick, at: now.Add(-time.Duration(passed * from / to))}
}

// An alarm wakes Run. It is only ever brought forward: waking once for nothing
// is cheaper than moving the timer after each command.
type alarm struct {
	timer *time.Timer
	at    time.Time // zero if it is not set
}

func newAlarm() alarm {
	timer := time.NewTimer(0)
	timer.Stop()
	return alarm{timer: timer}
}

func (a *alarm) ringBy(t time.Time) {
	if a.at.IsZero() || t.Before(a.at) {
		a.at = t
		a.timer.Reset(time.Until(t))
	}
}
