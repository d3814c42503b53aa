package exact

import (
	"errors"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// errUnsuited reports a fight with a mechanic for which a method would be wrong.
var errUnsuited = errors.New("the method does not suit the fight")

// axis defines how the rows of a table stand for the player's HP. Row 0 is
// always a player who has fallen.
type axis interface {
	// begin yields the rows and weights that stand for a distribution of HP.
	begin(hp []float64, yield func(id int, weight float64))
	// hp returns the HP that stages and the player see in a row. It never falls as id rises.
	hp(id int) int
	// mass returns the probability for which a total of cells in a row stands.
	mass(id int, cells float64) float64
	// admit is told that the fight is about to compare the player's HP with a limit
	// above 0. It returns the first row to go on with; those before are left unresolved.
	admit(limit int) (first int, err error)
	// steps returns the cost of some harm to the player, for each cell.
	steps(f *forward, harm *kernel) int
	// send adds to dst what a move makes of src, whose weight is already in the move's.
	send(f *forward, dst *table, src view, m *move) error
}

// exactAxis is an axis that loses nothing.
type exactAxis interface {
	axis
	// addHP adds the distribution of HP for which a cell of a row stands.
	addHP(hp []float64, id int, cell float64)
}

// denseAxis has a row for each HP or, on a coarse grid, for each multiple of a grain.
type denseAxis struct {
	grain    int
	rounding rounding
	maxHP    int

	block, harmed []float64 // reused
}

func (a *denseAxis) begin(hp []float64, yield func(int, float64)) {
	for points, p := range hp {
		if p > 0 {
			yield(max(1, a.rounding.hp(points, a.grain)), p)
		}
	}
}

func (a *denseAxis) hp(id int) int                            { return min(id*a.grain, a.maxHP) }
func (a *denseAxis) mass(_ int, cells float64) float64        { return cells }
func (a *denseAxis) addHP(hp []float64, id int, cell float64) { hp[id] += cell }

// admit keeps bounds sound. A pessimistic row is at most the true HP, so above the
// limit both are on the same side of it. An optimistic row gives no such assurance.
func (a *denseAxis) admit(limit int) (int, error) {
	switch a.rounding {
	case pessimistic:
		return limit/a.grain + 1, nil
	case optimistic:
		return 0, errUnsuited
	}
	return 0, nil
}

func (a *denseAxis) steps(f *forward, harm *kernel) (steps int) {
	if f.scale.Player == a.grain { // a dry run for a row to each HP
		harm = harm.fine
	}
	if len(harm.outcomes) == 1 {
		return 0
	}
	for i := range harm.segments {
		steps += harm.segments[i].cost()
	}
	return steps + stepsPerCell
}

func (a *denseAxis) send(f *forward, dst *table, src view, m *move) error {
	harm := m.harm[engine.Player]
	if len(harm.outcomes) > 2 {
		return a.convolve(f, dst, src, m)
	}
	for id, r := range src.each {
		for _, o := range harm.outcomes {
			f.add(dst.row(f.apply(engine.Player, id, m.heal.Player, o.harm)), r, m, o.p)
		}
		if err := f.check(); err != nil {
			return err
		}
	}
	return nil
}

// convolve harms the player, in blocks of columns that fit in the CPU's cache.
func (a *denseAxis) convolve(f *forward, dst *table, src view, m *move) error {
	const blockWidth = 128
	harm := m.harm[engine.Player]
	least, most := harm.least(), harm.most()
	healed := func(id int) int { return f.apply(engine.Player, id, m.heal.Player, 0) }
	for part := src; part.low.Enemy <= src.high.Enemy; part.low.Enemy += blockWidth {
		part.high.Enemy = min(part.low.Enemy+blockWidth-1, src.high.Enemy)
		width, first, last := part.high.Enemy-part.low.Enemy+1, -1, -1
		for id := range part.each {
			if last = id; first < 0 {
				first = id
			}
		}
		if first < 0 {
			continue
		}
		first, last = healed(first), healed(last)
		rows := last - first + 1
		size := (rows + most - least) * width
		if err := f.reserve(4 * size); err != nil { // for the two buffers here, and the convolver's
			return err
		}
		a.block, a.harmed = zeros(a.block, rows*width), zeros(a.harmed, size)
		for id, r := range part.each {
			accumulate(a.block[(healed(id)-first)*width+r.low-part.low.Enemy:][:len(r.cells)], []term{{1, r.cells}})
		}
		for i := range harm.segments {
			s := &harm.segments[i]
			f.convolver.add(a.harmed[(most-s.most)*width:][:(rows+s.most-s.least)*width], a.block, width, s, 1)
		}
		for i := range rows + most - least {
			r := dst.row(max(first-most+i, 0))
			if r.buffer == nil { // make room for the later blocks too
				r.buffer = f.pool.get(src.high.Enemy - part.low.Enemy + 1)
			}
			f.add(r, row{part.low.Enemy, a.harmed[i*width:][:width]}, m, 1)
		}
	}
	return nil
}

// zeros returns n zeros, in buffer if it is large enough.
func zeros(buffer []float64, n int) []float64 {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}
