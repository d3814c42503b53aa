package zappy

import (
	"cmp"
	"slices"
)

type egg struct {
	Egg
	team  *team
	index int // in its team's list
}

func (w *World) layEgg(t *team, at Point, parent PlayerID) EggID {
	w.lastEgg++
	w.placeEgg(t, Egg{ID: w.lastEgg, Team: t.name, At: at, Parent: parent})
	return w.lastEgg
}

func (w *World) placeEgg(t *team, laid Egg) {
	e := &egg{Egg: laid, team: t, index: len(t.eggs)}
	t.eggs, w.eggsByTile[e.At] = append(t.eggs, e), append(w.eggsByTile[e.At], e)
}

// takeEgg removes a random egg of the team.
func (w *World) takeEgg(t *team) Egg {
	e := t.eggs[w.roll(len(t.eggs))]
	w.eggsByTile[e.At] = slices.DeleteFunc(w.eggsByTile[e.At], func(other *egg) bool { return other == e })
	e.removeFromTeam()
	return e.Egg
}

func (e *egg) removeFromTeam() {
	eggs := e.team.eggs
	last := eggs[len(eggs)-1]
	eggs[e.index], last.index = last, e.index
	e.team.eggs = eggs[:len(eggs)-1]
}

// destroyEggs removes the eggs on a tile, and reports whether it had any.
func (w *World) destroyEggs(at Point) bool {
	eggs := w.eggsByTile[at]
	delete(w.eggsByTile, at)
	slices.SortFunc(eggs, func(a, b *egg) int { return cmp.Compare(a.ID, b.ID) })
	for _, e := range eggs {
		event := w.emit(EggDestroyed, at)
		event.Egg, event.Team = e.ID, e.Team
		e.removeFromTeam()
	}
	return len(eggs) > 0
}
