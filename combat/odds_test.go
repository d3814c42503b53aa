package combat_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// assertFrequency allows four standard errors.
func assertFrequency(t *testing.T, p float64, count, of int, what string) {
	t.Helper()
	n := float64(of)
	assert.InDelta(t, p, float64(count)/n, 4*math.Sqrt(p*(1-p)/n)+1e-9, what)
}

// inner opens the sealed state of a fight.
func inner(f *combat.Fight) *engine.Fight { return (*engine.Sealed)(f).Open() }

func TestSampledFightsAgreeWithExactOdds(t *testing.T) {
	const fights = 20_000
	for _, v := range vectors(t) {
		t.Run(v.Name, func(t *testing.T) {
			fresh := start(t, combat.DefaultRules(), v.Player, v.Enemy)
			var outcomes [combat.Fled + 1]int
			var sum, squares float64
			for seed := range uint64(fights) {
				f := *fresh
				f.Reseed(seed)
				for f.Outcome() == combat.Ongoing {
					if _, err := f.Step(v.Policy.Move(&f)); err != nil {
						t.Fatal(err)
					}
				}
				outcomes[f.Outcome()]++
				sum += float64(f.Round())
				squares += float64(f.Round() * f.Round())
			}
			assertFrequency(t, v.Odds.Win, outcomes[combat.Victory], fights, "win")
			assertFrequency(t, v.Odds.Loss, outcomes[combat.Defeat], fights, "loss")
			assertFrequency(t, v.Odds.Fled, outcomes[combat.Fled], fights, "fled")
			mean := sum / fights
			assert.InDelta(t, v.Odds.Rounds, mean, 4*math.Sqrt((squares/fights-mean*mean)/fights), "rounds")
		})
	}
}
