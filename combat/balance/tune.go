package balance

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/internal/panics"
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

// The number of equal parts into which Tune divides a range: at first, and at most.
const (
	firstParts = 32
	mostParts  = 256
)

// Tune finds the value that brings a metric nearest to its target, with [Measure].
// The metric need not be monotonic.
//
// It tries 33 evenly spaced values, and up to 257 while all are on one side of
// the target. Then it bisects each crossing, and the gaps beside the nearest
// value. Of a run of values that meet the target, it returns one at the edge.
//
// If every value tried is on the same side of the target, it returns the nearest
// with [ErrUnreachable].
func Tune(ctx context.Context, t Tuning, cfg Config) (Tuned, error) {
	steps, err := t.steps()
	if err != nil {
		return Tuned{}, err
	}
	var tried trials
	for parts := firstParts; ; {
		next := tried.untried(steps, parts)
		switch {
		case len(next) > 0:
		case parts < mostParts && !tried.bracket():
			parts *= 2
			continue
		default:
			next = tried.midpoints()
		}
		if len(next) == 0 {
			break
		}
		for _, step := range next {
			result, err := t.try(ctx, step, cfg)
			if err != nil {
				return Tuned{}, err
			}
			at, _ := tried.find(step)
			tried = slices.Insert(tried, at, result)
		}
	}
	best := tried[tried.nearest()]
	if !tried.bracket() {
		return best.Tuned, fmt.Errorf("%w: the nearest %v is %s at %v, and the target is %s (tried %d of the %d values from %v to %v)",
			ErrUnreachable, t.Metric, t.reached(best), best.Value, t.Metric.Format(t.Target),
			len(tried), steps+1, tried[0].Value, tried[len(tried)-1].Value)
	}
	return best.Tuned, nil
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
	var odds Odds
	err := panics.Catch(func() (err error) {
		odds, err = Measure(ctx, t.Matchup(value), cfg)
		return err
	})
	if err != nil {
		return trial{}, fmt.Errorf("at %v: %w", value, err)
	}
	return trial{Tuned{value, odds}, step, odds.Estimate(t.Metric).Value - t.Target}, nil
}

func (t Tuning) reached(at trial) string { return t.Metric.Format(at.Odds.Estimate(t.Metric).Value) }

// side is -1 below the target, 0 on it and 1 above it.
func (t trial) side() int {
	if math.Abs(t.miss) <= rounding {
		return 0
	}
	return cmp.Compare(t.miss, 0)
}

// distance is how far the trial is from the target, in units that hide rounding error.
func (t trial) distance() float64 { return math.Floor(math.Abs(t.miss) / rounding) }

// trials are in order of step.
type trials []trial

func (ts trials) find(step int) (index int, found bool) {
	return slices.BinarySearchFunc(ts, step, func(t trial, step int) int { return cmp.Compare(t.step, step) })
}

// untried returns the steps that divide a range into equal parts, less those already tried.
func (ts trials) untried(steps, parts int) (next []int) {
	for i := range parts + 1 {
		step := int(int64(steps) * int64(i) / int64(parts))
		if _, found := ts.find(step); !found {
			next = append(next, step)
		}
	}
	return slices.Compact(next)
}

// bracket reports whether the trials meet the target or lie on both sides of it.
func (ts trials) bracket() bool {
	return slices.ContainsFunc(ts, func(t trial) bool { return t.side() == 0 || t.side() != ts[0].side() })
}

// crosses reports whether trial i and the one after it are on different sides of the target.
func (ts trials) crosses(i int) bool {
	return i >= 0 && i+1 < len(ts) && ts[i].side() != ts[i+1].side()
}

// nearest returns the index of the trial nearest to the target. Among equals it
// takes the first that is beside a crossing, or else the first.
func (ts trials) nearest() (best int) {
	atCrossing := func(i int) bool { return ts.crosses(i-1) || ts.crosses(i) }
	for i, t := range ts {
		order := cmp.Compare(t.distance(), ts[best].distance())
		if order < 0 || order == 0 && atCrossing(i) && !atCrossing(best) {
			best = i
		}
	}
	return best
}

// midpoints returns the middle step of each gap that crosses the target or is beside the nearest trial.
func (ts trials) midpoints() (next []int) {
	best := ts.nearest()
	for i := range len(ts) - 1 {
		low, high := ts[i].step, ts[i+1].step
		if high-low > 1 && (ts.crosses(i) || i == best || i+1 == best) {
			next = append(next, (low+high)/2)
		}
	}
	return next
}
