package zappy

import "slices"

// A control says whether a player has a client. Saves hold these values.
type control string

const (
	attached control = ""
	detached control = "detached"
	// handingOver means that a client has taken the player over, and waits for it
	// to finish what its last client began.
	handingOver control = "handingOver"
)

// Detach keeps a player in the game with no client, as when a server stops. The
// player finishes its commands, eats and can starve, but gets no replies. It
// counts as a free slot, and its team's next [World.Join] takes it over.
func (w *World) Detach(id PlayerID) (Report, error) {
	return w.Apply(Input{Kind: InputDetach, Player: id})
}

// DetachAll detaches every player, as when a server resumes a saved game. In
// Square, the clients that take them over are numbered from 1.
func (w *World) DetachAll() Report {
	report, _ := w.Apply(Input{Kind: InputDetachAll}) // never refused
	return report
}

func (w *World) detach(id PlayerID) error {
	p := w.find(id)
	switch {
	case p == nil:
		return ErrUnknownPlayer
	case p.control == detached:
		return ErrDetached
	}
	p.detach()
	w.emitPlayer(Detached, p)
	return nil
}

func (w *World) detachAll() {
	for _, p := range w.players {
		_ = w.detach(p.id) // it may be detached already
	}
	for _, t := range w.teams {
		t.takeovers = 0
	}
}

func (p *player) detach() {
	p.control = detached
	i, _ := slices.BinarySearchFunc(p.team.detached, p, byID)
	p.team.detached = slices.Insert(p.team.detached, i, p)
}

// takeOver gives a new client the team's oldest detached player.
func (w *World) takeOver(t *team) *player {
	p := t.detached[0]
	t.detached = t.detached[1:]
	t.takeovers++
	p.control = handingOver
	w.emitPlayer(TakenOver, p)
	w.finishHandover(p)
	return p
}

// finishHandover gives the new client control once p is idle. Until then it gets
// no replies, since an answer to a command that it did not send would confuse it.
func (w *World) finishHandover(p *player) {
	if p.control != handingOver || p.gone || p.commands.size > 0 || p.ritual != nil {
		return
	}
	p.control = attached
	if p.level > 1 {
		w.tell(p, Reply{Kind: CurrentLevel, N: p.level})
	}
	w.emitPlayer(Ready, p)
}

func (t *team) freeSlots() int { return len(t.eggs) + len(t.detached) }
