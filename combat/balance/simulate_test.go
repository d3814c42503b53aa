package balance_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

func simulate(t *testing.T, m balance.Matchup, cfg balance.Config) balance.Odds {
	t.Helper()
	odds, err := balance.Simulate(t.Context(), m, cfg)
	require.NoError(t, err)
	return odds
}

func TestASeedGivesOneSampleAtAnyWorkerCount(t *testing.T) {
	want := simulate(t, brute(), balance.Config{Fights: 9_999, Seed: 3, Workers: 1})
	for _, workers := range []int{0, 2, 7, 1000} {
		assert.Equal(t, want, simulate(t, brute(), balance.Config{Fights: 9_999, Seed: 3, Workers: workers}))
	}
	assert.NotEqual(t, want.Lengths, simulate(t, brute(), balance.Config{Fights: 9_999, Seed: 4}).Lengths)
}

func TestIntervalsCoverTheTruth99TimesIn100(t *testing.T) {
	truth := solve(t, brute())
	var misses int
	for seed := range uint64(500) {
		odds := simulate(t, brute(), balance.Config{Fights: 400, Seed: seed})
		for _, m := range []balance.Metric{balance.WinRate, balance.Length, balance.HPLeft} {
			if e, want := odds.Estimate(m), truth.Estimate(m).Value; want < e.Low || want > e.High {
				misses++
			}
		}
	}
	assert.InDelta(t, 15, misses, 12, "of 1,500")
}

func TestNotableFightsReplay(t *testing.T) {
	m := brute()
	odds := simulate(t, m, balance.Config{Fights: 5_000, Seed: 9})
	last := func(seed *uint64) balance.Entry {
		require.NotNil(t, seed)
		log, err := balance.Replay(m, *seed)
		require.NoError(t, err)
		return log[len(log)-1]
	}
	seen := func(p float64) bool { return p > 0 }
	assert.Equal(t, slices.IndexFunc(odds.Lengths, seen), last(odds.Notable.Shortest).Number)
	assert.Equal(t, len(odds.Lengths)-1, last(odds.Notable.Longest).Number)
	assert.Equal(t, combat.Defeat, last(odds.Notable.QuickestLoss).Outcome)
	assert.Equal(t, 1+slices.IndexFunc(odds.HP[1:], seen), last(odds.Notable.ClosestWin).PlayerHP)
	assert.Equal(t, odds.HP.Quantile(1), last(odds.Notable.EasiestWin).PlayerHP)

	m.Enemy.HP = 1
	assert.Nil(t, simulate(t, m, balance.Config{Fights: 100}).Notable.QuickestLoss)
}

func TestReplayIsTheFightOfItsSeed(t *testing.T) {
	log, err := balance.Replay(brute(), 77)
	require.NoError(t, err)
	f := start(t, brute(), 77)
	for _, entry := range log {
		round, err := f.Step(move(combat.Balanced, combat.BasicAttack))
		require.NoError(t, err)
		assert.Equal(t, round.Resolution(""), entry.Resolution(""))
	}
	assert.NotEqual(t, combat.Ongoing, f.Outcome())
}

func TestProgressRisesToTheTotal(t *testing.T) {
	var reports []int
	simulate(t, brute(), balance.Config{Fights: 5_000, Workers: 3, Progress: func(done, total int) {
		assert.Equal(t, 5_000, total)
		reports = append(reports, done)
	}})
	assert.IsIncreasing(t, reports)
	require.Greater(t, len(reports), 2)
	assert.Equal(t, 5_000, reports[len(reports)-1])
}

func TestSimulateStopsWhenCancelledPartWay(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := balance.Simulate(ctx, brute(), balance.Config{Fights: math.MaxInt, Progress: func(int, int) { cancel() }})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestSimulateRefusesNegativeCounts(t *testing.T) {
	for _, cfg := range []balance.Config{{Fights: -1}, {Workers: -1}} {
		_, err := balance.Simulate(t.Context(), brute(), cfg)
		assert.ErrorIs(t, err, balance.ErrInvalid)
	}
}

func TestFormatNeverRoundsAChanceAway(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0.00%", 0.54771: "54.77%", 1: "100.00%", 1e-6: "1 in 1,000,000", 1e-14: "under 1 in 10^12", 1 - 3e-7: "99.999970%",
	} {
		assert.Equal(t, want, balance.DeathRisk.Format(value))
	}
}
