package balance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
	"github.com/agentworlds/agentworlds/internal/confidence"
)

// Pair is one matchup under two sets of rules or content.
type Pair struct{ Before, After Matchup }

// Change holds the odds of a [Pair] before and after. Both are exact, or both come
// from samples with the same seeds.
type Change struct {
	Name          string // that of After, or else of Before
	Before, After Odds

	squares [metrics]float64 // in a sample, the mean square of a fight's difference
}

// Estimate returns a metric after the change, less the same metric before it.
// Since sampled fights are compared in pairs, its interval is narrower than
// those of the two odds would suggest.
func (c Change) Estimate(m Metric) Estimate {
	before, after := c.Before.Estimate(m), c.After.Estimate(m)
	difference := after.Value - before.Value
	if c.After.Exact() || m >= metrics {
		return Estimate{difference, after.Low - before.High, after.High - before.Low}
	}
	return Estimate(confidence.Mean(difference, c.squares[m]-difference*difference, c.After.Fights))
}

// Diff measures each pair, and returns the changes with the largest in one metric
// first. The other metrics break ties, and then the order of the pairs.
func Diff(ctx context.Context, pairs []Pair, by Metric, cfg Config) ([]Change, error) {
	if err := by.check(); err != nil {
		return nil, err
	}
	changes := make([]Change, len(pairs))
	for i, pair := range pairs {
		name := cmp.Or(pair.After.Name, pair.Before.Name)
		change, err := pair.solve(ctx, cfg)
		if errors.Is(err, ErrTooLarge) {
			change, err = pair.simulate(ctx, cfg)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, %w", cmp.Or(name, fmt.Sprintf("pairs[%d]", i)), err)
		}
		change.Name = name
		changes[i] = change
	}
	slices.SortStableFunc(changes, func(a, b Change) int {
		order := cmp.Compare(b.size(by), a.size(by))
		for m := WinRate; m < metrics && order == 0; m++ {
			order = cmp.Compare(b.size(m), a.size(m))
		}
		return order
	})
	return changes, nil
}

// size is the size of a change, in units that hide rounding error.
func (c Change) size(m Metric) float64 { return math.Round(math.Abs(c.Estimate(m).Value) / rounding) }

// each calls do for the matchup before and the one after, and names the one that fails.
func (p Pair) each(do func(side int, m Matchup) error) error {
	if err := do(0, p.Before); err != nil {
		return fmt.Errorf("before the change: %w", err)
	}
	if err := do(1, p.After); err != nil {
		return fmt.Errorf("after the change: %w", err)
	}
	return nil
}

func (p Pair) solve(ctx context.Context, cfg Config) (Change, error) {
	var odds [2]Odds
	err := p.each(func(side int, m Matchup) (err error) {
		odds[side], err = Solve(ctx, m, cfg)
		return err
	})
	return Change{Before: odds[0], After: odds[1]}, err
}

func (p Pair) simulate(ctx context.Context, cfg Config) (Change, error) {
	var bouts [2]*preparedMatchup
	err := p.each(func(side int, m Matchup) (err error) {
		bouts[side], err = m.prepare()
		return err
	})
	if err != nil {
		return Change{}, err
	}
	var total pairedTally
	err = sample(ctx, cfg, func() worker {
		own, runners := new(pairedTally), [2]*runner{bouts[0].runner(ctx, cfg), bouts[1].runner(ctx, cfg)}
		return worker{
			play: func(seed uint64) error {
				var ends [2]fightResult
				err := p.each(func(side int, _ Matchup) (err error) {
					ends[side], err = runners[side].run(seed)
					return err
				})
				own.add(ends[0], ends[1], seed)
				return err
			},
			merge: func() { total.merge(own) },
		}
	})
	if err != nil {
		return Change{}, err
	}
	return total.change(p), nil
}

// pairedTally counts fights that were played twice with one seed.
type pairedTally struct {
	before, after tally
	gaps          [metrics]histogram // the size of each fight's difference
}

func (t *pairedTally) add(before, after fightResult, seed uint64) {
	t.before.add(before, seed)
	t.after.add(after, seed)
	was, is := before.metricValues(), after.metricValues()
	for m := range metrics {
		t.gaps[m].add(max(is[m]-was[m], was[m]-is[m]), 1)
	}
}

func (t *pairedTally) merge(other *pairedTally) {
	t.before.merge(&other.before)
	t.after.merge(&other.after)
	for m := range metrics {
		t.gaps[m].merge(other.gaps[m])
	}
}

func (t *pairedTally) change(p Pair) Change {
	c := Change{Before: t.before.odds(p.Before.Player), After: t.after.odds(p.After.Player)}
	for m := range metrics {
		gaps := t.gaps[m].shares(float64(c.After.Fights))
		c.squares[m] = gaps.variance() + gaps.Mean()*gaps.Mean()
	}
	return c
}

// metricValues returns this one fight's value of each metric.
func (e fightResult) metricValues() (f [metrics]int) {
	f[Length], f[HPLeft] = e.rounds, e.hp
	switch e.outcome {
	case engine.Victory:
		f[WinRate] = 1
	case engine.Defeat:
		f[DeathRisk] = 1
	case engine.Draw:
		f[DrawRate] = 1
	default:
		f[FleeRate] = 1
	}
	return f
}
