// Package balancetest makes game balance an assertion in go test.
//
// An assertion is proved if it can be, by the cheapest method that settles it:
// bounds, or the exact odds. See [balance.Decide]. As a last resort it samples a fixed
// number of fights from a fixed seed, and passes only if the whole 99% confidence
// interval does. Either way it gives the same answer on every run, provided that
// the policy is a pure function of the fight.
//
// A pass logs its figure, and whether that is exact, bounded or sampled.
// A failure gives the figure, what was wanted, and a fight to replay. It marks the
// test as failed and lets it go on. Each assertion reports whether it passed.
package balancetest

import (
	"cmp"
	"fmt"
	"math"
	"testing"

	"github.com/agentworlds/agentworlds/combat/balance"
)

// WinRate asserts that the probability of victory is from low to high.
func WinRate(t testing.TB, m balance.Matchup, low, high float64) bool {
	t.Helper()
	return Checker{}.WinRate(t, m, low, high)
}

// DeathRiskBelow asserts that the probability of defeat is under a bound.
func DeathRiskBelow(t testing.TB, m balance.Matchup, bound float64) bool {
	t.Helper()
	return Checker{}.DeathRiskBelow(t, m, bound)
}

// Length asserts that the mean number of rounds is from low to high.
func Length(t testing.TB, m balance.Matchup, low, high float64) bool {
	t.Helper()
	return Checker{}.Length(t, m, low, high)
}

// NoDominantStance asserts that, for each stance, there is a matchup in which
// another has a higher win rate. It plays each matchup in each stance of the rules, with
// the actions of its own tactic or policy.
func NoDominantStance(t testing.TB, matchups ...balance.Matchup) bool {
	t.Helper()
	return Checker{}.NoDominantStance(t, matchups...)
}

// Checker makes the same assertions with another sample size, seed or budget.
type Checker struct {
	Config balance.Config
}

// WinRate is the function [WinRate] under c.Config.
func (c Checker) WinRate(t testing.TB, m balance.Matchup, low, high float64) bool {
	t.Helper()
	return c.within(t, m, band{metric: balance.WinRate, low: low, high: high})
}

// DeathRiskBelow is the function [DeathRiskBelow] under c.Config.
func (c Checker) DeathRiskBelow(t testing.TB, m balance.Matchup, bound float64) bool {
	t.Helper()
	return c.within(t, m, band{metric: balance.DeathRisk, high: bound})
}

// Length is the function [Length] under c.Config.
func (c Checker) Length(t testing.TB, m balance.Matchup, low, high float64) bool {
	t.Helper()
	return c.within(t, m, band{metric: balance.Length, low: low, high: high})
}

func (c Checker) within(t testing.TB, m balance.Matchup, want band) bool {
	t.Helper()
	if err := want.check(); err != nil {
		t.Errorf("%s: %v", title(m), err)
		return false
	}
	v, err := balance.Decide(t.Context(), m, want.claim(), c.Config)
	if err != nil {
		t.Errorf("%s: %v", title(m), err)
		return false
	}
	if v.Holds {
		t.Logf("%s: the %v is %s", title(m), want.metric, figure(v, want.metric))
		return true
	}
	if v.Method == balance.Bounded { // whoever mends the failure wants the figure itself
		if odds, err := balance.Solve(t.Context(), m, c.Config); err == nil {
			v = verdictOf(odds, want.metric)
		}
	}
	t.Errorf("%s: the %v is %s; want %v\n%s%s", title(m), want.metric, figure(v, want.metric), want,
		want.uncertaintyNote(v), c.sampleFight(t.Context(), m, v.Odds, want.kindToShow(v.Estimate)))
	return false
}

func title(m balance.Matchup) string {
	if m.Fights() > 1 {
		return cmp.Or(m.Name, fmt.Sprintf("a run of %d fights", m.Fights()))
	}
	if m.Duel {
		return cmp.Or(m.Name, fmt.Sprintf("a duel of %d HP against %d", m.Player.HP, m.Enemy.HP))
	}
	return cmp.Or(m.Name, fmt.Sprintf("against a %d HP %s", m.Enemy.HP, cmp.Or(m.Enemy.Archetype, "enemy")))
}

// verdictOf describes one metric of some odds, apart from any claim.
func verdictOf(odds balance.Odds, metric balance.Metric) balance.Verdict {
	return balance.Verdict{Method: odds.Method(), Estimate: odds.Estimate(metric), Odds: odds}
}

// figure formats a metric, and says whether it is exact, bounded or sampled.
func figure(v balance.Verdict, metric balance.Metric) string {
	e := v.Estimate
	value, low, high := metric.Format(e.Value), metric.Format(e.Low), metric.Format(e.High)
	switch {
	case v.Method == balance.Exact:
		return value + " (exact)"
	case v.Method == balance.Sampled:
		return fmt.Sprintf("%s (sampled: %s to %s at 99%% confidence, from %d fights)", value, low, high, v.Odds.Fights)
	case e.Low == 0 && e.High < tolerance:
		return fmt.Sprintf("at most %.2g (bounded)", e.High)
	case e.Low == 0:
		return "at most " + high + " (bounded)"
	case low == high:
		return low + " (bounded)"
	case math.IsInf(e.High, 1) || metric != balance.Length && e.High == 1:
		return "at least " + low + " (bounded)"
	}
	return low + " to " + high + " (bounded)"
}
