package exact

import (
	"math"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// chernoffAxis plays the fight with a player who never falls, and is above every
// limit on its HP. Row 1+i weights each fight by exp(exponents[i] × the harm that
// the player has taken). The first exponent is 0, so row 1 holds probabilities.
//
// The true fight is the same one until the harm adds up to the player's HP above
// the highest limit, and healing can only put that off. Markov's inequality bounds
// the chance of so much harm, for any exponent.
type chernoffAxis struct {
	startHP, maxHP int
	exponents      []float64
	floor          int // the highest limit met
	factors        map[*kernel][]float64
	pruned         []float64 // by exponent, a probability
}

func (a *chernoffAxis) begin(_ []float64, yield func(int, float64)) {
	for i := range a.exponents {
		yield(1+i, 1)
	}
}

func (a *chernoffAxis) hp(int) int                  { return a.maxHP }
func (a *chernoffAxis) steps(*forward, *kernel) int { return 0 }

func (a *chernoffAxis) mass(id int, cells float64) float64 {
	if id == 1 {
		return cells
	}
	return 0
}

func (a *chernoffAxis) admit(limit int) (int, error) {
	a.floor = max(a.floor, limit)
	return 0, nil
}

func (a *chernoffAxis) send(f *forward, dst *table, src view, m *move) error {
	harm := m.harm[engine.Player]
	factors := a.factors[harm]
	if factors == nil {
		factors = make([]float64, len(a.exponents))
		for i, exponent := range a.exponents {
			for _, o := range harm.outcomes {
				factors[i] += o.p * math.Exp(exponent*float64(o.harm))
			}
		}
		a.factors[harm] = factors
	}
	for id, r := range src.each {
		f.add(dst.row(id), r, m, factors[id-1])
	}
	return nil
}

// prune gives up on the cells in which Markov's inequality has become worse than
// counting every fight as lost, and counts them so. Without it, rare long fights
// would outweigh all the others.
func (a *chernoffAxis) prune(t *table) {
	probabilities := t.row(1)
	for id, r := range t.each {
		most := math.Exp(a.exponents[id-1] * float64(a.startHP))
		for i, weight := range r.cells {
			if p := probabilities.cells[r.low+i-probabilities.low]; id > 1 && weight > p*most {
				a.pruned[id-1] += p
				r.cells[i] = 0
			}
		}
	}
}

// Chernoff bounds the odds of a fight that the player is unlikely to lose. A dry
// run tries many exponents, and if the best promises to be enough, a real pass
// proves its bound.
func (s *Solver) Chernoff(resolution float64, enough func(Bounds) bool) (Bounds, error) {
	if s.player.Opaque {
		return unbounded(), nil
	}
	if err := s.chooseDryGrain(); err != nil {
		return unbounded(), err
	}
	exponents := []float64{0}
	for total := 3.0; total < 200; total *= 1.35 {
		exponents = append(exponents, total/float64(s.start.HP.Player))
	}
	// The dry run meters all of its exponents, and the real pass has only two.
	dry, a := s.chernoffPass(exponents, resolution, s.dryGrain.Enemy)
	dry.maxSteps *= float64(len(exponents)) / 2
	if err := dry.run(); err != nil {
		return unbounded(), unlessGivenUp(err)
	}
	b, exponent := a.bounds(dry)
	if exponent == 0 || !enough(b) {
		return unbounded(), nil
	}
	f, a := s.chernoffPass([]float64{0, exponent}, resolution, 1)
	if err := f.run(); err != nil {
		return unbounded(), unlessGivenUp(err)
	}
	b, _ = a.bounds(f)
	return b, nil
}

// chernoffPass trims nothing, since a cell of little probability may weigh much
// in another row. It drops only whole nodes, whose probability adds to the bound.
func (s *Solver) chernoffPass(exponents []float64, resolution float64, grain int) (*forward, *chernoffAxis) {
	const nodesDropped = 1e4 // a generous guess, on which only the tightness depends
	a := &chernoffAxis{
		startHP: s.start.HP.Player, maxHP: s.maxHP().Player, exponents: exponents,
		factors: map[*kernel][]float64{}, pruned: make([]float64, len(exponents)),
	}
	f := s.newPass(method{axis: a, grain: engine.Pair{Player: 1, Enemy: grain}, dropBelow: min(resolution, 1e-6) / nodesDropped, prune: a.prune})
	f.scale.Enemy, f.convolver.roundUp = grain, true
	return f, a
}

// bounds returns those of a finished pass, and the exponent that gave them, or 0 if none did.
func (a *chernoffAxis) bounds(f *forward) (b Bounds, best float64) {
	b = unbounded()
	differs := 1.0 // the most that the chance can be that the true fight is not the pass's
	for i, exponent := range a.exponents {
		weight := 0.0
		for _, e := range f.endings {
			if 1+i < len(e.rows) {
				weight += e.rows[1+i]
			}
		}
		// An overflow makes this NaN or +Inf, and so it is passed over.
		p := (a.pruned[i] + weight*math.Exp(-exponent*float64(a.startHP-a.floor))) * (1 + 1e-9)
		if exponent > 0 && p < differs {
			differs, best = p, exponent
		}
	}
	const endless = 1e-9 // a chance that Solve reports as a fault
	if best == 0 || f.outlasted > endless {
		return b, 0
	}
	differs += f.outcomes[engine.Ongoing]
	margin := differs + math.Abs(sum(f.outcomes[:])-1) + roundingError // rounding up has added to the total
	for i, p := range f.outcomes {
		b.Outcomes[i] = Interval{max(0, p-margin), min(1, p+margin)}
	}
	b.Outcomes[engine.Defeat] = Interval{0, min(1, differs)}
	b.Rounds.Low = f.meanRounds(margin).Low
	if a.floor == 0 { // then the true fight differs only by ending sooner
		b.Rounds.High = f.meanRounds(roundingError).High
	}
	return b, best
}
