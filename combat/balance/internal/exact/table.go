package exact

import (
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// table holds the probability of being at a node. Its columns are the enemy's
// HP, and its rows stand for the player's in a way that an [axis] defines.
type table struct {
	first int // the number of rows[0]
	rows  []*pooledRow
	users int // the openings that have yet to read it
}

// row returns a row by its number, adding it if it is new.
func (t *table) row(id int) *pooledRow {
	if len(t.rows) == 0 {
		t.first = id
	}
	if id < t.first { // at least double the rows, so that adding them one by one is cheap
		more := min(max(t.first-id, len(t.rows)), t.first)
		t.first, t.rows = t.first-more, slices.Concat(make([]*pooledRow, more), t.rows)
	}
	i := id - t.first
	if i >= len(t.rows) {
		t.rows = append(t.rows, make([]*pooledRow, i+1-len(t.rows))...)
	}
	if t.rows[i] == nil {
		t.rows[i] = new(pooledRow)
	}
	return t.rows[i]
}

// each yields the rows that are not empty, by their numbers.
func (t *table) each(yield func(int, *pooledRow) bool) {
	for i, r := range t.rows {
		if r != nil && !r.empty() && !yield(t.first+i, r) {
			return
		}
	}
}

// view is a rectangle of a table, with both corners included.
type view struct {
	table     *table
	low, high engine.Pair
	weight    float64 // multiplies every cell
}

// whole returns the least view that has all of a table.
func (t *table) whole() view {
	v := view{t, engine.Pair{Player: math.MaxInt, Enemy: math.MaxInt}, engine.Pair{Player: -1, Enemy: -1}, 1}
	for id, r := range t.each {
		v.low = engine.Pair{Player: min(v.low.Player, id), Enemy: min(v.low.Enemy, r.low)}
		v.high = engine.Pair{Player: id, Enemy: max(v.high.Enemy, r.high())}
	}
	return v
}

// each yields the parts of rows that are in the view and not empty, by their numbers.
func (v view) each(yield func(int, row) bool) {
	for id := v.low.Player; id <= v.high.Player; id++ {
		if r := v.table.rows[id-v.table.first]; r != nil {
			if part := r.within(v.low.Enemy, v.high.Enemy); !part.empty() && !yield(id, part) {
				return
			}
		}
	}
}

func (v view) cells() (n int) {
	for _, r := range v.each {
		n += len(r.cells)
	}
	return n
}

func (v view) empty() bool {
	for range v.each {
		return false
	}
	return true
}
