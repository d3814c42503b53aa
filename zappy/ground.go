package zappy

import "slices"

func (w *World) index(p Point) int { return p.Y*w.torus.Width + p.X }

func (w *World) point(index int) Point { return Point{index % w.torus.Width, index / w.torus.Width} }

func (w *World) ground(p Point) Stock { return w.tile(w.index(p)).Stock }

func (w *World) enterTile(p *player) {
	i := w.index(p.at)
	w.count(i, headCount, 1)
	p.prev, p.next = nil, w.cells[i].first
	if p.next != nil {
		p.next.prev = p
	}
	w.cells[i].first = p
}

func (w *World) leaveTile(p *player) {
	i := w.index(p.at)
	w.count(i, headCount, -1)
	if p.prev != nil {
		p.prev.next = p.next
	} else {
		w.cells[i].first = p.next
	}
	if p.next != nil {
		p.next.prev = p.prev
	}
}

// step moves p one tile towards h.
func (w *World) step(p *player, h Heading) {
	w.leaveTile(p)
	p.at = w.torus.Move(p.at, h, Offset{Ahead: 1})
	w.enterTile(p)
}

// neighbours returns the other players on p's tile, by id. The next call
// overwrites the list.
func (w *World) neighbours(p *player) []*player {
	w.crowd = w.crowd[:0]
	for other := w.cells[w.index(p.at)].first; other != nil; other = other.next {
		if other != p {
			w.crowd = append(w.crowd, other)
		}
	}
	slices.SortFunc(w.crowd, byID)
	return w.crowd
}

// scatter puts one unit on a random tile, and returns the tile's index.
func (w *World) scatter(r Resource) int {
	i := w.roll(len(w.cells))
	w.supply(i, r, 1)
	return i
}

func (w *World) depleted() bool {
	for r := range w.targets {
		if w.onGround[r] < w.targets[r] {
			return true
		}
	}
	return false
}

func (w *World) respawn() {
	w.restocked = w.restocked[:0]
	for r := range NumResources {
		for w.onGround[r] < w.targets[r] {
			w.restocked = append(w.restocked, w.scatter(r))
		}
	}
	slices.Sort(w.restocked)
	for _, i := range slices.Compact(w.restocked) {
		w.emit(Respawned, w.point(i)).Ground = w.tile(i).Stock
	}
}
