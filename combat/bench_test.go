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
// and reports the medians. Step replays moves chosen in advance, and Tactic also
// chooses them. Both include resetting the fight whenever it ends.
func BenchmarkRound(b *testing.B) {
	const fights = 20_000 // too many for a branch predictor to learn
	v := vectorNamed(b, "guardian, guard break")
	fresh := start(b, combat.DefaultRules(), v.Player, v.Enemy)
	fight := fresh.Clone()
	restart := func(seed uint64) {
		*fight = *fresh
		fight.Reseed(seed)
	}

	b.Run("Step", func(b *testing.B) {
		moves := fresh.LegalMoves()
		var script []uint8 // indexes into moves
		for seed := range uint64(fights) {
			for restart(seed); fight.Outcome() == combat.Ongoing; {
				move := v.Policy.Move(fight)
				script = append(script, uint8(slices.Index(moves, move)))
				if _, err := fight.Step(move); err != nil {
					b.Fatal(err)
				}
			}
		}
		next, seed := len(script), uint64(0)
		compareWithDraws(b, func(rounds int) {
			for range rounds {
				if fight.Outcome() != combat.Ongoing {
					if next == len(script) {
						next, seed = 0, 0
					}
					restart(seed)
					seed++
				}
				if _, err := fight.Step(moves[script[next]]); err != nil {
					b.Fatal(err)
				}
				next++
			}
		})
	})
	b.Run("Tactic", func(b *testing.B) {
		var seed uint64
		compareWithDraws(b, func(rounds int) {
			for range rounds {
				if fight.Outcome() != combat.Ongoing {
					seed++
					restart(seed)
				}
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
