package balance_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

// fullSize returns a guardian at level 30, a boss at level 80 and a close fight at level 55.
func fullSize(t testing.TB) (guardian, boss, closeFight vector) {
	t.Helper()
	all := readVectors(t, "../testdata/full-size-odds.json")
	return all[0], all[1], all[2]
}

func assertSolves(t testing.TB, v vector) {
	t.Helper()
	got := solve(t, v.Matchup)
	assert.InDelta(t, v.Odds.Win, got.Win, 1e-9, "win")
	assert.InDelta(t, v.Odds.Fled, got.Fled, 1e-9, "fled")
	assert.InDelta(t, v.Odds.Rounds, got.Rounds, 1e-9, "rounds")
	assert.InDelta(t, v.Odds.Loss, got.Loss, min(1e-9, max(v.Odds.Loss, 1e-10)/100), "loss")
}

// The other two take seconds, so BenchmarkSolveFullSize checks them.
func TestSolveAtFullSize(t *testing.T) {
	_, _, closeFight := fullSize(t)
	assertSolves(t, closeFight)
}

func BenchmarkSolveFullSize(b *testing.B) {
	guardian, boss, closeFight := fullSize(b)
	for _, v := range []vector{guardian, boss, closeFight} {
		b.Run(v.Name, func(b *testing.B) {
			for b.Loop() {
				assertSolves(b, v)
			}
		})
	}
}

// intended returns the fights that The Hollows intended at d402a12, but for the world
// boss's. Every eighth has the odds that the solver of that release gave, tap by tap.
func intended(t testing.TB) []vector {
	t.Helper()
	return readVectors(t, "../testdata/intended-d402a12.json")
}

func TestSolveMatchesTheReleaseOnIntendedFights(t *testing.T) {
	all := intended(t)
	assertSolves(t, all[12]) // on dense tables
	assertSolves(t, all[44]) // on multisets
}

func BenchmarkSolveIntended(b *testing.B) {
	all := intended(b)
	for b.Loop() {
		for _, v := range all {
			if v.Odds.Rounds > 0 {
				assertSolves(b, v)
			} else {
				solve(b, v.Matchup)
			}
		}
	}
}

func BenchmarkDecideDeathRisk(b *testing.B) {
	_, boss, _ := fullSize(b)
	for b.Loop() {
		v, err := balance.Decide(b.Context(), boss.Matchup, balance.Claim{Metric: balance.DeathRisk, High: 100 * boss.Odds.Loss}, balance.Config{})
		require.NoError(b, err)
		require.True(b, v.Holds)
	}
}

func TestDecideTakesTheCheapestMethod(t *testing.T) {
	guardian, boss, closeFight := fullSize(t)
	drinking, opaque := boss, closeFight
	drinking.Rules = oddRules()
	drinking.Rules.Stances = combat.DefaultRules().Stances
	drinking.Player.Items = []combat.Stock{{Item: "potion", Charges: 3}}
	drinking.Tactic.When = []combat.When{{Conditions: combat.Conditions{HPBelow: 0.05}, Use: "potion"}}
	opaque.Policy = opaque.Tactic.Move
	small := balance.Config{MaxStates: 1_000_000, Fights: 2000}
	for name, c := range map[string]struct {
		fight vector
		cfg   balance.Config
		claim balance.Claim
		holds bool
		want  balance.Method
	}{
		"a small fight":          {vectors(t)[0], balance.Config{}, balance.Claim{Metric: balance.DeathRisk, High: 1}, true, balance.Exact},
		"a risk at level 80":     {boss, balance.Config{}, balance.Claim{Metric: balance.DeathRisk, High: 1e-6}, true, balance.Bounded},
		"the same, with potions": {drinking, balance.Config{}, balance.Claim{Metric: balance.DeathRisk, High: 1e-4}, true, balance.Bounded},
		"too easy":               {guardian, balance.Config{}, balance.Claim{Metric: balance.WinRate, Low: 0.5, High: 0.9}, false, balance.Bounded},
		"a length":               {guardian, balance.Config{}, balance.Claim{Metric: balance.Length, Low: 10, High: 11}, true, balance.Bounded},
		"a wide band, on a grid": {closeFight, balance.Config{MaxStates: 2_500_000}, balance.Claim{Metric: balance.WinRate, Low: 0.2, High: 0.5}, true, balance.Bounded},
		"a narrow band":          {closeFight, balance.Config{}, balance.Claim{Metric: balance.WinRate, Low: 0.321, High: 0.322}, true, balance.Exact},
		"no proof in reach":      {opaque, small, balance.Claim{Metric: balance.WinRate, Low: 0.2, High: 0.5}, true, balance.Sampled},
	} {
		t.Run(name, func(t *testing.T) {
			v, err := balance.Decide(t.Context(), c.fight.Matchup, c.claim, c.cfg)
			require.NoError(t, err)
			assert.Equal(t, c.want, v.Method)
			assert.Equal(t, c.holds, v.Holds)
			truth := map[balance.Metric]float64{balance.WinRate: c.fight.Odds.Win, balance.DeathRisk: c.fight.Odds.Loss, balance.Length: c.fight.Odds.Rounds}
			assert.InDelta(t, (v.Estimate.Low+v.Estimate.High)/2, truth[c.claim.Metric], (v.Estimate.High-v.Estimate.Low)/2+1e-9)
		})
	}
}

func TestDecideReportsFaults(t *testing.T) {
	for _, claim := range []balance.Claim{{Low: 1}, {High: math.NaN()}, {Metric: 99}} {
		_, err := balance.Decide(t.Context(), brute(), claim, balance.Config{})
		assert.ErrorIs(t, err, balance.ErrInvalid, "%+v", claim)
	}
	m := stalemate()
	m.Player.HP, m.Enemy.HP = 1000, 1000
	_, err := balance.Decide(t.Context(), m, balance.Claim{Metric: balance.DeathRisk, High: 1}, balance.Config{MaxRounds: 50})
	assert.ErrorIs(t, err, balance.ErrEndless)
}
