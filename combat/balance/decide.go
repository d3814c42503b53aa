package balance

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/agentworlds/agentworlds/combat/balance/internal/exact"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
	"github.com/agentworlds/agentworlds/internal/panics"
)

// Method is how a figure was found.
type Method string

// The methods.
const (
	Exact   Method = "exact"   // the fight was solved
	Bounded Method = "bounded" // the figure is proved to be in a range
	Sampled Method = "sampled" // it is in a range with 99% confidence
)

// Claim says that a metric is from Low to High.
type Claim struct {
	Metric    Metric
	Low, High float64
}

// Verdict is what [Decide] found.
type Verdict struct {
	// Holds reports whether the whole of the estimate is within the claim.
	Holds  bool
	Method Method
	// Estimate is that of the claim's metric. If it is Bounded, its Value is only
	// the middle of its range, or the low end of one that has no other.
	Estimate Estimate
	// Odds are zero if the estimate is Bounded.
	Odds Odds
}

// Decide tests a claim by the cheapest method that settles it. It solves a small
// fight. For a larger one it tries bounds, which are as certain as the exact odds,
// and then [Solve]. It samples only if the bounds are too wide and the fight is too
// large to solve, which it learns in a fraction of the time that solving takes.
//
// There are no bounds for a Policy, an enemy with a script, a run, or [HPLeft].
func Decide(ctx context.Context, m Matchup, claim Claim, cfg Config) (Verdict, error) {
	if err := claim.check(); err != nil {
		return Verdict{}, err
	}
	b, err := m.prepare()
	if err != nil {
		return Verdict{}, err
	}
	if b.next != nil {
		return claim.judge(Measure(ctx, m, cfg))
	}
	var v Verdict
	err = panics.Catch(func() (err error) {
		v, err = claim.prove(exact.NewSolver(ctx, b.exactProblem(cfg, nil), cfg.budget()), cfg)
		return err
	})
	if errors.Is(err, exact.ErrBudget) {
		return claim.judge(Simulate(ctx, m, cfg))
	}
	return v, err
}

func (c Claim) check() error {
	if !(c.Low <= c.High) { // and so NaN too
		return fmt.Errorf("%w: no %v is from %v to %v", ErrInvalid, c.Metric, c.Low, c.High)
	}
	return c.Metric.check()
}

// prove settles the claim without sampling, or returns exact.ErrBudget.
func (c Claim) prove(s *exact.Solver, cfg Config) (Verdict, error) {
	cheap, err := s.Cheap()
	if err != nil {
		return Verdict{}, err
	}
	if !cheap && c.Metric != HPLeft {
		bounds, err := s.Bound(c.resolution(), c.settledBy)
		if err != nil || c.settledBy(bounds) {
			return c.judgeBounds(bounds), err
		}
	}
	r, err := s.Solve()
	if err != nil && !errors.Is(err, exact.ErrBudget) {
		return Verdict{}, err
	}
	var v Verdict
	if err == nil {
		if v, err = c.judge(oddsOf(r, cfg)); err != nil || v.Holds || c.refutedBy(v.Estimate) {
			return v, err
		}
	}
	// A risk can be too small for Solve to resolve, and a fight with little HP can have
	// too many states. A Chernoff bound may cope with either.
	if cheap {
		bounds, err := s.Chernoff(c.resolution(), c.settledBy)
		if err != nil || c.settledBy(bounds) {
			return c.judgeBounds(bounds), err
		}
	}
	return v, err
}

// resolution is the least death risk that matters to the claim.
func (c Claim) resolution() float64 {
	if c.Metric == DeathRisk && c.High > 0 {
		return c.High
	}
	return 1e-8
}

func (c Claim) holdsFor(e Estimate) bool  { return e.Low >= c.Low && e.High <= c.High }
func (c Claim) refutedBy(e Estimate) bool { return e.Low > c.High || e.High < c.Low }

// settledBy reports whether bounds decide the claim. Those that say nothing do not,
// even of a claim that allows every value, since the fight may be faulty or endless.
func (c Claim) settledBy(b exact.Bounds) bool {
	v := c.judgeBounds(b)
	return b.Rounds.Low > 0 && (v.Holds || c.refutedBy(v.Estimate))
}

func (c Claim) judgeBounds(b exact.Bounds) Verdict {
	in := [metrics]exact.Interval{
		WinRate: b.Outcomes[engine.Victory], DeathRisk: b.Outcomes[engine.Defeat], FleeRate: b.Outcomes[engine.Fled],
		DrawRate: b.Outcomes[engine.Draw], Length: b.Rounds, HPLeft: {High: math.Inf(1)},
	}[c.Metric]
	e := Estimate{in.Low, in.Low, in.High}
	if !math.IsInf(in.High, 1) {
		e.Value = (in.Low + in.High) / 2
	}
	return Verdict{Holds: c.holdsFor(e), Method: Bounded, Estimate: e}
}

// judge allows exact odds their rounding error, so that a certain victory is from
// 1 to 1. A death risk can be far smaller than that error, and gets no allowance.
func (c Claim) judge(odds Odds, err error) (Verdict, error) {
	if err != nil {
		return Verdict{}, err
	}
	e := odds.Estimate(c.Metric)
	if odds.Exact() && c.Metric != DeathRisk {
		slack := rounding + e.High - e.Low
		c.Low, c.High = c.Low-slack*max(1, c.Low), c.High+slack*max(1, c.High)
	}
	return Verdict{c.holdsFor(e), odds.Method(), e, odds}, nil
}
