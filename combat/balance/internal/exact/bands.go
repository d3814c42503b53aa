package exact

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// bands divides the pairs of HP into rectangles, at some limits. A stage does
// the same everywhere within one of its own.
type bands engine.Limits

func (b bands) count() int { return (len(b[engine.Player]) + 1) * (len(b[engine.Enemy]) + 1) }

// index numbers the band that holds hp, from 0.
func (b bands) index(hp engine.Pair) int {
	row, _ := slices.BinarySearch(b[engine.Player], hp.Player)
	column, _ := slices.BinarySearch(b[engine.Enemy], hp.Enemy)
	return row*(len(b[engine.Enemy])+1) + column
}

// member returns a pair of HP in the band of an index.
func (b bands) member(index int) engine.Pair {
	within := func(limits []int, i int) int {
		switch {
		case i < len(limits):
			return limits[i]
		case i > 0:
			return limits[i-1] + 1
		}
		return 1
	}
	columns := len(b[engine.Enemy]) + 1
	return engine.Pair{Player: within(b[engine.Player], index/columns), Enemy: within(b[engine.Enemy], index%columns)}
}

// top returns the most HP of a side that is in the same band as hp, up to most.
func (b bands) top(side engine.Side, hp, most int) int {
	if i, _ := slices.BinarySearch(b[side], hp); i < len(b[side]) {
		return min(b[side][i], most)
	}
	return most
}

// add divides the bands further, at the limits of others.
func (b *bands) add(others bands) {
	for side, limits := range others {
		for _, limit := range limits {
			if i, found := slices.BinarySearch(b[side], limit); !found {
				b[side] = slices.Insert(b[side], i, limit)
			}
		}
	}
}
