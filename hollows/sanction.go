package hollows

import "time"

// A sanction is a mute or a ban.
type sanction struct {
	Imposed bool  `json:"imposed"`
	Until   int64 `json:"until,omitempty"` // 0 if it lasts until it is lifted
}

// Sanctions are the mute and the ban that are in force on an agent. The time of
// one that lasts until it is lifted is zero.
type Sanctions struct {
	Muted       bool      `json:"muted"`
	MutedUntil  time.Time `json:"mutedUntil,omitzero"`
	Banned      bool      `json:"banned"`
	BannedUntil time.Time `json:"bannedUntil,omitzero"`
	Erased      bool      `json:"erased"`
}

// Sanctions returns those of an agent. An unknown agent has none.
func (w *World) Sanctions(id AgentID) Sanctions {
	a, err := w.agent(id)
	if err != nil {
		return Sanctions{}
	}
	end := func(s sanction) time.Time {
		if w.until(s.Until) == 0 {
			return time.Time{}
		}
		return gameTime(s.Until)
	}
	return Sanctions{Muted: w.inForce(a.Mute), MutedUntil: end(a.Mute), Banned: w.inForce(a.Ban), BannedUntil: end(a.Ban), Erased: a.Erased}
}

func (w *World) inForce(s sanction) bool { return s.Imposed && (s.Until == 0 || s.Until > w.head.Time) }

func (w *World) impose(seconds int) sanction {
	if seconds == 0 {
		return sanction{Imposed: true}
	}
	return sanction{Imposed: true, Until: w.after(seconds)}
}

// sanctionError tells an agent that it is muted or banned, and for how long.
func (w *World) sanctionError(code Code, what string, s sanction) error {
	left := w.until(s.Until)
	if left == 0 {
		return fail(code, "The host has %s you.", what)
	}
	err := fail(code, "The host has %s you for another %d s.", what, (left+999)/1000)
	err.RetryAfter = time.Duration(left) * time.Millisecond
	return err
}

func (w *World) checkNotBanned(a *agent) error {
	if w.inForce(a.Ban) {
		return w.sanctionError(ErrBanned, "banned", a.Ban)
	}
	return nil
}

func (r opRun) mute(a *agent, op *Op) { a.Mute = r.impose(op.Seconds) }

// kick also cancels the agent's challenge, or a duel could start while it is away.
func (r opRun) kick(a *agent, _ *Op) {
	r.callOffFight(a)
	if a.Challenge != nil {
		r.closeChallenge(a.Challenge, ChallengeCancelled)
	}
}

func (r opRun) ban(a *agent, op *Op) {
	r.callOffFight(a)
	r.cancelOffers(a)
	a.Ban = r.impose(op.Seconds)
}

func (opRun) lift(a *agent, _ *Op) { a.Mute, a.Ban = sanction{}, sanction{} }
