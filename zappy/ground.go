package zappy

import "slices"

func (w *World) index(p Point) int { return p.Y*w.torus.Width + p.X }

func (w *World) point(index int) Point { return Point{index % w.torus.Width, index / w.torus.Width} }

func (w *World) ground(p Point) Stock { return w.tiles[w.index(p)].Stock }

// addResource puts n units on a tile, or takes them away if n is negative.
func (w *World) addResource(i int, r Resource, n int) {
	w.tiles[i].Stock[r] += n
	w.onGround[r] += n
}

func (w *World) enterTile(p *player) {
	i := w.index(p.at)
	w.tiles[i].Players++
	p.prev, p.next = nil, w.firstPlayer[i]
	if p.next != nil {
		p.next.prev = p
	}
	w.firstPlayer[i] = p
}

func (w *World) leaveTile(p *player) {
	i := w.index(p.at)
	w.tiles[i].Players--
	if p.prev != nil {
		p.prev.next = p.next
	} else {
		w.firstPlayer[i] = p.next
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

// neighbours returns the other players on p's tile, by id.
func (w *World) neighbours(p *player) []*player {
	var others []*player
	for other := w.firstPlayer[w.index(p.at)]; other != nil; other = other.next {
		if other != p {
			others = append(others, other)
		}
	}
	slices.SortFunc(others, byID)
	return others
}

// scatter puts one unit on a random tile, and returns the tile's index.
func (w *World) scatter(r Resource) int {
	i := w.roll(len(w.tiles))
	w.addResource(i, r, 1)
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
	var restocked []int
	for r := range NumResources {
		for w.onGround[r] < w.targets[r] {
			restocked = append(restocked, w.scatter(r))
		}
	}
	slices.Sort(restocked)
	restocked = slices.Compact(restocked)
	w.report.Events = slices.Grow(w.report.Events, len(restocked))
	for _, i := range restocked {
		w.emit(Respawned, w.point(i)).Ground = w.tiles[i].Stock
	}
}
