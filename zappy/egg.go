package zappy

import (
	"cmp"
	"slices"
)

type egg struct {
	Egg
	team  *team
	index int  // in its team's list
	next  *egg // on the same tile, or among the spares
}

func (w *World) layEgg(t *team, at Point, parent PlayerID) EggID {
	w.lastEgg++
	w.placeEgg(t, Egg{ID: w.lastEgg, Team: t.name, At: at, Parent: parent})
	return w.lastEgg
}

func (w *World) placeEgg(t *team, laid Egg) {
	e := w.spareEggs
	if e == nil {
		e = new(egg)
	}
	nest := &w.nests[w.index(laid.At)]
	w.spareEggs = e.next
	*e = egg{Egg: laid, team: t, index: len(t.eggs), next: *nest}
	*nest, t.eggs = e, append(t.eggs, e)
}

// takeEgg removes a random egg of the team.
func (w *World) takeEgg(t *team) Egg {
	e := t.eggs[w.roll(len(t.eggs))]
	link := &w.nests[w.index(e.At)]
	for *link != e {
		link = &(*link).next
	}
	*link = e.next
	w.discardEgg(e)
	return e.Egg
}

// discardEgg takes from its team an egg that is on no tile.
func (w *World) discardEgg(e *egg) {
	eggs := e.team.eggs
	last := eggs[len(eggs)-1]
	eggs[e.index], last.index = last, e.index
	e.team.eggs = eggs[:len(eggs)-1]
	e.next, w.spareEggs = w.spareEggs, e
}

// destroyEggs reports whether the tile had any.
func (w *World) destroyEggs(at Point) bool {
	nest := &w.nests[w.index(at)]
	w.clutch = w.clutch[:0]
	for ; *nest != nil; *nest = (*nest).next {
		w.clutch = append(w.clutch, *nest)
	}
	slices.SortFunc(w.clutch, func(a, b *egg) int { return cmp.Compare(a.ID, b.ID) })
	for _, e := range w.clutch {
		event := w.emit(EggDestroyed, at)
		event.Egg, event.Team = e.ID, e.Team
		w.discardEgg(e)
	}
	return len(w.clutch) > 0
}
