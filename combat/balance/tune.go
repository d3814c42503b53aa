package balance

import (
	"cmp"
	"context"
	"fmt"
	"math"
)

// Tuning is a question for [Tune], such as "what HP gives this mob a 70% win rate?".
type Tuning struct {
	// Matchup returns the matchup at one value of the parameter.
	Matchup func(value float64) Matchup
	// The values are Low, Low+Step and so on up to High, rounded to the four
	// decimal places that rules allow. The default Step is 1.
	Low, High, Step float64

	Metric Metric // the default is WinRate
	Target float64
}

// Tuned is a value of a parameter, and the odds that it gives.
type Tuned struct {
	Value float64 `json:"value"`
	Odds  Odds    `json:"odds"`
}

// Tune finds the value that brings a metric nearest to its target, by bisection
// with [Measure]. If the metric crosses the target more than once, it finds one
// of the crossings.
//
// If both ends of the range are on the same side of the target, it returns the
// nearer end with [ErrUnreachable].
func Tune(ctx context.Context, t Tuning, cfg Config) (Tuned, error) {
	steps, err := t.steps()
	if err != nil {
		return Tuned{}, err
	}
	low, err := t.try(ctx, 0, cfg)
	if err != nil {
		return Tuned{}, err
	}
	high, err := t.try(ctx, steps, cfg)
	if err != nil {
		return Tuned{}, err
	}
	if min(low.miss, high.miss) > rounding || max(low.miss, high.miss) < -rounding {
		return nearer(low, high), fmt.Errorf("%w: the %v goes from %s at %v to %s at %v, and the target is %s",
			ErrUnreachable, t.Metric, t.reached(low), low.Value, t.reached(high), high.Value, t.Metric.Format(t.Target))
	}
	rising := low.miss < high.miss
	// Where an end already meets the target, as with a win rate of 100%, the
	// search moves that end, and so finds the edge of the plateau.
	lowMeets := math.Abs(low.miss) <= rounding
	for high.step-low.step > 1 {
		middle, err := t.try(ctx, (low.step+high.step)/2, cfg)
		if err != nil {
			return Tuned{}, err
		}
		movesLow := middle.miss < 0 == rising
		if math.Abs(middle.miss) <= rounding {
			movesLow = lowMeets
		}
		if movesLow {
			low = middle
		} else {
			high = middle
		}
	}
	return nearer(low, high), nil
}

// steps returns the number of steps from Low to the last value.
func (t Tuning) steps() (int, error) {
	const finest, mostSteps = 0.0001, 1e9
	step := cmp.Or(t.Step, 1)
	steps := math.Floor((t.High-t.Low)/step + 1e-6)
	switch {
	case t.Matchup == nil:
		return 0, fmt.Errorf("%w: the tuning has no Matchup", ErrInvalid)
	case !(step >= finest && steps >= 1 && steps <= mostSteps): // and so NaN too
		return 0, fmt.Errorf("%w: cannot search from %v to %v in steps of %v: a range needs from 1 to 10^9 steps of at least %v",
			ErrInvalid, t.Low, t.High, step, finest)
	case !(t.Target >= 0) || t.Metric < Length && t.Target > 1:
		return 0, fmt.Errorf("%w: no %v can be %v; a probability runs from 0 to 1", ErrInvalid, t.Metric, t.Target)
	}
	return int(steps), t.Metric.check()
}

// trial is one value that Tune has tried.
type trial struct {
	Tuned
	step int
	miss float64 // the metric less its target
}

func (t Tuning) try(ctx context.Context, step int, cfg Config) (trial, error) {
	value := math.Round((t.Low+float64(step)*cmp.Or(t.Step, 1))*1e4) / 1e4
	odds, err := Measure(ctx, t.Matchup(value), cfg)
	if err != nil {
		return trial{}, fmt.Errorf("at %v: %w", value, err)
	}
	return trial{Tuned{value, odds}, step, odds.Estimate(t.Metric).Value - t.Target}, nil
}

func (t Tuning) reached(at trial) string { return t.Metric.Format(at.Odds.Estimate(t.Metric).Value) }

func nearer(a, b trial) Tuned {
	if math.Abs(b.miss) < math.Abs(a.miss) {
		return b.Tuned
	}
	return a.Tuned
}
