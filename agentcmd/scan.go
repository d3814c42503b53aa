package agentcmd

import (
	"cmp"
	"math"
	"slices"
)

// A scan finds the blocks in a sphere, column by column.
type scan struct {
	crew    *Crew
	columns ColumnReader
	centre  Vec
	origin  Cell
	wanted  []bool // by id; nil for all but air

	hits []hit
}

// A hit is a wanted block, at an offset from the origin.
type hit struct {
	squaredDistance float64
	x, y, z         int16
	block           BlockID
}

func (c *Crew) newScan(centre Vec, q Query) (*scan, error) {
	if err := c.book.checkRadius(q.Radius); err != nil {
		return nil, err
	}
	if q.Limit < 0 {
		return nil, wrapError(ErrBadInput, "limit is %d: it must not be negative", q.Limit)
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
			return nil, wrapError(ErrBadInput, "only: the catalog has no block %d", id)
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
func (s *scan) eachColumn(radius float64, visit func(from Cell, horizontal float64, blocks []BlockID)) {
	at, bounds, limit := s.centre, s.crew.book.bounds, square(radius)
	buffer := make([]BlockID, 2*int(radius)+4)
	for x := max(floor(at.X-radius), bounds.lo.X); x <= min(floor(at.X+radius), bounds.hi.X); x++ {
		for y := max(floor(at.Y-radius), bounds.lo.Y); y <= min(floor(at.Y+radius), bounds.hi.Y); y++ {
			horizontal := square(at.X-(float64(x)+0.5)) + square(at.Y-(float64(y)+0.5))
			if horizontal > limit {
				continue
			}
			// The square root is rounded, so test the two end cells exactly.
			rise := math.Sqrt(limit - horizontal)
			lo, hi := max(floor(at.Z-rise), bounds.lo.Z), min(floor(at.Z+rise), bounds.hi.Z)
			if s.squaredDistance(horizontal, lo) > limit {
				lo++
			}
			if s.squaredDistance(horizontal, hi) > limit {
				hi--
			}
			if lo <= hi {
				from, blocks := Cell{x, y, lo}, buffer[:hi-lo+1]
				s.columns.ReadColumn(from, blocks)
				visit(from, horizontal, blocks)
			}
		}
	}
}

func (s *scan) squaredDistance(horizontal float64, z int) float64 {
	return horizontal + square(s.centre.Z-(float64(z)+0.5))
}

func wants(wanted []bool, id BlockID) bool {
	if int(id) < len(wanted) {
		return wanted[id]
	}
	return wanted == nil && id != Air
}

// collectAtLeast starts with a sphere that could hold a number of hits, and widens
// it until it does, or has the full radius.
func (s *scan) collectAtLeast(hits int, full float64) {
	for radius := 3; ; radius += max(1, radius/4) {
		if float64(radius) > 0.7*full {
			s.collect(full)
			return
		}
		if 4*radius*radius*radius < hits {
			continue
		}
		if s.collect(float64(radius)); len(s.hits) >= hits {
			return
		}
	}
}

func (s *scan) collect(radius float64) {
	s.hits = s.hits[:0]
	if s.wanted == nil {
		s.hits = slices.Grow(s.hits, int(4.3*radius*radius*radius))
	}
	s.eachColumn(radius, func(from Cell, horizontal float64, blocks []BlockID) {
		x, y := int16(from.X-s.origin.X), int16(from.Y-s.origin.Y)
		for i, block := range blocks {
			if wants(s.wanted, block) {
				s.hits = append(s.hits, hit{s.squaredDistance(horizontal, from.Z+i), x, y, int16(from.Z + i - s.origin.Z), block})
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

// nearest returns the nearest hits, in order. It is a bucket sort by squared
// distance, with which a full look is over twice as fast as with one comparison sort.
func (s *scan) nearest(limit int) []Sighting {
	furthest := 1.0
	for _, h := range s.hits {
		furthest = max(furthest, h.squaredDistance)
	}
	scale := float64(len(s.hits)) / furthest
	ends := make([]int32, len(s.hits)+2)
	for _, h := range s.hits {
		ends[int(h.squaredDistance*scale)+1]++
	}
	for i := 1; i < len(ends); i++ {
		ends[i] += ends[i-1]
	}
	sorted := make([]hit, len(s.hits))
	for _, h := range s.hits {
		bucket := int(h.squaredDistance * scale)
		sorted[ends[bucket]] = h
		ends[bucket]++
	}

	sightings := make([]Sighting, min(limit, len(sorted)))
	for bucket, start := 0, int32(0); int(start) < len(sightings); bucket, start = bucket+1, ends[bucket] {
		slices.SortStableFunc(sorted[start:ends[bucket]], func(a, b hit) int { return cmp.Compare(a.squaredDistance, b.squaredDistance) })
	}
	for i := range sightings {
		h := sorted[i]
		sightings[i] = Sighting{s.origin.Add(int(h.x), int(h.y), int(h.z)), h.block}
	}
	return sightings
}
