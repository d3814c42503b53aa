package balance_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/combat/balance/internal/exact"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// anyMechanics makes a fight or duel with drain, shields, regeneration, several
// hits, healing, potions or conditions on HP, in which the player has HP to spare.
func anyMechanics(seed uint64) balance.Matchup {
	rng := rand.New(rand.NewPCG(seed, 3))
	m := randomMechanics(seed, seed%5 == 0)
	if seed%3 == 1 {
		m = randomMatchup(int(seed), 1, 12)
	}
	m.Player.HP, m.Enemy.HP = m.Player.HP+10+rng.IntN(40), 7+rng.IntN(6)
	m.Player.MaxHP = m.Player.HP + rng.IntN(2)*rng.IntN(10)
	m.Rules.Consumables = []combat.Ability{{ID: "potion", HealHP: 7}}
	m.Player.Items = []combat.Stock{{Item: "potion", Charges: 1}}
	exceptions := []combat.When{
		{Conditions: combat.Conditions{FromRound: 2}, Use: "potion"},
		{Conditions: combat.Conditions{HPBelow: 0.3}, Use: "potion"},
		{Conditions: combat.Conditions{OpponentHPBelow: 0.5}, Stance: combat.Defensive},
		// With these, less HP is safer, or far more dangerous.
		{Conditions: combat.Conditions{HPBelow: 0.7}, Use: "flee"},
		{Conditions: combat.Conditions{HPBelow: 0.7}, Use: "guard"},
	}
	if i := rng.IntN(len(exceptions) + 2); i < len(exceptions) && (!m.Duel || exceptions[i].Use != "flee") {
		m.Tactic.When = append(exceptions[i:i+1], m.Tactic.When...)
	}
	return m
}

func TestBoundsHoldTheExactOdds(t *testing.T) {
	narrow := map[string]int{}
	for seed := range uint64(70) {
		m := anyMechanics(seed)
		odds, err := balance.Solve(t.Context(), m, balance.Config{MaxRounds: 100})
		if err != nil {
			require.ErrorIs(t, err, balance.ErrEndless, "seed %d", seed)
			continue
		}
		s, err := balance.Solver(t.Context(), m, balance.Config{MaxRounds: 100})
		require.NoError(t, err)
		for name, bound := range map[string]func() (exact.Bounds, error){
			"Chernoff": func() (exact.Bounds, error) { return s.Chernoff(1e-9, func(exact.Bounds) bool { return true }) },
			"grid":     func() (exact.Bounds, error) { return s.Grid(2+int(seed%3), math.Inf(1)) },
		} {
			b, err := bound()
			require.NoError(t, err)
			for metric, in := range map[balance.Metric]exact.Interval{
				balance.WinRate: b.Outcomes[engine.Victory], balance.DeathRisk: b.Outcomes[engine.Defeat],
				balance.FleeRate: b.Outcomes[engine.Fled], balance.DrawRate: b.Outcomes[engine.Draw], balance.Length: b.Rounds,
			} {
				e := odds.Estimate(metric)
				assert.True(t, in.Low <= e.High && e.Low <= in.High, "seed %d, %s: the %v is %v, outside %v", seed, name, metric, e.Value, in)
			}
			if in := b.Outcomes[engine.Defeat]; in.High-in.Low < 0.1 {
				narrow[name]++
			}
		}
	}
	assert.Greater(t, narrow["Chernoff"], 25, "bounds that say something")
	assert.Greater(t, narrow["grid"], 25, "bounds that say something")
}

// A policy is asked at every cell, and always takes dense tables. A tactic is asked
// once for each band, and at this size takes multisets where they suit the fight.
func TestTacticsAndPoliciesSolveAlikeAtMediumSize(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := anyMechanics(seed)
			m.Player.HP, m.Player.MaxHP, m.Player.ATK, m.Enemy.HP, m.Enemy.MaxHP, m.Enemy.ATK = 130, 0, 55, 80, 0, 45
			byTactic, err := balance.Solve(t.Context(), m, balance.Config{MaxRounds: 6})
			if err != nil {
				require.ErrorIs(t, err, balance.ErrEndless)
			}
			m.Policy = m.Tactic.Move
			byPolicy, _ := balance.Solve(t.Context(), m, balance.Config{MaxRounds: 6})
			assert.InDelta(t, byPolicy.Win, byTactic.Win, 1e-12)
			assert.InDelta(t, byPolicy.Loss, byTactic.Loss, 1e-12)
			assert.InDeltaSlice(t, byPolicy.HP, byTactic.HP, 1e-12)
		})
	}
}
