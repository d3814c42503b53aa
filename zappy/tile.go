package zappy

import "encoding/binary"

// A cell is a tile in a quarter of a cache line. On a large map, a command's
// time goes mostly on waiting for memory.
type cell struct {
	// counts has a byte for each resource, and then one for players. Once any
	// has not fitted, all the bits are set, and the tile is in the world's heaps.
	counts [NumResources + 1]uint8
	first  *player
}

const (
	headCount = NumResources // the place in counts of the number of players
	heaped    = ^uint64(0)
	maxCount  = 254 // so that no true counts look heaped
)

func (c *cell) heaped() bool { return binary.LittleEndian.Uint64(c.counts[:]) == heaped }

func (w *World) tile(i int) (t Tile) {
	c := &w.cells[i]
	if c.heaped() {
		return w.heaps[i]
	}
	c.unpack(&t)
	return t
}

func (c *cell) unpack(t *Tile) {
	n, s := &c.counts, &t.Stock
	s[0], s[1], s[2], s[3] = int(n[0]), int(n[1]), int(n[2]), int(n[3])
	s[4], s[5], s[6], t.Players = int(n[4]), int(n[5]), int(n[6]), int(n[7])
}

// count adds to one of a tile's counts: a resource's, or the headCount.
func (w *World) count(i int, what Resource, more int) {
	c := &w.cells[i]
	if n := int(c.counts[what]) + more; n <= maxCount && !c.heaped() {
		c.counts[what] = uint8(n)
		return
	}
	t := w.tile(i)
	if what == headCount {
		t.Players += more
	} else {
		t.Stock[what] += more
	}
	w.heaps[i] = t
	binary.LittleEndian.PutUint64(c.counts[:], heaped)
}

// supply puts more of a resource on a tile, or takes it away.
func (w *World) supply(i int, r Resource, more int) {
	w.count(i, r, more)
	w.onGround[r] += more
}
