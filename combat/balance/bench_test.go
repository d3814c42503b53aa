package balance_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

func BenchmarkSolve(b *testing.B) {
	for _, m := range []balance.Matchup{named(b, "guardian, guard break"), named(b, "a long fight")} {
		b.Run(m.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := balance.Solve(b.Context(), m, balance.Config{})
				require.NoError(b, err)
			}
		})
	}
}

func BenchmarkBest(b *testing.B) {
	m := named(b, "assassin, track and escape")
	b.ReportAllocs()
	for b.Loop() {
		_, err := balance.Best(b.Context(), m, balance.Config{})
		require.NoError(b, err)
	}
}

// BenchmarkSimulate gives the cost of a round in a sample, beside that of a bare
// loop over Fight.Step.
func BenchmarkSimulate(b *testing.B) {
	const fights = 100_000
	m := named(b, "guardian, guard break")
	rounds := fights * solve(b, m).Rounds
	perRound := func(b *testing.B) {
		b.ReportMetric(float64(b.Elapsed())/float64(b.N)/rounds, "ns/round")
	}
	b.Run("bare loop", func(b *testing.B) {
		fresh := start(b, m, 0)
		for b.Loop() {
			for seed := range uint64(fights) {
				f := *fresh
				for f.Reseed(seed); f.Outcome() == combat.Ongoing; {
					if _, err := f.Step(m.Tactic.Move(&f)); err != nil {
						b.Fatal(err)
					}
				}
			}
		}
		perRound(b)
	})
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint(workers, " workers"), func(b *testing.B) {
			for b.Loop() {
				_, err := balance.Simulate(b.Context(), m, balance.Config{Fights: fights, Workers: workers})
				require.NoError(b, err)
			}
			perRound(b)
		})
	}
}
