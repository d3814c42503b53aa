package zappy

type ritual struct {
	at      Point
	level   int
	due     Tick
	caster  PlayerID
	members []*player // the living ones
}

// startRitual begins the Incantation at the head of the caster's queue, or refuses it.
func (w *World) startRitual(caster *player) {
	r := &ritual{at: caster.at, level: caster.level, caster: caster.id, due: w.now + w.rules.Costs.Incantation, members: []*player{caster}}
	for _, p := range w.neighbours(caster) {
		if p.level == r.level && p.ritual == nil {
			r.members = append(r.members, p)
		}
	}
	if !w.satisfied(r) {
		w.answer(caster, Reply{Kind: KO})
		return
	}
	w.freeze(r)
	for _, p := range r.members {
		if p == caster || w.dialect == Classic {
			w.tell(p, Reply{Kind: Underway})
		}
	}
	w.emitRitual(RitualStarted, r)
}

// satisfied reports whether a ritual has its players and stones. It is checked at
// the start and again at the end.
func (w *World) satisfied(r *ritual) bool {
	present := 0
	for _, p := range r.members {
		if p.at == r.at {
			present++
		}
	}
	return r.level < w.rules.TopLevel() && w.rules.Rituals[r.level-1].Lacks(present, w.ground(r.at)) == Requirement{}
}

func (w *World) freeze(r *ritual) {
	for _, p := range r.members {
		w.stopCommand(p)
		p.ritual = r
		w.busy++
	}
	w.rituals.push(r)
}

func (w *World) endRitual(r *ritual) {
	success := w.satisfied(r)
	if success {
		for stone, n := range w.rules.Rituals[r.level-1].Stones {
			w.addResource(w.index(r.at), Resource(stone), -n)
		}
	}
	for _, p := range r.members {
		w.release(p, success && p.at == r.at)
	}
	e := w.emitRitual(RitualEnded, r)
	e.Success, e.Ground = success, w.ground(r.at)
}

func (w *World) release(p *player, rises bool) {
	cast := p.ritual.caster == p.id
	p.ritual = nil
	w.busy--

	kind, level := KO, 0
	if rises {
		p.level++
		if p.level == w.rules.TopLevel() {
			p.team.champions++
		}
		w.emitPlayer(Rose, p)
		kind, level = CurrentLevel, p.level
	}
	if cast {
		w.answer(p, Reply{Kind: kind, N: level})
	} else if rises || w.dialect == Classic {
		w.tell(p, Reply{Kind: kind, N: level})
	}
}

func (w *World) emitRitual(kind EventKind, r *ritual) *Event {
	e := w.emit(kind, r.at)
	e.Level = r.level
	for _, p := range r.members {
		e.Players = append(e.Players, p.id)
	}
	return e
}

// declareWinner picks at random among the teams with enough players of the top level.
func (w *World) declareWinner() {
	tied := 0
	for _, t := range w.teams {
		if w.rules.Winners > 0 && t.champions >= w.rules.Winners {
			if tied++; w.roll(tied) == 0 {
				w.winner = t
			}
		}
	}
	if w.winner != nil {
		w.emit(Won, Point{}).Team = w.winner.name
	}
}
