package agentcmd

import (
	"cmp"
	"math"
	"slices"
)

// A scan reads a sphere column by column.
type scan struct {
	crew    *Crew
	columns ColumnReader
	centre  Vec
	origin  Cell
	wanted  []bool  // by id; nil for all but air
	sole    BlockID // the one that is wanted, if there is only one

	hits     []hit
	lastCube int // of the radius that they are within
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
	if len(q.Only) == 1 {
		s.sole = q.Only[0]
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

// collectAtLeast starts with a sphere that could hold a number of hits, and widens
// it until it does, or has the full radius.
func (s *scan) collectAtLeast(hits int, full float64) {
	for radius := 3; ; radius += max(1, radius/4) {
		if float64(radius) > 0.7*full {
			s.collect(full)
			return
		}
		if cube := radius * radius * radius; 4*cube < hits || s.tooSmall(cube, hits) {
			continue
		}
		if s.collect(float64(radius)); len(s.hits) >= hits {
			return
		}
		s.lastCube = radius * radius * radius
	}
}

// tooSmall guesses from the last sphere that a wider one would not hold enough either.
func (s *scan) tooSmall(cube, hits int) bool {
	return int64(len(s.hits)+1)*int64(cube) < int64(hits)*int64(s.lastCube)
}

func (s *scan) collect(radius float64) {
	s.hits = s.hits[:0]
	if s.wanted == nil {
		s.hits = slices.Grow(s.hits, int(4.3*radius*radius*radius))
	}
	s.eachColumn(radius, func(from Cell, level float64, blocks []BlockID) {
		x, y := int16(from.X-s.origin.X), int16(from.Y-s.origin.Y)
		for i := s.next(blocks, 0); i < len(blocks); i = s.next(blocks, i+1) {
			s.hits = append(s.hits, hit{s.squared(level, from.Z+i), x, y, int16(from.Z + i - s.origin.Z), blocks[i]})
		}
	})
}

// next returns the index of the first wanted block from i on, or the length.
func (s *scan) next(blocks []BlockID, i int) int {
	if sole := s.sole; sole != Air {
		for i < len(blocks) && blocks[i] != sole {
			i++
		}
		return i
	}
	for wanted := s.wanted; i < len(blocks) && !wants(wanted, blocks[i]); {
		i++
	}
	return i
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
