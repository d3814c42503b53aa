package exact

import (
	"context"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Strategy is the best choice in every state that a fight can reach.
type Strategy struct {
	Win float64 // from the start

	grid
	charges   [engine.MaxItems]uint16 // at the start
	decisions map[engine.State]int32
	options   [][]engine.Choice // by decision
	picks     []uint16          // by cell, then decision: an index into options
}

// grid numbers the pairs of HP from 0 up to its own, as cells.
type grid engine.Pair

func (g grid) cells() int64            { return int64(g.Player+1) * int64(g.Enemy+1) }
func (g grid) cell(hp engine.Pair) int { return hp.Enemy*(g.Player+1) + hp.Player }

// Choose returns the best choice, unless the fight is outside the strategy.
func (s *Strategy) Choose(f *engine.Fight) (engine.Choice, bool) {
	state := f.State
	for i, most := range s.charges { // it plans for no more than it was made for
		held := &state.Sides[engine.Player].Charges[i]
		*held = min(*held, most)
	}
	decision, known := s.decisions[state]
	if !known || f.HP.Player > s.Player || f.HP.Enemy > s.Enemy {
		return engine.Choice{}, false
	}
	return s.options[decision][s.picks[s.cell(f.HP)*len(s.options)+int(decision)]], true
}

// Best finds the strategy with the highest chance of victory.
//
// It is value iteration from 0, so a fight that never ends counts as no win. Cells are
// visited from the lowest HP up, and so most are final at once. Only healing
// leads to a later cell, and only then is a row, or the whole grid, repeated.
func Best(ctx context.Context, start engine.Fight, budget Budget) (*Strategy, error) {
	p, err := compile(newGraph(&budgetTracker{budget, ctx}, start.Match), start.State)
	if err != nil {
		return nil, err
	}
	b := backward{
		program: p,
		values:  make([]float64, int(p.cells())*p.stored+p.transient),
		bases:   make([]int, len(p.changes)+1),
	}
	b.picks = make([]uint16, int(p.cells())*len(p.options))
	b.bases[transientBase] = int(p.cells()) * p.stored
	for again := true; again; {
		gain, err := b.sweep()
		if err != nil {
			return nil, err
		}
		again = p.heals.Enemy > 0 && gain > converged
	}
	b.Win = min(1, b.values[p.cell(start.HP)*p.stored+int(p.places[0].slot)])
	return b.Strategy, nil
}

const (
	// converged is the gain in value at which iteration stops.
	converged = 1e-14
	// minImprovement is the relative gain that a choice needs to replace another.
	// Without it, rounding could favour stalling for ever over an equally sure win.
	minImprovement = 1e-14
)

// backward is the working state of Best.
type backward struct {
	*program
	values []float64 // by cell, then stored node; and last, the transient nodes
	bases  []int     // where the values after each change begin, from this cell
	sums   []float64 // for each step of a cycle, the sum over its outer edges, which is constant
}

// sweep improves every cell, and returns the greatest gain.
func (b *backward) sweep() (gain float64, err error) {
	for enemy := 0; enemy <= b.Enemy; enemy++ {
		for again := true; again; {
			rowGain := 0.0
			for player := 0; player <= b.Player; player++ {
				cellGain, err := b.improve(engine.Pair{Player: player, Enemy: enemy})
				if err != nil {
					return 0, err
				}
				rowGain = max(rowGain, cellGain)
			}
			gain, again = max(gain, rowGain), b.heals.Player > 0 && rowGain > converged
		}
	}
	return gain, nil
}

// improve works out every node at one pair of HP, and returns the greatest gain.
func (b *backward) improve(hp engine.Pair) (gain float64, err error) {
	for i, change := range b.changes {
		b.bases[i+1] = b.cell(b.match.Apply(hp, change)) * b.stored
	}
	schedule := &b.schedules[b.bands.index(hp)]
	if hp.Player == 0 || hp.Enemy == 0 {
		return b.finish(hp, schedule), nil
	}
	picks := b.picks[b.cell(hp)*len(b.options):]
	for i := range schedule.groups {
		g := &schedule.groups[i]
		if !g.cyclic {
			gain = max(gain, b.evaluate(g.steps, picks))
			continue
		}
		cycleGain, err := b.iterate(g, picks)
		if err != nil {
			return 0, err
		}
		gain = max(gain, cycleGain)
	}
	return gain, b.spend(0, schedule.edges*stepsPerEdge)
}

// finish sets the values of a cell in which a fighter has 0 HP, and returns the greatest gain.
func (b *backward) finish(hp engine.Pair, s *schedule) (gain float64) {
	for i, n := range b.nodes {
		if outcome := b.match.Outcome(&n.state, hp); outcome == engine.Victory {
			gain = max(gain, b.set(b.places[i], 1))
		} else if outcome != engine.Ongoing {
			b.set(b.places[i], 0)
		}
	}
	for _, step := range s.pending {
		gain = max(gain, b.set(step.place, b.expect(step.outer)+b.expect(step.inner)))
	}
	return gain
}

// set writes a value, and returns its gain if a later pass could read it.
func (b *backward) set(p place, value float64) (gain float64) {
	held := b.value(p)
	if p.base != transientBase {
		gain = value - *held
	}
	*held = value
	return gain
}

func (b *backward) value(p place) *float64 { return &b.values[b.bases[p.base]+int(p.slot)] }

func (b *backward) expect(edges []edge) (total float64) {
	values, bases := b.values, b.bases
	for _, e := range edges {
		total += e.p * values[bases[e.base]+int(e.slot)]
	}
	return total
}

// evaluate runs steps that depend only on earlier ones, and returns the greatest gain.
func (b *backward) evaluate(steps []step, picks []uint16) (gain float64) {
	for i := range steps {
		if s := &steps[i]; s.decision >= 0 {
			gain = max(gain, b.pick(s, picks))
		} else {
			gain = max(gain, b.set(s.place, b.expect(s.outer)))
		}
	}
	return gain
}

// iterate repeats steps that depend on each other until their values converge.
func (b *backward) iterate(g *group, picks []uint16) (gain float64, err error) {
	b.sums = b.sums[:0]
	for i := range g.steps {
		b.sums = append(b.sums, b.expect(g.steps[i].outer))
	}
	for passGain := 1.0; passGain > converged && err == nil; {
		passGain = 0
		for i := range g.steps {
			if s := &g.steps[i]; s.decision >= 0 {
				passGain = max(passGain, b.pick(s, picks))
			} else {
				passGain = max(passGain, b.set(s.place, b.sums[i]+b.expect(s.inner)))
			}
		}
		gain, err = max(gain, passGain), b.spend(0, g.edges*stepsPerEdge)
	}
	return gain, err
}

// pick chooses the option of highest value, and returns the gain in value.
func (b *backward) pick(s *step, picks []uint16) float64 {
	held := *b.value(s.outer[picks[s.decision]].place)
	for i, option := range s.outer {
		if v := *b.value(option.place); v > held*(1+minImprovement) {
			held, picks[s.decision] = v, uint16(i)
		}
	}
	value := b.value(s.place)
	gain := held - *value
	*value = held
	return gain
}
