package arena

import "errors"

// A Fault is what a client was doing wrong when its player went out of a lockstep game.
type Fault string

// A player that starved while it played has the zero Fault.
const (
	// Disconnected means that the seat was closed.
	Disconnected Fault = "disconnected"
	// Silent means that it had overrun the allowance, and sent nothing since.
	Silent Fault = "silent"
	// Flooded means that it had sent over 128 commands ahead, or that its last ten
	// took no time, or that it left its replies unread.
	Flooded Fault = "flooded"
)

// Conduct is how a team's clients have behaved in a lockstep game.
type Conduct struct {
	Team string
	// Joins counts its seats so far. Waiting of them are not yet in the world.
	Joins, Waiting int
	// Overruns counts the times that one of its players used up the allowance.
	Overruns int
	// LastFault is that of the latest player to starve or leave.
	LastFault Fault
}

// Conduct returns each team's conduct in the current game, in the order of the
// teams. It is nil without [Config.Lockstep].
func (a *Arena) Conduct() []Conduct {
	a.mu.Lock()
	defer a.mu.Unlock()
	l := a.game.Load().lockstep
	if l == nil {
		return nil
	}
	teams := make([]Conduct, len(l.lobby.teams))
	for i, t := range l.lobby.teams {
		teams[i] = Conduct{Team: t.name, Joins: t.joins, Waiting: len(t.waiting), Overruns: t.overruns, LastFault: t.lastFault}
	}
	return teams
}

// recordExit notes the fault, if any, of a player that starves or is removed.
func (s *Seat) recordExit(why error) {
	switch b := s.backlog; {
	case b == nil:
	case b.flooded || b.instant >= maxInstant || errors.Is(why, ErrBehind):
		b.team.lastFault = Flooded
	case b.closed:
		b.team.lastFault = Disconnected
	case b.silent:
		b.team.lastFault = Silent
	default:
		b.team.lastFault = ""
	}
}
