package balancetest

import (
	"fmt"
	"math"
	"testing"

	"github.com/agentworlds/agentworlds/combat/balance"
)

// EvenlyMatched asserts that the two sides of a duel have win rates that differ
// by no more than a margin: 0.05 allows 52% against 47%. A duel that neither
// side can win fails.
func EvenlyMatched(t testing.TB, m balance.Matchup, margin float64) bool {
	t.Helper()
	return Checker{}.EvenlyMatched(t, m, margin)
}

// EvenlyMatched is the function [EvenlyMatched] under c.Config.
func (c Checker) EvenlyMatched(t testing.TB, m balance.Matchup, margin float64) bool {
	t.Helper()
	switch {
	case !m.Duel:
		t.Errorf("%s: only the two sides of a duel can be evenly matched; set Duel", title(m))
		return false
	case !(margin >= 0 && margin < 1): // and so NaN too
		t.Errorf("%s: a margin runs from 0 to under 1, so 5 points is written 0.05, and %v is out of range", title(m), margin)
		return false
	}
	odds, err := balance.Measure(t.Context(), m, c.Config)
	if err != nil {
		t.Errorf("%s: %v", title(m), err)
		return false
	}
	win, loss := odds.Estimate(balance.WinRate), odds.Estimate(balance.DeathRisk)
	rates := fmt.Sprintf("the player wins %s, and the enemy %s",
		figure(verdictOf(odds, balance.WinRate), balance.WinRate), figure(verdictOf(odds, balance.DeathRisk), balance.DeathRisk))
	note, kind := "", easiestWin
	switch {
	case odds.Win+odds.Loss == 0:
		note, kind = "Neither side ever wins.\n", longest
	case max(win.High-loss.Low, loss.High-win.Low) <= margin+tolerance:
		t.Logf("%s: %s", title(m), rates)
		return true
	case math.Abs(odds.Win-odds.Loss) <= margin:
		note = "The sample is too small to tell: raise Fights or MaxStates in a Checker's Config.\n"
	case odds.Loss > odds.Win:
		kind = quickestLoss
	}
	t.Errorf("%s: %s; want them within %.4g points\n%s%s", title(m), rates, 100*margin, note, c.sampleFight(t.Context(), m, odds, kind))
	return false
}
