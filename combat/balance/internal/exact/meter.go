package exact

import "github.com/agentworlds/agentworlds/combat/internal/engine"

// meter counts what a pass costs. That of a dry run counts what the pass for
// which it stands would cost.
type meter struct {
	scale    engine.Pair // the rows and columns for which each of its own stands
	steps    float64
	maxSteps float64
	held     int // states, apart from the cells of rows

	byRound []float64 // the steps taken by the end of each round
	rival   []float64 // the same for another pass, which this one stops rather than exceed
}

// allow lets a pass take well over what its dry run estimated, so that it is not
// stopped when most of the work is done.
func (m *meter) allow(estimate float64) { m.maxSteps = max(m.maxSteps, 3*estimate) }

// stepsPerRow is the cost of finding a row and making room in it.
const stepsPerRow = 300

// check fails if the pass is over its budget, or cancelled.
func (f *forward) check() error { return f.reserve(0) }

// reserve is check for a pass that is about to use a block of cells for a moment. A
// block has few columns, in a dry run or not.
func (f *forward) reserve(cells int) error {
	states := float64(f.pool.allocated)
	if scale := f.scale.Player * f.scale.Enemy; scale > 1 {
		const overhang = 1.25 // coarse rows reach further than the rows that they stand for
		states *= float64(scale) / overhang
	}
	states += float64(f.held + cells*f.scale.Player)
	behind := len(f.byRound) < len(f.rival) && f.steps > f.rival[len(f.byRound)]
	if behind || f.steps > f.maxSteps || states > float64(f.States) {
		return ErrBudget
	}
	return f.spend(0, 0)
}

// hold counts states that stay until the pass ends, and the steps that filled them.
func (m *meter) hold(states, steps int) { m.held, m.steps = m.held+states, m.steps+float64(steps) }

// work counts some rows, and the steps for all their cells, before they are taken.
func (f *forward) work(rows, steps int) error {
	f.steps += float64(f.scale.Player) * (float64(rows)*stepsPerRow + float64(steps)*float64(f.scale.Enemy))
	return f.check()
}

// charge counts sending a view through a move.
func (f *forward) charge(v view, m *move) error {
	perCell := stepsPerCopy + f.axis.steps(f, m.harm[engine.Player])
	if m.heal.Enemy > 0 {
		perCell += stepsPerCell
	}
	rows, steps, segments := 0, 0, m.harm[engine.Enemy].fine.segments
	for _, r := range v.each {
		rows, steps = rows+1, steps+len(r.cells)*perCell
		for i := range segments {
			s := &segments[i]
			steps += s.cost() * max(0, r.high()-s.least/f.scale.Enemy-max(0, r.low-1-s.most/f.scale.Enemy))
		}
	}
	f.steps += stepsPerTable
	return f.work(rows, steps)
}
