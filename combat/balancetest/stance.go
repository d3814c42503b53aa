package balancetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

// byStance holds the odds of one matchup in each of the stances.
type byStance []balance.Odds

// stancesOf returns the stances that all of the matchups' rules have.
func stancesOf(matchups []balance.Matchup) []combat.Stance {
	var stances []combat.Stance
	for i, m := range matchups {
		var own combat.Stances
		if m.Rules != nil {
			own = m.Rules.Stances
		}
		if i == 0 {
			stances = own.All()
		}
		stances = slices.DeleteFunc(stances, func(s combat.Stance) bool { return !slices.Contains(own.All(), s) })
	}
	return stances
}

// NoDominantStance is the function [NoDominantStance] under c.Config.
func (c Checker) NoDominantStance(t testing.TB, matchups ...balance.Matchup) bool {
	t.Helper()
	if len(matchups) < 2 {
		t.Errorf("comparing stances takes at least 2 matchups, and there are %d", len(matchups))
		return false
	}
	stances, results := stancesOf(matchups), make([]byStance, len(matchups))
	for i, m := range matchups {
		results[i] = make(byStance, len(stances))
		for s, stance := range stances {
			var err error
			if results[i][s], err = balance.Measure(t.Context(), inStance(m, stance), c.Config); err != nil {
				t.Errorf("%s, in the %v stance: %v", title(m), stance, err)
				return false
			}
		}
	}
	for s, stance := range stances {
		if !slices.ContainsFunc(results, func(r byStance) bool { return r.beats(s) }) {
			t.Errorf("the %v stance is dominant; want a matchup in which another clearly has a higher win rate\n%s%s, in that stance. %s",
				stance, winRates(stances, matchups, results), title(matchups[0]),
				c.sampleFight(t.Context(), inStance(matchups[0], stance), results[0][s], easiestWin))
			return false
		}
	}
	t.Logf("no stance is dominant; a win rate is exact unless it has a ±, which marks a sample\n%s", winRates(stances, matchups, results))
	return true
}

func inStance(m balance.Matchup, stance combat.Stance) balance.Matchup {
	only := func(t combat.Tactic) combat.Tactic {
		t.Stance, t.When = stance, slices.Clone(t.When)
		for i := range t.When {
			t.When[i].Stance = stance
		}
		return t
	}
	m.Tactic, m.Then = only(m.Tactic), slices.Clone(m.Then)
	for i, e := range m.Then {
		if e.Tactic != nil {
			m.Then[i].Tactic = new(only(*e.Tactic))
		}
	}
	if policy := m.Policy; policy != nil {
		m.Policy = func(f *combat.Fight) combat.Move { return combat.Move{Stance: stance, Action: policy(f).Action} }
	}
	return m
}

// beats reports whether some stance wins more often than stances[s], by more than the
// error of the measurements.
func (r byStance) beats(s int) bool {
	own := r[s].Estimate(balance.WinRate)
	return slices.ContainsFunc(r, func(other balance.Odds) bool {
		return other.Estimate(balance.WinRate).Low > own.High+tolerance
	})
}

func winRates(stances []combat.Stance, matchups []balance.Matchup, results []byStance) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, stance := range stances {
		fmt.Fprintf(table, "%v\t", stance)
	}
	fmt.Fprintln(table, "matchup")
	for i, m := range matchups {
		for _, odds := range results[i] {
			fmt.Fprint(table, balance.WinRate.Format(odds.Win))
			if e := odds.Estimate(balance.WinRate); !odds.Exact() {
				fmt.Fprintf(table, " ±%.2f", 100*e.Margin())
			}
			fmt.Fprint(table, "\t")
		}
		fmt.Fprintln(table, title(m))
	}
	table.Flush()
	return text.String()
}
