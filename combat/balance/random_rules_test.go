package balance_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

// randomMechanics makes a short fight or duel under random rules. With an even
// seed the two sides have equal SPD.
func randomMechanics(seed uint64, duel bool) balance.Matchup {
	rng, rules := rand.New(rand.NewPCG(seed, 2)), combat.DefaultRules()
	rules.DuelRounds = 4
	rules.Stances.Custom = map[combat.Stance]combat.StanceRules{"wild": {ATK: 1 + float64(rng.IntN(3))/4, DEF: 0.5, Dodge: 0.2}}
	statuses := []combat.Status{
		{DamageShare: 0.25, MaxStacks: 2}, {Absorb: 3}, {Heal: 1}, {SkipAction: true},
		{Modifiers: map[combat.Stat]float64{combat.ATK: 1.5, combat.SPD: 0.5}},
	}
	conditions := []combat.Conditions{{}, {HPBelow: 0.6}, {OpponentHPBelow: 0.6}, {Lacks: "a"}, {OpponentLacks: "b"}, {FromRound: 2}}
	stances := rules.Stances.All()
	side := func(id string) (combat.Fighter, combat.Tactic) {
		status := statuses[rng.IntN(len(statuses))]
		status.ID, status.Rounds = id, 2
		rules.Statuses = append(rules.Statuses, status)
		rules.Abilities = append(rules.Abilities, combat.Ability{
			ID: "use_" + id, Stamina: 1, Cooldown: 2, Multiplier: 0.8, Hits: 1 + rng.IntN(2), Drain: float64(rng.IntN(2)) / 2, Stun: rng.IntN(5) == 0,
			Applies: []combat.Application{{Status: id, On: []combat.Target{combat.Self, combat.Opponent}[rng.IntN(2)], Chance: new(0.75)}},
		})
		extra := []string{"riposte", "feint", "venom_slash"}[rng.IntN(3)]
		return combat.Fighter{HP: 12 + rng.IntN(5), ATK: 6 + rng.IntN(2), DEF: rng.IntN(4), SPD: 5, Luck: rng.IntN(10), Stamina: 4, Abilities: []string{"use_" + id, extra}},
			combat.Tactic{Stance: stances[rng.IntN(len(stances))], Priority: []string{extra},
				When: []combat.When{{Conditions: conditions[rng.IntN(len(conditions))], Use: "use_" + id}}}
	}
	m := balance.Matchup{Rules: &rules, Duel: duel}
	m.Player, m.Tactic = side("a")
	m.Enemy, m.EnemyTactic = side("b")
	m.Enemy.SPD += int(seed % 2)
	if !duel {
		rules.Archetypes = append(rules.Archetypes, combat.Archetype{ID: "random", Phases: []combat.Phase{{
			Stances: combat.StanceWeights{Balanced: 1, Custom: map[combat.Stance]int{"wild": 1}},
			Tries:   []combat.Try{{Action: combat.Action{Type: combat.UseAbility, Ability: "use_b"}, Chance: 0.5, Conditions: m.EnemyTactic.When[0].Conditions}},
		}}})
		m.Enemy.Archetype, m.Enemy.Abilities, m.Enemy.Stamina, m.EnemyTactic = "random", nil, 0, combat.Tactic{}
	}
	return m
}

func TestSolvingAndSamplingAgreeUnderRandomRules(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			m := randomMechanics(seed, seed >= 12)
			exact := solve(t, m)
			assert.InDelta(t, 1, exact.Win+exact.Loss+exact.Fled+exact.Draw, 1e-9)
			assertSampleAgrees(t, m, exact)
		})
	}
}

func TestSwappingDuellistsSwapsTheirOdds(t *testing.T) {
	for seed := range uint64(60) {
		m := randomMechanics(seed, true)
		odds := solve(t, m)
		m.Player, m.Enemy, m.Tactic, m.EnemyTactic = m.Enemy, m.Player, m.EnemyTactic, m.Tactic
		swapped := solve(t, m)
		assert.InDeltaSlice(t, []float64{odds.Win, odds.Loss, odds.Draw, odds.Rounds},
			[]float64{swapped.Loss, swapped.Win, swapped.Draw, swapped.Rounds}, 1e-9, "seed %d", seed)
	}
}
