package combat_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

// randomRounds plays random fights under richRules. It calls check with the
// fight before and after each round.
func randomRounds(t *testing.T, fights int, check func(before, after *combat.Fight, r combat.Round)) {
	t.Helper()
	rules, rng := richRules(), rand.New(rand.NewPCG(1, 2))
	e := newEngine(t, rules)
	for range fights {
		player, enemy := hero(), dummy()
		enemy.Archetype = "trickster"
		if rng.IntN(2) == 0 {
			enemy.Archetype = rules.Archetypes[rng.IntN(len(rules.Archetypes))].ID
		}
		for _, f := range []*combat.Fighter{&player, &enemy} {
			f.HP, f.MaxHP = 1+rng.IntN(120), 120
			f.ATK, f.DEF, f.SPD, f.Luck = 8+rng.IntN(20), rng.IntN(12), 4+rng.IntN(3), rng.IntN(40)
			f.Element, f.ATKScale, f.DodgeBonus = rules.Elements[rng.IntN(4)], 0.8, 0.05
		}
		f, err := e.Start(player, enemy, rng.Uint64())
		require.NoError(t, err)
		for f.Outcome() == combat.Ongoing {
			before, moves := f.Clone(), f.LegalMoves()
			r, err := f.Step(moves[rng.IntN(len(moves))])
			require.NoError(t, err)
			check(before, f, r)
		}
	}
}

func TestEveryRoundAccountsForHP(t *testing.T) {
	randomRounds(t, 1000, func(before, after *combat.Fight, r combat.Round) {
		player, enemy := after.Player(), after.Enemy()
		require.Equal(t, max(0, before.Player().HP+r.Player.Healed-r.DamageTaken), player.HP)
		require.Equal(t, max(0, before.Enemy().HP+r.Enemy.Healed-r.DamageDealt), enemy.HP)
		require.LessOrEqual(t, max(player.HP, enemy.HP), 120)
		require.True(t, player.Stamina >= 0 && player.Stamina <= player.MaxStamina)
		require.Equal(t, player.HP == 0, r.Outcome == combat.Defeat)
		require.Equal(t, player.HP > 0 && enemy.HP == 0, r.Outcome == combat.Victory)
		require.Equal(t, before.Round(), r.Number)
	})
}

func TestLegalMovesAreExactlyThoseThatStepAccepts(t *testing.T) {
	everyMove := start(t, steadyRules(wait), hero(), dummy()).LegalMoves()
	require.Len(t, everyMove, 4*(3+13+5))
	randomRounds(t, 20, func(_, f *combat.Fight, _ combat.Round) {
		legal := f.LegalMoves()
		for _, move := range everyMove {
			_, err := f.Clone().Step(move)
			require.Equal(t, err == nil, slices.Contains(legal, move), move)
			require.Equal(t, err == nil, f.Legal(move.Action), move)
		}
	})
}

func TestARestoredFightGoesOnTheSame(t *testing.T) {
	reordered := richRules()
	slices.Reverse(reordered.Abilities)
	slices.Reverse(reordered.Consumables)
	slices.Reverse(reordered.Archetypes)
	e := newEngine(t, reordered)
	restore := func(f *combat.Fight) *combat.Fight {
		restored, err := e.Restore([]byte(save(t, f)))
		require.NoError(t, err)
		return restored
	}
	randomRounds(t, 100, func(before, after *combat.Fight, r combat.Round) {
		restored := restore(before)
		require.Equal(t, inner(before).State, inner(restored).State)
		again, err := restored.Step(r.Player.Move)
		require.NoError(t, err)
		require.Equal(t, r, again)
		require.Equal(t, save(t, after), save(t, restored))
		require.Equal(t, save(t, after), save(t, restore(after)))
	})
}

func TestTheLargestNumbersDoNotOverflow(t *testing.T) {
	const most = combat.MaxStat
	rules := steadyRules(attack)
	rules.Damage.Variance, rules.Crit = 1, combat.CritRules{LuckDivisor: 1, Max: 1, Multiplier: 100}
	rules.Stances.Balanced.ATK = 100
	rules.Abilities = append(rules.Abilities, combat.Ability{ID: "doom", Multiplier: 100, Element: combat.Holy, ElementBoost: 100})
	player := combat.Fighter{HP: most, ATK: most, SPD: most, Luck: most, ATKScale: 100, Abilities: []string{"doom"}}
	enemy := combat.Fighter{HP: most, DEF: most, Archetype: "dummy"}
	r := step(t, start(t, rules, player, enemy), use("doom"))
	require.Equal(t, combat.Victory, r.Outcome)
	require.Equal(t, 1_000_000_000, r.DamageDealt)
}
