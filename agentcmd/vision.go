package agentcmd

import (
	"cmp"
	"math"
	"slices"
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

	book *Rulebook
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

// NearbyBlocks returns the blocks around an agent. It reads the world afresh each time.
func (c *Crew) NearbyBlocks(id AgentID, q Query) (Sight, error) {
	a, err := c.find(id)
	if err != nil {
		return Sight{}, err
	}
	s, err := c.newScan(a.position, q)
	if err != nil {
		return Sight{}, err
	}
	sight := Sight{book: c.book}
	if q.Tally {
		sight.Counts = s.tally(q.Radius)
	}
	// Start with a sphere that could hold the limit, and widen it until it holds more.
	limit := min(cmp.Or(q.Limit, math.MaxInt), c.book.rules.MaxSightings)
	radius := 2.0
	for 4*int(radius*radius*radius) <= limit {
		radius++
	}
	for s.collect(min(radius, q.Radius)); len(s.hits) <= limit && radius < q.Radius; s.collect(min(radius, q.Radius)) {
		radius = widen(radius, len(s.hits), limit)
	}
	sight.Truncated = len(s.hits) > limit
	sight.Blocks = s.nearest(limit)
	return sight, nil
}

// widen guesses the radius that holds more than limit, from what the last one held.
func widen(radius float64, found, limit int) float64 {
	for _, growth := range [...]float64{1.25, 1.5, 2} {
		if float64(found)*growth*growth*growth > 1.2*float64(limit) {
			return radius * growth
		}
	}
	return radius * 3
}

func (b *Rulebook) checkRadius(radius float64) error {
	if !(radius >= 0 && radius <= b.rules.MaxRadius) {
		return refuse(ErrBadInput, "radius is %v: it must be from 0 to %v", radius, b.rules.MaxRadius)
	}
	return nil
}

// A scan reads a sphere column by column.
type scan struct {
	crew    *Crew
	columns ColumnReader
	centre  Vec
	origin  Cell
	wanted  []bool // by id; nil for all but air
	hits    []hit
}

// A hit is a block at an offset from the origin.
type hit struct {
	squared float64
	x, y, z int16
	block   BlockID
}

func (c *Crew) newScan(centre Vec, q Query) (*scan, error) {
	if err := c.book.checkRadius(q.Radius); err != nil {
		return nil, err
	}
	if q.Limit < 0 {
		return nil, refuse(ErrBadInput, "limit is %d: it must not be negative", q.Limit)
	}
	s := &scan{crew: c, columns: cellByCell{c.world}, centre: centre, origin: centre.Cell()}
	if columns, ok := c.world.(ColumnReader); ok {
		s.columns = columns
	}
	if len(q.Only) > 0 {
		s.wanted = make([]bool, len(c.book.blocks.byID))
	}
	for _, id := range q.Only {
		if c.book.blocks.get(id) == nil {
			return nil, refuse(ErrBadInput, "only: the catalog has no block %d", id)
		}
		s.wanted[id] = true
	}
	return s, nil
}

type cellByCell struct{ World }

func (w cellByCell) ReadColumn(from Cell, blocks []BlockID) {
	for i := range blocks {
		blocks[i] = w.Block(from.Add(0, 0, i))
	}
}

// eachColumn visits the run of cells that a sphere cuts from each column, with the
// squared horizontal distance to it.
func (s *scan) eachColumn(radius float64, visit func(from Cell, level float64, blocks []BlockID)) {
	at, bounds, limit := s.centre, s.crew.book.bounds, square(radius)
	buffer := make([]BlockID, 2*int(radius)+4)
	for x := max(floor(at.X-radius), bounds.lo.X); x <= min(floor(at.X+radius), bounds.hi.X); x++ {
		for y := max(floor(at.Y-radius), bounds.lo.Y); y <= min(floor(at.Y+radius), bounds.hi.Y); y++ {
			level := square(at.X-(float64(x)+0.5)) + square(at.Y-(float64(y)+0.5))
			if level > limit {
				continue
			}
			// The root is rounded, so it only brackets the run; the ends get the exact test.
			rise := math.Sqrt(limit - level)
			lo, hi := max(floor(at.Z-rise), bounds.lo.Z), min(floor(at.Z+rise), bounds.hi.Z)
			if s.squared(level, lo) > limit {
				lo++
			}
			if s.squared(level, hi) > limit {
				hi--
			}
			if lo <= hi {
				from, blocks := Cell{x, y, lo}, buffer[:hi-lo+1]
				s.columns.ReadColumn(from, blocks)
				visit(from, level, blocks)
			}
		}
	}
}

func (s *scan) squared(level float64, z int) float64 {
	return level + square(s.centre.Z-(float64(z)+0.5))
}

func wants(wanted []bool, id BlockID) bool {
	if int(id) < len(wanted) {
		return wanted[id]
	}
	return wanted == nil && id != Air
}

func (s *scan) collect(radius float64) {
	s.hits = s.hits[:0]
	if s.wanted == nil {
		s.hits = slices.Grow(s.hits, int(4.3*radius*radius*radius))
	}
	s.eachColumn(radius, func(from Cell, level float64, blocks []BlockID) {
		x, y, wanted := int16(from.X-s.origin.X), int16(from.Y-s.origin.Y), s.wanted
		for i, id := range blocks {
			if wants(wanted, id) {
				s.hits = append(s.hits, hit{s.squared(level, from.Z+i), x, y, int16(from.Z + i - s.origin.Z), id})
			}
		}
	})
}

func (s *scan) tally(radius float64) (counts []BlockCount) {
	byID := make([]int, len(s.crew.book.blocks.byID))
	s.eachColumn(radius, func(_ Cell, _ float64, blocks []BlockID) {
		for _, id := range blocks {
			if int(id) < len(byID) {
				byID[id]++
			}
		}
	})
	for id, count := range byID {
		if count > 0 && wants(s.wanted, BlockID(id)) {
			counts = append(counts, BlockCount{BlockID(id), count})
		}
	}
	return counts
}

// nearest returns the first hits in order. It deals them into thin shells, so
// that only a few at a time need comparing.
func (s *scan) nearest(limit int) []Sighting {
	furthest := 1.0
	for _, h := range s.hits {
		furthest = max(furthest, h.squared)
	}
	scale := float64(len(s.hits)) / furthest
	ends := make([]int32, len(s.hits)+2)
	for _, h := range s.hits {
		ends[int(h.squared*scale)+1]++
	}
	for i := 1; i < len(ends); i++ {
		ends[i] += ends[i-1]
	}
	dealt := make([]hit, len(s.hits))
	for _, h := range s.hits {
		shell := int(h.squared * scale)
		dealt[ends[shell]] = h
		ends[shell]++
	}

	sightings := make([]Sighting, min(limit, len(dealt)))
	for shell, start := 0, int32(0); int(start) < len(sightings); shell, start = shell+1, ends[shell] {
		slices.SortStableFunc(dealt[start:ends[shell]], func(a, b hit) int { return cmp.Compare(a.squared, b.squared) })
	}
	for i := range sightings {
		h := dealt[i]
		sightings[i] = Sighting{s.origin.Add(int(h.x), int(h.y), int(h.z)), h.block}
	}
	return sightings
}
