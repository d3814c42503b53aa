package hollows

import (
	"slices"
	"time"
)

// SetRoundTimeout gives one agent its own time for each move in a fight, in place
// of [Config.RoundTimeout]. A negative value means for ever, and zero restores the
// world's. The round of an open fight starts again with the new time.
func (w *World) SetRoundTimeout(id AgentID, timeout time.Duration) error {
	_, err := w.Apply(Input{Kind: InputSetRoundTimeout, Agent: id, RoundTimeout: timeout})
	return err
}

// RoundTimeout returns an agent's time for each move, which is negative if it has
// for ever. own reports whether [World.SetRoundTimeout] gave it that time. An
// unknown agent has the world's.
func (w *World) RoundTimeout(id AgentID) (timeout time.Duration, own bool) {
	ms := w.roundMs
	if a, err := w.agent(id); err == nil {
		ms, own = w.ownRoundMs(a), a.RoundMs != 0
	}
	if ms == 0 {
		return -1, own
	}
	return time.Duration(ms) * time.Millisecond, own
}

// HasDeadlines reports whether any agent has a round that can time out.
func (w *World) HasDeadlines() bool {
	return w.openFights > 0 && slices.ContainsFunc(w.timers, func(t *timer) bool { return t.kind == roundDue })
}

func (w *World) setRoundTimeout(id AgentID, timeout time.Duration) error {
	a, err := w.agent(id)
	if err != nil {
		return err
	}
	switch {
	case timeout < 0:
		a.RoundMs = -1
	case timeout == 0:
		a.RoundMs = 0
	default:
		a.RoundMs = max(1, timeout.Milliseconds())
	}
	if a.Fight.isDuel() {
		w.startDuelRound(w.duelPair(a))
	} else if a.Fight != nil {
		w.startRound(a, w.head.Time)
	}
	w.changed.agent(id)
	return nil
}

// roundMsOf returns an agent's time for a move, or 0 if its rounds do not time out.
// Duellists share the longer of their limits.
func (w *World) roundMsOf(a *agent) int64 {
	if a.Fight.isDuel() {
		return max(w.ownRoundMs(a), w.ownRoundMs(w.opponent(a)))
	}
	return w.ownRoundMs(a)
}

func (w *World) ownRoundMs(a *agent) int64 {
	if a.RoundMs == 0 {
		return w.roundMs
	}
	return max(0, a.RoundMs)
}

// startRound sets the deadline of a round that starts at the time given.
func (w *World) startRound(a *agent, at int64) { w.setDeadline(a, at+w.roundMsOf(a)) }
