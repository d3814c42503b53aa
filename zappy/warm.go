package zappy

const (
	// cachedTiles is about the largest map that stays in a core's own cache.
	cachedTiles = 4096
	warmPlayers = 32 // at a time
	warmTiles   = 9  // of one Look
)

// warm reads the memory that some players' commands are about to need. These
// reads do not wait for each other, so their cache misses overlap, where the
// commands would meet them one by one. It changes nothing in the game.
func (w *World) warm(players []*player) {
	sum := 0
	for _, p := range players {
		sum += p.commands.size + p.at.X + p.stock[Food] + int(p.nextMeal)
	}
	cells, nests := make([]int, 0, warmPlayers*warmTiles), make([]int, 0, warmPlayers)
	for _, p := range players {
		switch here := w.index(p.at); p.commands.at(0).Verb {
		case Take, Set:
			cells = append(cells, here)
		case Fork, Eject:
			cells, nests = append(cells, here), append(nests, here)
		case Forward:
			cells = append(cells, here, w.index(w.torus.Move(p.at, p.heading, Offset{Ahead: 1})))
		case Look:
			for _, place := range w.sights[p.heading-North][:min(w.dialect.Tiles(p.level), warmTiles)] {
				cells = append(cells, w.columns[p.at.X+place.X]+w.rows[p.at.Y+place.Y])
			}
		}
	}
	for _, i := range cells {
		sum += int(w.cells[i].counts[Food])
	}
	eggs := make([]*egg, 0, warmPlayers)
	for _, i := range nests {
		eggs = append(eggs, w.nests[i])
	}
	for _, e := range eggs {
		if e != nil {
			sum += int(e.ID) + e.index
		}
	}
	w.warmth = sum
}
