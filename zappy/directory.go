package zappy

import (
	"cmp"
	"math/bits"
	"slices"
)

// A directory holds the living players, and finds one by id. Unlike a map it
// costs one read, however many there are.
type directory struct {
	roster []*player // by id
	// recent is indexed by the low bits of an id. Ids count up, so two living
	// players seldom share a slot; the roster is searched when they do.
	recent []*player
}

func (d *directory) slot(id PlayerID) **player { return &d.recent[int(id)&(len(d.recent)-1)] }

// find returns the living player with an id, or nil.
func (d *directory) find(id PlayerID) *player {
	if len(d.roster) == 0 {
		return nil
	}
	slot := d.slot(id)
	if *slot == nil || (*slot).id != id {
		i, found := d.search(id)
		if !found {
			return nil
		}
		*slot = d.roster[i]
	}
	return *slot
}

func (d *directory) search(id PlayerID) (int, bool) {
	return slices.BinarySearchFunc(d.roster, id, func(p *player, id PlayerID) int { return cmp.Compare(p.id, id) })
}

// list adds a player whose id is the greatest so far.
func (d *directory) list(p *player) {
	d.roster = append(d.roster, p)
	if n := len(d.roster); 2*n > len(d.recent) {
		d.recent = make([]*player, 2<<bits.Len(uint(n)))
	}
}

func (d *directory) unlist(p *player) {
	i, _ := d.search(p.id)
	d.roster = slices.Delete(d.roster, i, i+1)
	*d.slot(p.id) = nil
}
