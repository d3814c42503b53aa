package zappy

import "slices"

// tenants are what stands on a tile.
type tenants struct {
	first *player
	eggs  int
}

func (w *World) index(p Point) int { return p.Y*w.torus.Width + p.X }

func (w *World) point(index int) Point { return Point{index % w.torus.Width, index / w.torus.Width} }

func (w *World) ground(p Point) *Stock { return &w.tiles[w.index(p)].Stock }

func (w *World) enterTile(p *player) {
	i := w.index(p.at)
	w.tiles[i].Players++
	p.prev, p.next = nil, w.tenants[i].first
	if p.next != nil {
		p.next.prev = p
	}
	w.tenants[i].first = p
}

func (w *World) leaveTile(p *player) {
	i := w.index(p.at)
	w.tiles[i].Players--
	if p.prev != nil {
		p.prev.next = p.next
	} else {
		w.tenants[i].first = p.next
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
	for other := w.tenants[w.index(p.at)].first; other != nil; other = other.next {
		if other != p {
			w.crowd = append(w.crowd, other)
		}
	}
	slices.SortFunc(w.crowd, byID)
	return w.crowd
}

// scatter puts one unit on a random tile, and returns the tile's index.
func (w *World) scatter(r Resource) int {
	i := w.roll(len(w.tiles))
	w.tiles[i].Stock[r]++
	w.onGround[r]++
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
		w.emit(Respawned, w.point(i)).Ground = w.tiles[i].Stock
	}
}

func (w *World) layEgg(t *team, at Point, parent PlayerID) EggID {
	w.lastEgg++
	t.eggs = append(t.eggs, Egg{ID: w.lastEgg, Team: t.name, At: at, Parent: parent})
	w.tenants[w.index(at)].eggs++
	return w.lastEgg
}

// takeEgg removes a random egg of the team.
func (w *World) takeEgg(t *team) Egg {
	i, last := w.roll(len(t.eggs)), len(t.eggs)-1
	egg := t.eggs[i]
	t.eggs[i] = t.eggs[last]
	t.eggs = t.eggs[:last]
	w.tenants[w.index(egg.At)].eggs--
	return egg
}

// destroyEggs reports whether the tile had any.
func (w *World) destroyEggs(at Point) bool {
	here := &w.tenants[w.index(at)]
	if here.eggs == 0 {
		return false
	}
	here.eggs = 0
	for _, t := range w.teams {
		kept := t.eggs[:0]
		for _, egg := range t.eggs {
			if egg.At != at {
				kept = append(kept, egg)
				continue
			}
			e := w.emit(EggDestroyed, at)
			e.Egg, e.Team = egg.ID, egg.Team
		}
		t.eggs = kept
	}
	return true
}
