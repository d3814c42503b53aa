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

// mechanicsRound returns a function that plays one round with a new stance,
// several hits, drain, a burn, a shield and a condition.
func mechanicsRound(t testing.TB) func() {
	rules := combat.DefaultRules()
	rules.Stances.Custom = map[combat.Stance]combat.StanceRules{"berserk": {ATK: 1.6, DEF: 0.5}}
	rules.Statuses = []combat.Status{{ID: "burn", Rounds: 3, DamageShare: 0.25, MaxStacks: 3}, {ID: "ward", Rounds: 3, Absorb: 12}}
	rules.Consumables = []combat.Ability{{ID: "potion", HealHP: 20}}
	rules.Abilities = append(rules.Abilities,
		combat.Ability{ID: "flurry", Stamina: 3, Cooldown: 2, Multiplier: 0.8, Hits: 3},
		combat.Ability{ID: "leech", Stamina: 2, Cooldown: 1, Multiplier: 1.2, Drain: 0.5},
		combat.Ability{ID: "ignite", Stamina: 1, Multiplier: 1, Applies: []combat.Application{{Status: "burn", Chance: new(0.75)}}},
		combat.Ability{ID: "barrier", Stamina: 2, Cooldown: 3, Applies: []combat.Application{{Status: "ward", On: combat.Self}}},
	)
	tactic := combat.Tactic{Stance: "berserk", Priority: []string{"barrier", "flurry", "leech", "ignite"},
		When: []combat.When{{Conditions: combat.Conditions{HPBelow: 0.4}, Use: "potion", Stance: combat.Defensive}}}
	fresh := start(t, rules,
		combat.Fighter{HP: 50, ATK: 10, DEF: 4, SPD: 6, Luck: 3, Stamina: 10, Abilities: tactic.Priority, Items: []combat.Stock{{Item: "potion", Charges: 2}}},
		combat.Fighter{HP: 90, ATK: 12, DEF: 3, SPD: 4, Archetype: "brute"})
	fight, seed := fresh.Clone(), uint64(0)
	return func() {
		if fight.Outcome() != combat.Ongoing {
			*fight, seed = *fresh, seed+1
			fight.Reseed(seed)
		}
		if _, err := fight.Step(tactic.Move(fight)); err != nil {
			t.Fatal(err)
		}
	}
}

// BenchmarkMechanicsRound includes choosing the move.
func BenchmarkMechanicsRound(b *testing.B) {
	play := mechanicsRound(b)
	compareWithDraws(b, func(rounds int) {
		for range rounds {
			play()
		}
	})
}

func TestRoundWithMechanicsAllocatesNothing(t *testing.T) {
	play := mechanicsRound(t)
	require.Zero(t, testing.AllocsPerRun(1, func() {
		for range 2000 {
			play()
		}
	}))
}
