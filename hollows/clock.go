package hollows

import (
	"container/heap"
	"slices"
	"time"
)

// Now returns the game time, which counts whole milliseconds.
func (w *World) Now() time.Time { return gameTime(w.head.Time) }

func gameTime(ms int64) time.Time { return time.UnixMilli(ms).UTC() }

// isGameTime reports whether JSON can write t, and t cannot pass for the zero time.
func isGameTime(t time.Time) bool {
	year := t.UTC().Year()
	return year >= 2 && year <= 9999
}

func errTimeRange() error { return fail(ErrWrongTime, "A game time is in the years 2 to 9999.") }

// NextDue returns the time of the next thing that will happen with no action
// from anyone, if there is one.
func (w *World) NextDue() (time.Time, bool) {
	if len(w.timers) == 0 {
		return time.Time{}, false
	}
	return gameTime(w.timers[0].at), true
}

// Advance moves the game time on to the time given, and returns what happened
// on the way: missed rounds, expired offers and challenges, the world boss's return, the end
// of a season. Things due together happen in that order, then by id. Time
// never goes back.
//
// A step of over ten years is taken as a [World.SetClock], as when a world with no
// [Config.Start] is first given the date.
func (w *World) Advance(to time.Time) []Event {
	return w.passTime(InputAdvance, to)
}

// passTime takes a time in the past as now. One past the year 9999 does nothing.
func (w *World) passTime(kind InputKind, to time.Time) []Event {
	if to.Before(w.Now()) {
		to = w.Now()
	}
	result, _ := w.Apply(Input{At: to, Kind: kind})
	return result.Events
}

func (w *World) advance(end int64) {
	for len(w.timers) > 0 && w.timers[0].at <= end {
		due := heap.Pop(&w.timers).(*timer)
		w.head.Time = max(w.head.Time, due.at)
		first := len(w.events)
		w.fire(due)
		w.recapEvents(w.events[first:], 0)
		w.react()
	}
	w.head.Time = max(w.head.Time, end)
}

// Resume is [World.Advance] across a time when no one could play, such as a
// restart. No round is missed: every open fight gets a whole new deadline. At
// most one season ends.
func (w *World) Resume(at time.Time) []Event {
	return w.passTime(InputResume, at)
}

func (w *World) resume(at int64) {
	for _, a := range w.agents {
		if a.Fight != nil {
			w.startRound(a, at)
			w.changed.agent(a.ID)
		}
	}
	w.skipSeasons(at)
	w.advance(at)
}

// maxStepMs is the longest step that counts as time passing.
const maxStepMs = 10 * 365 * 24 * 60 * 60 * 1000

// setClockIfFar sets the clock if a step is too long. That is an input of its own, so
// that a replay can stop in the middle of any advance.
func (w *World) setClockIfFar(to time.Time) {
	if to.UnixMilli()-w.head.Time > maxStepMs {
		w.SetClock(to)
	}
}

// SetClock sets the game time, forwards or back, with no time
// passing: every deadline, cooldown and season has as long left as it had. Use
// it when the clock that the world follows has been corrected. A time outside
// the years 2 to 9999 does nothing.
func (w *World) SetClock(to time.Time) { _, _ = w.Apply(Input{Kind: InputSetClock, To: to}) }

func (w *World) setClock(to int64) {
	shift := to - w.head.Time
	w.head.Time += shift
	if len(w.batches) > 0 {
		w.head.ClockShift += shift
	}
	w.head.SeasonStart += shift
	w.head.Multipliers = w.head.Multipliers.shifted(shift)
	if w.head.BossReturnAt != 0 {
		w.head.BossReturnAt += shift
	}
	w.changed.header = true
	for _, t := range w.timers {
		t.at += shift
	}
	w.shiftExtensionTimers(shift)
	for _, a := range w.agents {
		times := []*int64{&a.RestAt, &a.GatherAt, &a.ChatAt, &a.ReadyAt, &a.Mute.Until, &a.Ban.Until}
		if a.Fight != nil {
			times = append(times, &a.Fight.Deadline)
		}
		if old := a.Offer; old != nil {
			a.Offer = new(*old) // clones share the old one
			incoming := w.agents[old.To.ID-1].incoming
			incoming[slices.Index(incoming, old)] = a.Offer
			times = append(times, &a.Offer.ExpiresAt)
		}
		if a.Challenge != nil {
			w.editChallenge(a, func(c *Challenge) { c.ExpiresAt += shift })
		}
		for _, at := range times {
			if *at != 0 {
				*at += shift
				w.changed.agent(a.ID)
			}
		}
	}
}

func (w *World) fire(t *timer) {
	w.changed.header = true
	switch t.kind {
	case roundDue:
		w.missRound(w.agents[t.agent-1])
	case offerDue:
		w.closeOffer(w.agents[t.agent-1].Offer, TradeExpired)
	case challengeDue:
		w.closeChallenge(w.agents[t.agent-1].Challenge, ChallengeExpired)
	case bossDue:
		w.reviveBoss()
	case seasonDue:
		w.endSeason()
	case extensionDue:
		w.fireExtensionTimer(t.key)
	}
}

// after returns the game time some seconds from now.
func (w *World) after(seconds int) int64 { return w.head.Time + int64(seconds)*1000 }

// until returns the milliseconds left before a game time, or 0. A time of 0 means
// that there is no wait.
func (w *World) until(at int64) int64 {
	if at == 0 {
		return 0
	}
	return max(0, at-w.head.Time)
}

// formatTime writes a game time for a message, in the form that JSON has.
func formatTime(ms int64) string { return gameTime(ms).Format(time.RFC3339Nano) }
