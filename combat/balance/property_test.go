package balance_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

// oddRules have what the defaults lack: consumables, an enemy that heals, and
// abilities that combine effects.
func oddRules() *combat.Rules {
	rules := combat.DefaultRules()
	rules.Stances.Defensive.Dodge = 0.1
	rules.Consumables = []combat.Ability{{ID: "potion", HealHP: 7, CurePoison: true}}
	rules.Abilities = append(rules.Abilities,
		combat.Ability{ID: "drain", Stamina: 2, Cooldown: 1, Multiplier: 1.1, HealHP: 2},
		combat.Ability{ID: "chill", Stamina: 1, Cooldown: 2, Multiplier: 0.9, Modifier: combat.Modifier{Stat: combat.SPD, Multiplier: 0.5, Rounds: 2, OnOpponent: true}},
		combat.Ability{ID: "hex", Stamina: 2, Cooldown: 2, Stun: true, Poison: combat.Poison{Damage: 2, Rounds: 2}},
	)
	for _, id := range []string{"drain", "chill", "hex", "riposte"} {
		rules.Archetypes = append(rules.Archetypes, combat.Archetype{ID: id + "er", Phases: []combat.Phase{{
			Stances: combat.StanceWeights{Aggressive: 2, Defensive: 1},
			Tries:   []combat.Try{{Action: combat.Action{Type: combat.UseAbility, Ability: id}, Chance: 0.4}},
		}}})
	}
	return &rules
}

// randomMatchup takes abilities and archetypes in turn, so that each is met, and the rest by chance.
func randomMatchup(i, abilities, hp int) balance.Matchup {
	rng, rules := rand.New(rand.NewPCG(uint64(i), 1)), oddRules()
	fighter := func() combat.Fighter {
		return combat.Fighter{HP: hp + rng.IntN(hp/2), ATK: 6 + rng.IntN(3), DEF: 1 + rng.IntN(3), SPD: 4 + rng.IntN(2), Luck: rng.IntN(20)}
	}
	m := balance.Matchup{Player: fighter(), Enemy: fighter(), Rules: rules}
	m.Player.MaxHP, m.Enemy.MaxHP = m.Player.HP+rng.IntN(3), m.Enemy.HP+rng.IntN(3)
	m.Enemy.Archetype = rules.Archetypes[i%len(rules.Archetypes)].ID
	for a := range abilities {
		ability := rules.Abilities[(i+7*a)%len(rules.Abilities)]
		m.Player.Abilities, m.Player.Stamina = append(m.Player.Abilities, ability.ID), m.Player.Stamina+ability.Stamina
	}
	m.Tactic = combat.Tactic{Stance: combat.Stances{}.All()[rng.IntN(4)], Priority: m.Player.Abilities}
	m.Name = fmt.Sprint(m.Player.Abilities, " v ", m.Enemy.Archetype)
	return m
}

// wary reads HP and a revealed stance, drinks and flees.
func wary(tactic combat.Tactic) combat.Policy {
	potion := combat.Action{Type: combat.UseConsumable, Item: "potion"}
	return func(f *combat.Fight) combat.Move {
		m := tactic.Move(f)
		if stance, known := f.Revealed(); known && stance == combat.Defensive {
			m.Stance = combat.Aggressive
		}
		if hp := f.Player().HP; hp < 10 && f.Legal(potion) {
			m.Action = potion
		} else if hp < 5 {
			m.Action = combat.Action{Type: combat.Flee}
		}
		return m
	}
}

func TestSolveAgreesWithPlayUnderOtherRules(t *testing.T) {
	for i := range oddRules().Abilities {
		m := randomMatchup(i, 2, 20)
		t.Run(m.Name, func(t *testing.T) {
			byTactic := solve(t, m)
			assertSampleAgrees(t, m, byTactic)
			m.Policy = m.Tactic.Move
			assert.InDelta(t, byTactic.Win, solve(t, m).Win, 1e-12, "the same tactic, asked at every HP")

			m.Player.Items, m.Policy = []combat.Stock{{Item: "potion", Charges: 1}}, wary(m.Tactic)
			odds := solve(t, m)
			assert.InDelta(t, 1, odds.Win+odds.Loss+odds.Fled, 1e-12)
			assertSampleAgrees(t, m, odds)
		})
	}
}

func TestBestIsReachedAndNeverBeaten(t *testing.T) {
	for i := range oddRules().Abilities {
		m := randomMatchup(i, 1, 10)
		t.Run(m.Name, func(t *testing.T) {
			best, err := balance.Best(t.Context(), m, balance.Config{})
			require.NoError(t, err)
			for _, m.Tactic.Stance = range (combat.Stances{}).All() {
				assert.LessOrEqual(t, solve(t, m).Win, best.Win+1e-11, "%v", m.Tactic.Stance)
			}
			m.Policy = best.Policy
			assert.InDelta(t, best.Win, solve(t, m).Win, 1e-10)
			moves := start(t, m, 0).LegalMoves()
			for _, opening := range []combat.Move{moves[i%len(moves)], moves[len(moves)-1-i%4]} {
				m.Policy = func(f *combat.Fight) combat.Move {
					if f.Round() == 1 {
						return opening
					}
					return best.Policy(f)
				}
				assert.LessOrEqual(t, solve(t, m).Win, best.Win+1e-11, "opening with %v", opening)
			}
		})
	}
}

func TestBestPolicyPlaysLegallyInAnotherFight(t *testing.T) {
	small := randomMatchup(0, 1, 10)
	best, err := balance.Best(t.Context(), small, balance.Config{})
	require.NoError(t, err)
	for i := range 5 {
		other := randomMatchup(i, 2, 12)
		other.Policy = best.Policy
		_, err := balance.Simulate(t.Context(), other, balance.Config{Fights: 200})
		assert.NoError(t, err, other.Name)
	}
}
