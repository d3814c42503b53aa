package balance_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

// vector is a matchup whose odds were worked out independently of this library.
type vector struct {
	balance.Matchup
	Odds balance.Odds
	Best float64
}

func vectors(t testing.TB) (all []vector) {
	t.Helper()
	data, err := os.ReadFile("../testdata/combat-odds.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &all))
	require.NotEmpty(t, all)
	return all
}

func named(t testing.TB, name string) balance.Matchup {
	t.Helper()
	all := vectors(t)
	i := slices.IndexFunc(all, func(v vector) bool { return v.Name == name })
	require.NotEqual(t, -1, i, name)
	return all[i].Matchup
}

func solve(t testing.TB, m balance.Matchup) balance.Odds {
	t.Helper()
	odds, err := balance.Solve(t.Context(), m, balance.Config{})
	require.NoError(t, err)
	return odds
}

// assertSampleAgrees plays a matchup, and allows each figure about four standard errors.
func assertSampleAgrees(t *testing.T, m balance.Matchup, exact balance.Odds) {
	t.Helper()
	sampled, err := balance.Simulate(t.Context(), m, balance.Config{Fights: 30_000})
	require.NoError(t, err)
	for metric := balance.WinRate; metric <= balance.HPLeft; metric++ {
		got := sampled.Estimate(metric)
		assert.InDelta(t, exact.Estimate(metric).Value, got.Value, math.Max(0.8*(got.High-got.Low), 1e-9), "%v", metric)
	}
}

func start(t testing.TB, m balance.Matchup, seed uint64) *combat.Fight {
	t.Helper()
	engine, err := combat.New(combat.DefaultRules())
	require.NoError(t, err)
	f, err := engine.Start(m.Player, m.Enemy, seed)
	require.NoError(t, err)
	return f
}
