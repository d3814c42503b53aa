package balance_test

import (
	"io"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

// failingOnceHit returns a matchup whose policy calls fail once the enemy is hurt.
func failingOnceHit(fail func()) balance.Matchup {
	m := brute()
	m.Policy = func(f *combat.Fight) combat.Move {
		if f.Enemy().HP < m.Enemy.HP {
			fail()
		}
		return combat.Tactic{Stance: combat.Balanced}.Move(f)
	}
	return m
}

func TestAPanicFailsTheCall(t *testing.T) {
	for want, fail := range map[string]func(){"panic: EOF": func() { panic(io.EOF) }, "runtime.Goexit": runtime.Goexit} {
		m, ctx := failingOnceHit(fail), t.Context()
		tuning := func(matchup func(float64) balance.Matchup) balance.Tuning {
			return balance.Tuning{Matchup: matchup, Low: 1, High: 9}
		}
		for name, err := range map[string]error{
			"Simulate":       errorOf(balance.Simulate(ctx, m, balance.Config{})),
			"Solve":          errorOf(balance.Solve(ctx, m, balance.Config{})),
			"Replay":         errorOf(balance.Replay(m, 0)),
			"Diff":           errorOf(balance.Diff(ctx, []balance.Pair{{Before: brute(), After: m}}, balance.WinRate, sampling)),
			"Tune":           errorOf(balance.Tune(ctx, tuning(func(float64) balance.Matchup { return m }), sampling)),
			"Tuning.Matchup": errorOf(balance.Tune(ctx, tuning(func(float64) balance.Matchup { fail(); return m }), sampling)),
			"Progress":       errorOf(balance.Simulate(ctx, brute(), balance.Config{Progress: func(int, int) { fail() }})),
		} {
			assert.ErrorContains(t, err, want, name)
		}
	}
}

func TestAPanicNamesASeedThatReplaysIt(t *testing.T) {
	m := failingOnceHit(func() { panic(io.EOF) })
	_, err := balance.Simulate(t.Context(), m, balance.Config{Workers: 4})
	require.ErrorContains(t, err, "with seed 0:")
	log, err := balance.Replay(m, 0)
	assert.ErrorIs(t, err, io.EOF)
	assert.NotEmpty(t, log)
}

func errorOf[T any](_ T, err error) error { return err }
