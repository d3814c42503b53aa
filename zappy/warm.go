package zappy

const (
	// cachedTiles is about the largest map that stays in a core's own cache.
	cachedTiles = 4096
	warmPlayers = 32 // at a time
	warmTiles   = 16 // of one Look
)

// warm reads the memory that some players' commands are about to need. These
// reads do not wait for each other, so their cache misses overlap, where the
// commands would meet them one by one. It changes nothing in the game.
func (w *World) warm(players []*player) {
	sum := 0
	for _, p := range players {
		sum += p.at.X + p.level + p.stock[Thystame] + int(p.commands.at(0).Verb)
	}
	// Near an edge these are the wrong tiles, which costs only time.
	tiles, crossed := make([]int, 0, warmPlayers*warmTiles), make([]int, 0, warmPlayers*2)
	onMap := func(i int) int { return min(max(i, 0), len(w.tiles)-1) }
	for _, p := range players {
		switch here := w.index(p.at); p.commands.at(0).Verb {
		case Take, Set:
			tiles = append(tiles, here)
		case Fork, Eject:
			crossed = append(crossed, here)
		case Forward:
			dx, dy := p.heading.ahead()
			crossed = append(crossed, here, onMap(here+dx+dy*w.torus.Width))
		case Look:
			for _, stride := range w.strides[p.heading-North][:min(w.dialect.Tiles(p.level), warmTiles)] {
				tiles = append(tiles, onMap(here+stride))
			}
		}
	}
	for _, i := range tiles {
		sum += w.tiles[i].Players
	}
	for _, i := range crossed {
		if sum += w.tiles[i].Players; w.tenants[i].first != nil {
			sum++
		}
	}
	w.warmth = sum
}
