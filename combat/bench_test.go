package combat_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

var sink uint64

// BenchmarkRound times batches of rounds in turn with batches of random numbers,
// and reports the medians. A round includes choosing the move, from two made in
// advance or by a Tactic, and its share of resetting the fight with a new seed.
func BenchmarkRound(b *testing.B) {
	v := vectorNamed(b, "guardian, guard break")
	fresh := start(b, combat.DefaultRules(), v.Player, v.Enemy)
	fight, seed := fresh.Clone(), uint64(0)
	restartIfOver := func() {
		if fight.Outcome() != combat.Ongoing {
			seed++
			*fight = *fresh
			fight.Reseed(seed)
		}
	}

	b.Run("Step", func(b *testing.B) {
		strike := &combat.Move{Stance: v.Policy.Stance, Action: use("power_strike")}
		basic := &combat.Move{Stance: v.Policy.Stance, Action: attack}
		compareWithDraws(b, func(rounds int) {
			for range rounds {
				restartIfOver()
				move := basic
				if fight.Legal(strike.Action) {
					move = strike
				}
				if _, err := fight.Step(*move); err != nil {
					b.Fatal(err)
				}
			}
		})
	})
	b.Run("Tactic", func(b *testing.B) {
		compareWithDraws(b, func(rounds int) {
			for range rounds {
				restartIfOver()
				if _, err := fight.Step(v.Policy.Move(fight)); err != nil {
					b.Fatal(err)
				}
			}
		})
	})
}

func compareWithDraws(b *testing.B, play func(rounds int)) {
	const rounds, draws = 500, 20_000
	rng := rand.New(rand.NewPCG(1, 2))
	var perRound, perDraw, ratios []float64
	for b.Loop() {
		began := time.Now()
		play(rounds)
		round := float64(time.Since(began)) / rounds

		began = time.Now()
		sink += sumOfDraws(rng, draws)
		draw := float64(time.Since(began)) / draws
		perRound, perDraw, ratios = append(perRound, round), append(perDraw, draw), append(ratios, round/draw)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(perRound), "ns/round")
	b.ReportMetric(median(perDraw), "ns/Uint64")
	b.ReportMetric(median(ratios), "Uint64/round")
}

//go:noinline
func sumOfDraws(rng *rand.Rand, n int) (sum uint64) {
	for range n {
		sum += rng.Uint64()
	}
	return sum
}

func median(xs []float64) float64 {
	slices.Sort(xs)
	return xs[len(xs)/2]
}

func TestRoundAllocatesNothing(t *testing.T) {
	enemy := dummy()
	enemy.Archetype = "trickster"
	fresh := start(t, richRules(), hero(), enemy)
	moves, fight := fresh.LegalMoves(), fresh.Clone()
	played := 0
	allocations := testing.AllocsPerRun(1, func() {
		for i := range 2000 {
			if fight.Outcome() != combat.Ongoing {
				*fight = *fresh
			}
			if move := moves[i*7%len(moves)]; fight.Legal(move.Action) {
				if _, err := fight.Step(move); err == nil {
					played++
				}
			}
		}
	})
	require.Zero(t, allocations)
	require.Greater(t, played, 1000)
}
