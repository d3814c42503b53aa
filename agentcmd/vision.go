package agentcmd

import (
	"cmp"
	"math"
)

// A ColumnReader is a [World] that can read many cells at once, which makes
// vision several times faster.
type ColumnReader interface {
	// ReadColumn fills blocks with the cells from one upwards.
	ReadColumn(from Cell, blocks []BlockID)
}

// A Query says which blocks to look for.
type Query struct {
	// Radius is from the feet to a block's centre, and at most [Rules.MaxRadius].
	Radius float64
	// Only lists the kinds wanted. Empty means all but air.
	Only []BlockID
	// Limit is the most blocks to return. Zero, like anything above
	// [Rules.MaxSightings], means that many.
	Limit int
	// Tally asks for [Sight.Counts], for which the whole sphere must be read.
	Tally bool
}

// A Sight is the blocks that an agent sees, buried ones included.
type Sight struct {
	// Blocks are nearest first, and then in order of x, y and z.
	Blocks []Sighting
	// Truncated says that more blocks matched than the limit.
	Truncated bool
	// Counts tallies every match, also beyond the limit, in order of id.
	Counts []BlockCount
}

// A Sighting is one block in sight.
type Sighting struct {
	At    Cell
	Block BlockID
}

// A BlockCount is how many blocks of a kind are in sight.
type BlockCount struct {
	Block BlockID
	Count int
}

// NearbyBlocks returns the blocks around an agent. It caches nothing.
func (c *Crew) NearbyBlocks(id AgentID, q Query) (Sight, error) {
	a, err := c.find(id)
	if err != nil {
		return Sight{}, err
	}
	s, err := c.newScan(a.position, q)
	if err != nil {
		return Sight{}, err
	}
	var sight Sight
	if q.Tally {
		sight.Counts = s.tally(q.Radius)
	}
	limit := min(cmp.Or(q.Limit, math.MaxInt), c.book.rules.MaxSightings)
	s.collectAtLeast(limit+1, q.Radius)
	sight.Truncated = len(s.hits) > limit
	sight.Blocks = s.nearest(limit)
	return sight, nil
}

func (b *Rulebook) checkRadius(radius float64) error {
	if !(radius >= 0 && radius <= b.rules.MaxRadius) {
		return wrapError(ErrBadInput, "radius is %v: it must be from 0 to %v", radius, b.rules.MaxRadius)
	}
	return nil
}
