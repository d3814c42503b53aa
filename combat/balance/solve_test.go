package balance_test

import (
	"context"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

func TestSolveMatchesTheVectors(t *testing.T) {
	for _, v := range vectors(t) {
		t.Run(v.Name, func(t *testing.T) {
			got := solve(t, v.Matchup)
			assert.InDelta(t, v.Odds.Win, got.Win, 1e-9, "win")
			assert.InDelta(t, v.Odds.Loss, got.Loss, 1e-9, "loss")
			assert.InDelta(t, v.Odds.Fled, got.Fled, 1e-9, "fled")
			assert.InDelta(t, v.Odds.Rounds, got.Rounds, 1e-9, "rounds")
			assert.InDelta(t, 1, got.Win+got.Loss+got.Fled+got.Unresolved, 1e-12)
			assert.Less(t, got.Unresolved, 1e-12)
			assertSampleAgrees(t, v.Matchup, got)
		})
	}
}

func TestBestMatchesTheVectors(t *testing.T) {
	for _, v := range vectors(t) {
		if v.Best == 0 {
			continue
		}
		t.Run(v.Name, func(t *testing.T) {
			best, err := balance.Best(t.Context(), v.Matchup, balance.Config{})
			require.NoError(t, err)
			assert.InDelta(t, v.Best, best.Win, 1e-9)

			v.Policy = best.Policy
			assert.InDelta(t, v.Best, solve(t, v.Matchup).Win, 1e-9, "its policy, solved")
		})
	}
}

// With a fixed chance to flee and one point of harm a round, the odds have a closed form.
func TestSolveGivesTheDistributionsOfFleeing(t *testing.T) {
	const escape = 0.4 + 0.05*2
	m := brute()
	m.Player.HP, m.Enemy.ATK, m.Enemy.Luck = 30, 0, 0
	m.Policy = func(*combat.Fight) combat.Move { return move(combat.Balanced, combat.Flee) }
	odds := solve(t, m)
	assert.InEpsilon(t, math.Pow(1-escape, 30), odds.Loss, 1e-9, "a one-in-a-billion death")
	for round := 1; round < 30; round++ {
		want := escape * math.Pow(1-escape, float64(round-1))
		assert.InEpsilon(t, want, odds.Lengths[round], 1e-9)
		assert.InEpsilon(t, want, odds.HP[31-round], 1e-9)
	}
	assert.Equal(t, []int{1, 2, 4}, []int{odds.Lengths.Quantile(0.5), odds.Lengths.Quantile(0.75), odds.Lengths.Quantile(0.9)})
}

func TestSolveShowsThePolicyItsRound(t *testing.T) {
	m := brute()
	m.Player.SPD, m.Rules = 50, new(combat.DefaultRules())
	m.Rules.Flee.Max = 1
	m.Policy = func(f *combat.Fight) combat.Move {
		if f.Round() == 2 {
			return move(combat.Balanced, combat.Flee)
		}
		return move(combat.Balanced, combat.Guard)
	}
	odds := solve(t, m)
	assert.InDelta(t, 1, odds.Fled, 1e-12)
	assert.InDelta(t, 2, odds.Rounds, 1e-12)
}

func TestSolveRefusesAnImpurePolicy(t *testing.T) {
	m, calls := brute(), 0
	m.Policy = func(*combat.Fight) combat.Move {
		calls++
		return move(combat.Stances{}.All()[calls%2], combat.BasicAttack)
	}
	_, err := balance.Solve(t.Context(), m, balance.Config{})
	assert.ErrorIs(t, err, balance.ErrInvalid)
}

func TestSolveReportsWhatItLeftUnresolved(t *testing.T) {
	whole := solve(t, brute())
	cut, err := balance.Solve(t.Context(), brute(), balance.Config{MaxRounds: 7})
	require.ErrorIs(t, err, balance.ErrEndless)
	longer := 0.0
	for _, p := range whole.Lengths[8:] {
		longer += p
	}
	assert.InDelta(t, longer, cut.Unresolved, 1e-12)
	assertCovers(t, cut.Estimate(balance.WinRate), whole.Win)
}

func TestAFightThatCannotEndIsReported(t *testing.T) {
	odds, err := balance.Solve(t.Context(), stalemate(), balance.Config{MaxRounds: 200})
	assert.ErrorIs(t, err, balance.ErrEndless)
	assert.InDelta(t, 1, odds.Unresolved, 1e-9)

	_, err = balance.Simulate(t.Context(), stalemate(), balance.Config{})
	assert.ErrorIs(t, err, balance.ErrEndless)

	log, err := balance.Replay(stalemate(), 1)
	assert.ErrorIs(t, err, balance.ErrEndless)
	assert.Len(t, log, 10_000)

	best, err := balance.Best(t.Context(), stalemate(), balance.Config{})
	require.NoError(t, err)
	assert.Zero(t, best.Win)
}

func TestSolversStopAtTheirBudget(t *testing.T) {
	m := brute()
	m.Player.HP, m.Player.ATK, m.Enemy.HP, m.Enemy.ATK = 1_000_000, 200_000, 1_000_000, 150_000
	_, err := balance.Solve(t.Context(), m, balance.Config{})
	assert.ErrorIs(t, err, balance.ErrTooLarge)
	assert.ErrorContains(t, err, "Simulate")
	_, err = balance.Best(t.Context(), m, balance.Config{})
	assert.ErrorIs(t, err, balance.ErrTooLarge)
}

func TestMeasureSamplesOnlyWhatItCannotSolve(t *testing.T) {
	solved, err := balance.Measure(t.Context(), brute(), balance.Config{})
	require.NoError(t, err)
	assert.True(t, solved.Exact())
	sampled, err := balance.Measure(t.Context(), brute(), sampling)
	require.NoError(t, err)
	assert.Equal(t, sampling.Fights, sampled.Fights)
}

// entryPoints are the functions that take a matchup and a context.
var entryPoints = map[string]func(context.Context, balance.Matchup) error{
	"Solve": func(ctx context.Context, m balance.Matchup) error {
		_, err := balance.Solve(ctx, m, balance.Config{})
		return err
	},
	"Decide": func(ctx context.Context, m balance.Matchup) error {
		_, err := balance.Decide(ctx, m, balance.Claim{High: 1}, balance.Config{})
		return err
	},
	"Simulate": func(ctx context.Context, m balance.Matchup) error {
		_, err := balance.Simulate(ctx, m, balance.Config{})
		return err
	},
	"Diff": func(ctx context.Context, m balance.Matchup) error {
		_, err := balance.Diff(ctx, []balance.Pair{{Before: brute(), After: m}}, balance.WinRate, sampling)
		return err
	},
}

func TestFaultsInAMatchup(t *testing.T) {
	misspelt := combat.Tactic{Stance: combat.Balanced, Priority: []string{"power_strike", "powr_strike"}}
	for name, c := range map[string]struct {
		spoil func(*balance.Matchup)
		want  error
		text  string
	}{
		"misspelt priority":     {func(m *balance.Matchup) { m.Tactic = misspelt }, balance.ErrInvalid, `priority[1]: "powr_strike"`},
		"the same, as a policy": {func(m *balance.Matchup) { m.Policy = misspelt.Move }, combat.ErrIllegalMove, `no ability "powr_strike"`},
		"unknown stance":        {func(m *balance.Matchup) { m.Tactic.Stance = "sideways" }, balance.ErrInvalid, "policy.stance"},
		"no move":               {func(m *balance.Matchup) { m.Policy = func(*combat.Fight) (_ combat.Move) { return } }, combat.ErrIllegalMove, "round 1"},
		"dead enemy":            {func(m *balance.Matchup) { m.Enemy.HP = 0 }, combat.ErrInvalidFighter, "enemy.hp"},
		"empty rules":           {func(m *balance.Matchup) { m.Rules = &combat.Rules{} }, combat.ErrInvalidRules, "crit"},
	} {
		for function, call := range entryPoints {
			t.Run(name+"/"+function, func(t *testing.T) {
				m := brute()
				c.spoil(&m)
				err := call(t.Context(), m)
				assert.ErrorIs(t, err, c.want)
				assert.ErrorContains(t, err, c.text)
			})
		}
	}
}

func TestCancelling(t *testing.T) {
	for function, call := range entryPoints {
		assert.ErrorIs(t, call(cancelled(t), brute()), context.Canceled, function)
	}
	_, err := balance.Best(cancelled(t), brute(), balance.Config{})
	assert.ErrorIs(t, err, context.Canceled)
}
