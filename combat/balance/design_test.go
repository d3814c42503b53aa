package balance_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

func bruteWithHP(hp float64) balance.Matchup {
	m := brute()
	m.Enemy.HP = int(hp)
	return m
}

func TestTuneFindsTheNearestValue(t *testing.T) {
	for name, tuning := range map[string]balance.Tuning{
		"falling": {Matchup: bruteWithHP, Low: 1, High: 90, Step: 1, Target: 0.7},
		"rising":  {Matchup: bruteWithHP, Low: 1, High: 90, Step: 1, Metric: balance.Length, Target: 4},
		"a multiplier": {Low: 0.5, High: 1.5, Step: 0.01, Metric: balance.DeathRisk, Target: 0.1, Matchup: func(scale float64) balance.Matchup {
			m := brute()
			m.Player.ATKScale = scale
			return m
		}},
	} {
		t.Run(name, func(t *testing.T) {
			tuned, err := balance.Tune(t.Context(), tuning, balance.Config{})
			require.NoError(t, err)
			miss := func(value float64) float64 {
				odds := solve(t, tuning.Matchup(math.Round(value*100)/100))
				return math.Abs(odds.Estimate(tuning.Metric).Value - tuning.Target)
			}
			assert.Equal(t, solve(t, tuning.Matchup(tuned.Value)), tuned.Odds)
			assert.LessOrEqual(t, miss(tuned.Value), miss(tuned.Value-tuning.Step))
			assert.LessOrEqual(t, miss(tuned.Value), miss(tuned.Value+tuning.Step))
		})
	}
}

func TestTuneOnACurveThatIsNotMonotonic(t *testing.T) {
	// The win rate rises with ATK and then falls, as a badly wounded assassin runs.
	assassin := func(atk float64) balance.Matchup {
		return balance.Matchup{
			Player: combat.Fighter{HP: 50, ATK: int(atk), DEF: 5, SPD: 5, Luck: 3},
			Enemy:  combat.Fighter{HP: 35, ATK: 10, DEF: 2, SPD: 9, Luck: 5, Archetype: "assassin"},
		}
	}
	for _, target := range []float64{0.5, 0.7, 0.8, 0.9} {
		tuned, err := balance.Tune(t.Context(), balance.Tuning{Matchup: assassin, Low: 2, High: 32, Target: target}, balance.Config{})
		require.NoError(t, err, target)
		for atk := 2.0; atk <= 32; atk++ {
			assert.LessOrEqual(t, math.Abs(tuned.Odds.Win-target), math.Abs(solve(t, assassin(atk)).Win-target)+1e-12, "%v at %v", target, atk)
		}
	}
}

func TestTuneFindsASingleValueThatReachesTheTarget(t *testing.T) {
	for _, only := range []float64{2, 101, 256} {
		tuned, err := balance.Tune(t.Context(), balance.Tuning{Low: 1, High: 257, Target: 0.75, Matchup: func(value float64) balance.Matchup {
			if value == only {
				return brute()
			}
			return bruteWithHP(1)
		}}, balance.Config{})
		require.NoError(t, err)
		assert.Equal(t, only, tuned.Value)
	}
}

func TestTuneFindsTheEdgeOfAPlateau(t *testing.T) {
	tuned, err := balance.Tune(t.Context(), balance.Tuning{Matchup: bruteWithHP, Low: 1, High: 90, Target: 1}, balance.Config{})
	require.NoError(t, err)
	assert.Less(t, tuned.Odds.Loss, 1e-12)
	assert.Greater(t, solve(t, bruteWithHP(tuned.Value+1)).Loss, 1e-12)
}

func TestTuneReportsATargetOutOfReach(t *testing.T) {
	tuned, err := balance.Tune(t.Context(), balance.Tuning{Matchup: bruteWithHP, Low: 10, High: 38, Target: 0.5}, balance.Config{})
	assert.ErrorIs(t, err, balance.ErrUnreachable)
	assert.ErrorContains(t, err, "73.39% at 38")
	assert.Equal(t, 38.0, tuned.Value)
}

func TestTuneRefusesABadQuestion(t *testing.T) {
	for name, tuning := range map[string]balance.Tuning{
		"no matchup":     {Low: 1, High: 9},
		"no range":       {Matchup: bruteWithHP},
		"backwards":      {Matchup: bruteWithHP, Low: 9, High: 1, Step: -1},
		"endless":        {Matchup: bruteWithHP, Low: 1, High: math.Inf(1)},
		"NaN":            {Matchup: bruteWithHP, Low: 1, High: 9, Target: math.NaN()},
		"a percentage":   {Matchup: bruteWithHP, Low: 1, High: 9, Target: 70},
		"unknown metric": {Matchup: bruteWithHP, Low: 1, High: 9, Metric: 99},
	} {
		_, err := balance.Tune(t.Context(), tuning, balance.Config{})
		assert.ErrorIs(t, err, balance.ErrInvalid, name)
	}
	_, err := balance.Tune(t.Context(), balance.Tuning{Matchup: bruteWithHP, High: 9}, balance.Config{})
	assert.ErrorIs(t, err, combat.ErrInvalidFighter)
	assert.ErrorContains(t, err, "at 0")
}

func TestDiffPutsTheLargestChangeFirst(t *testing.T) {
	pair := func(name string, before, after float64) balance.Pair {
		p := balance.Pair{Before: bruteWithHP(before), After: bruteWithHP(after)}
		p.Before.Name = name
		return p
	}
	pairs := []balance.Pair{pair("same", 38, 38), pair("only longer", 1, 8), pair("harder", 38, 39), pair("much easier", 38, 35)}
	order := func(by balance.Metric) (names []string) {
		changes, err := balance.Diff(t.Context(), pairs, by, balance.Config{})
		require.NoError(t, err)
		for _, c := range changes {
			names = append(names, c.Name)
			assert.Equal(t, c.After.Win-c.Before.Win, c.Estimate(balance.WinRate).Value)
		}
		return names
	}
	assert.Equal(t, []string{"much easier", "harder", "only longer", "same"}, order(balance.WinRate))
	assert.Equal(t, "only longer", order(balance.Length)[0])

	_, err := balance.Diff(t.Context(), pairs, 99, balance.Config{})
	assert.ErrorIs(t, err, balance.ErrInvalid)
}

func TestASampledDiffPairsItsFights(t *testing.T) {
	pair := balance.Pair{Before: brute(), After: brute()}
	pair.After.Player.Luck++
	diff := func(cfg balance.Config) balance.Change {
		changes, err := balance.Diff(t.Context(), []balance.Pair{pair}, balance.WinRate, cfg)
		require.NoError(t, err)
		return changes[0]
	}
	exact, sampled := diff(balance.Config{}), diff(sampling)
	require.True(t, exact.After.Exact())
	assert.Equal(t, simulate(t, pair.After, sampling), sampled.After)
	for m := balance.WinRate; m <= balance.HPLeft; m++ {
		assertCovers(t, sampled.Estimate(m), exact.Estimate(m).Value)
	}
	paired, alone := sampled.Estimate(balance.WinRate), sampled.After.Estimate(balance.WinRate)
	assert.Positive(t, paired.Low, "it sees a change that is smaller than either sample's margin")
	assert.Less(t, paired.Value, alone.High-alone.Value)

	many := sampling
	many.Workers = 5
	assert.Equal(t, sampled, diff(many))
}
