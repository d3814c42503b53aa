package exact

import (
	"errors"
	"math"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Interval is a range in which a figure is proved to lie.
type Interval struct{ Low, High float64 }

// Bounds hold the odds of a fight.
type Bounds struct {
	Outcomes [engine.Draw + 1]Interval
	Rounds   Interval // for the mean
}

// unbounded is what is known of any fight.
func unbounded() (b Bounds) {
	for i := range b.Outcomes {
		b.Outcomes[i].High = 1
	}
	b.Rounds.High = math.Inf(1)
	return b
}

// narrow combines two sets of bounds on one fight.
func (b *Bounds) narrow(other Bounds) {
	both := func(x, y Interval) Interval { return Interval{max(x.Low, y.Low), min(x.High, y.High)} }
	for i := range b.Outcomes {
		b.Outcomes[i] = both(b.Outcomes[i], other.Outcomes[i])
	}
	b.Rounds = both(b.Rounds, other.Rounds)
}

// roundingError is the most by which a pass's arithmetic moves a probability.
const roundingError = 1e-12

// Cheap reports whether the exact odds take so little time that bounds would save none.
func (s *Solver) Cheap() (bool, error) {
	const cheap = 5e7
	p, err := s.cheapest(cheap)
	return p.steps() <= cheap, err
}

// Bound tries the methods that are much cheaper than Solve, the cheapest first,
// until its bounds are enough or no method is left. It need not tell apart death
// risks that are under the resolution.
func (s *Solver) Bound(resolution float64, enough func(Bounds) bool) (Bounds, error) {
	const leastSaving = 4
	b, err := s.Chernoff(resolution, enough)
	if err != nil || enough(b) || s.player.Opaque {
		return b, err
	}
	exact, err := s.plan()
	for _, rows := range [...]int{64, 256} {
		grain := s.start.HP.Player / rows
		if err != nil || grain < 2 || enough(b) {
			break
		}
		var grid Bounds
		grid, err = s.Grid(grain, exact.steps()/leastSaving)
		b.narrow(grid)
	}
	return b, err
}

// Grid bounds the odds with the player's HP in cells of some grain, unless a dry
// run shows that to take over some steps.
//
// With harm rounded up and healing down, the player has at most its true HP, so
// each victory or escape is a true one. With the opposite rounding, each defeat is.
// Both hold only while the rounding changes nothing else in the fight. So the
// enemy's HP, which decides its phase, stays exact, and see [denseAxis.admit].
func (s *Solver) Grid(grain int, maxSteps float64) (Bounds, error) {
	b := unbounded()
	if s.player.Opaque || s.start.HP.Player < grain {
		return b, nil
	}
	if err := s.chooseDryGrain(); err != nil {
		return b, err
	}
	steps, err := s.denseDryRun(grain, min(maxSteps, stepsIfPlanned*float64(s.Steps))/2).estimate()
	if err != nil || math.IsInf(steps, 1) {
		return b, err
	}
	for _, r := range [...]rounding{pessimistic, optimistic} {
		f := s.newPass(method{
			axis: s.dense(grain, r), grain: engine.Pair{Player: grain, Enemy: 1}, rounding: r,
			trimBelow: trimBelow, dropBelow: trimBelow * dropPerTrim,
		})
		f.allow(steps)
		if err = f.run(); err != nil {
			break
		}
		if r == pessimistic {
			b.Outcomes[engine.Victory].Low, b.Outcomes[engine.Fled].Low = f.outcomes[engine.Victory], f.outcomes[engine.Fled]
			b.Rounds.Low = f.meanRounds(roundingError).Low
		} else {
			b.Outcomes[engine.Defeat].Low, b.Rounds.High = f.outcomes[engine.Defeat], f.meanRounds(roundingError).High
		}
	}
	rest := 1 + roundingError
	for i := range b.Outcomes {
		b.Outcomes[i].Low = max(0, b.Outcomes[i].Low-roundingError)
		rest -= b.Outcomes[i].Low
	}
	for i := range b.Outcomes {
		b.Outcomes[i].High = min(1, b.Outcomes[i].Low+rest)
	}
	return b, unlessGivenUp(err)
}

// meanRounds bounds the mean length of a pass's fights, given the error in its
// probabilities. A fight that it left unresolved may last as long as any is allowed to.
func (f *forward) meanRounds(probabilityError float64) Interval {
	mean, margin := 0.0, probabilityError*float64(len(f.rounds))
	for round, p := range f.rounds {
		mean += float64(round) * p
	}
	if f.outlasted > 0 {
		return Interval{mean - margin, math.Inf(1)}
	}
	return Interval{mean - margin, mean + margin + max(0, f.outcomes[engine.Ongoing])*float64(f.maxRounds)}
}

// unlessGivenUp returns nil for an error that only means that a method has no bound to give.
func unlessGivenUp(err error) error {
	if errors.Is(err, ErrBudget) || errors.Is(err, errUnsuited) {
		return nil
	}
	return err
}
