package exact

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// Potions come at full HP, in safety and near death, where the order of healing matters.
func TestMultisetsAgreeWithDenseTables(t *testing.T) {
	for seed := range uint64(12) {
		rng, rules := rand.New(rand.NewPCG(seed, 0)), combat.DefaultRules()
		rules.Consumables = []combat.Ability{{ID: "potion", HealHP: 1 + rng.IntN(20)}}
		e, err := combat.New(rules)
		require.NoError(t, err)
		f, err := e.Start(
			combat.Fighter{HP: 40 + rng.IntN(30), MaxHP: 70, ATK: 20, DEF: 5, SPD: 4 + rng.IntN(3), Items: []combat.Stock{{Item: "potion", Charges: 2}}},
			combat.Fighter{HP: 60, ATK: 16, DEF: 3, SPD: 5, Luck: 9, Archetype: rules.Archetypes[int(seed)%len(rules.Archetypes)].ID}, 0)
		require.NoError(t, err)
		start, stance, firstPotion := *(*engine.Sealed)(f).Open(), engine.Stance(1+rng.IntN(4)), 1+rng.IntN(3)
		choose := func(f *engine.Fight) (plan [2]engine.Choice, _ error) {
			plan[engine.Player] = engine.Choice{Stance: stance, Slot: engine.AttackSlot}
			if f.Round == firstPotion || f.Round == firstPotion+2 {
				plan[engine.Player].Slot = f.Match.Fighters[engine.Player].FirstItem
			}
			return plan, nil
		}
		s := NewSolver(t.Context(), Problem{Start: start, Player: Player{Choose: choose}, MaxRounds: 6}, Budget{1e8, 1e10})
		want, err := s.solve(func() exactAxis { return s.dense(1, keepMean) }, 0)
		require.NoError(t, err)
		got, err := s.solve(func() exactAxis { return newMultisetAxis(70, 1) }, 0)
		require.NoError(t, err)
		assert.InDeltaSlice(t, want.Outcomes[:], got.Outcomes[:], 1e-12, "seed %d", seed)
		assert.InDeltaSlice(t, want.Rounds, got.Rounds, 1e-12, "seed %d", seed)
		assert.InDeltaSlice(t, want.HP, got.HP, 1e-12, "seed %d", seed)
	}
}

func TestRunningSumsMatchEveryTap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, multiplier := range []float64{1, 1.5, 1.6, 2, 1.37} {
		var outcomes []damageOutcome
		for roll := 200; roll < 260; roll++ {
			outcomes = append(outcomes, damageOutcome{int(float64(roll) * multiplier), 1.0 / 60})
		}
		s, src := newSegment(outcomes), make([]float64, 100)
		for i := range src {
			src[i] = math.Exp(-60 * rng.Float64())
		}
		assert.True(t, len(s.taps) <= 10 || multiplier == 1.37, "%d taps for %v", len(s.taps), multiplier)
		want := make([]float64, len(src)+s.most-s.least)
		for _, o := range outcomes {
			for i, p := range src {
				want[s.most-o.harm+i] += o.p * p
			}
		}
		for _, c := range []convolver{{}, {roundUp: true}} {
			const skipped = 7
			got := make([]float64, len(want)-skipped)
			c.add(got, src, 1, &s, 1)
			assert.InDeltaSlice(t, want[skipped:], got, 1e-12)
			for i := range got {
				assert.True(t, !c.roundUp || got[i] >= want[skipped+i], "cell %d for %v is not rounded up", i, multiplier)
			}
		}
	}
}
