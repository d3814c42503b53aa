// Package balancetest makes game balance an assertion in go test.
//
// An assertion is exact if [balance.Solve] can afford the fight. Otherwise it
// samples a fixed number of fights from a fixed seed, and passes only if the whole
// 99% confidence interval does. Either way it gives the same answer on every run,
// provided that the policy is a pure function of the fight.
//
// A failure gives the figure, what was wanted, and a fight to replay. It marks the
// test as failed and lets it go on. Each assertion reports whether it passed.
package balancetest

import (
	"cmp"
	"fmt"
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
	odds, err := balance.Measure(t.Context(), m, c.Config)
	if err != nil {
		t.Errorf("%s: %v", title(m), err)
		return false
	}
	if want.holds(odds) {
		return true
	}
	t.Errorf("%s: the %v is %s; want %v\n%s%s", title(m), want.metric, figure(odds, want.metric), want,
		want.uncertaintyNote(odds), c.sampleFight(t.Context(), m, odds, want.kindToShow(odds)))
	return false
}

func title(m balance.Matchup) string {
	if m.Duel {
		return cmp.Or(m.Name, fmt.Sprintf("a duel of %d HP against %d", m.Player.HP, m.Enemy.HP))
	}
	return cmp.Or(m.Name, fmt.Sprintf("against a %d HP %s", m.Enemy.HP, cmp.Or(m.Enemy.Archetype, "enemy")))
}

// figure formats a metric, and says whether it is exact or sampled.
func figure(odds balance.Odds, metric balance.Metric) string {
	e := odds.Estimate(metric)
	if odds.Exact() {
		return metric.Format(e.Value) + " (exact)"
	}
	return fmt.Sprintf("%s (%s to %s at 99%% confidence, from %d fights)",
		metric.Format(e.Value), metric.Format(e.Low), metric.Format(e.High), odds.Fights)
}
