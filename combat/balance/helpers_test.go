package balance_test

import (
	"cmp"
	"context"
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

func vectors(t testing.TB) []vector {
	t.Helper()
	return readVectors(t, "../testdata/combat-odds.json")
}

func readVectors(t testing.TB, path string) (all []vector) {
	t.Helper()
	data, err := os.ReadFile(path)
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
	sampled, err := balance.Simulate(t.Context(), m, balance.Config{Fights: 10_000})
	require.NoError(t, err)
	for metric := balance.WinRate; metric <= balance.HPLeft; metric++ {
		got := sampled.Estimate(metric)
		assert.InDelta(t, exact.Estimate(metric).Value, got.Value, math.Max(0.8*(got.High-got.Low), 1e-9), "%v", metric)
	}
}

func start(t testing.TB, m balance.Matchup, seed uint64) *combat.Fight {
	t.Helper()
	engine, err := combat.New(*cmp.Or(m.Rules, new(combat.DefaultRules())))
	require.NoError(t, err)
	f, err := engine.Start(m.Player, m.Enemy, seed)
	require.NoError(t, err)
	return f
}

// brute is a quick fight that the player wins 73.39% of the time.
func brute() balance.Matchup {
	return balance.Matchup{
		Player: combat.Fighter{HP: 50, ATK: 8, DEF: 5, SPD: 5, Luck: 3, Stamina: 10, Abilities: []string{"power_strike"}},
		Enemy:  combat.Fighter{HP: 38, ATK: 8, DEF: 3, SPD: 3, Luck: 5, Archetype: "brute"},
	}
}

// stalemate is a fight in which neither side can do any harm.
func stalemate() balance.Matchup {
	m := brute()
	m.Player.ATK, m.Enemy.ATK, m.Rules = 0, 0, new(combat.DefaultRules())
	m.Rules.Damage.Min = 0
	return m
}

// sampling is a budget in which nothing can be solved.
var sampling = balance.Config{MaxStates: 1, Fights: 10_000}

func move(stance combat.Stance, action combat.ActionType) combat.Move {
	return combat.Move{Stance: stance, Action: combat.Action{Type: action}}
}

func cancelled(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

func assertCovers(t *testing.T, e balance.Estimate, truth float64) {
	t.Helper()
	assert.True(t, e.Low <= truth && truth <= e.High, "%v is outside %+v", truth, e)
}
