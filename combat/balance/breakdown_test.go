package balance_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

func explain(t *testing.T, m balance.Matchup, cfg balance.Config) balance.Breakdown {
	t.Helper()
	b, err := balance.Explain(t.Context(), m, cfg)
	require.NoError(t, err)
	return b
}

// scripted is a fight with no chance in it. The enemy is slower, and hits for 10.
func scripted(abilities ...combat.Ability) balance.Matchup {
	rules := combat.DefaultRules()
	rules.Damage.Variance, rules.Abilities = 0, abilities
	rules.Statuses = []combat.Status{
		{ID: "burn", Rounds: 2, Damage: 4}, {ID: "bleed", Rounds: 3, Damage: 1},
		{ID: "ward", Rounds: 9, Absorb: 15}, {ID: "mend", Rounds: 2, Heal: 7},
	}
	rules.Archetypes = []combat.Archetype{{ID: "dummy", Phases: []combat.Phase{{Stances: combat.StanceWeights{Balanced: 1}}}}}
	m := balance.Matchup{
		Player: combat.Fighter{HP: 100, ATK: 10, SPD: 2}, Enemy: combat.Fighter{HP: 100, ATK: 10, SPD: 1, Archetype: "dummy"}, Rules: &rules,
	}
	for _, a := range abilities {
		m.Player.Abilities = append(m.Player.Abilities, a.ID)
	}
	m.Tactic.Priority = m.Player.Abilities
	return m
}

func TestExplainCreditsEachAbilityAndStatus(t *testing.T) {
	const once = 100
	self := func(status string) combat.Application { return combat.Application{Status: status, On: combat.Self} }
	b := explain(t, scripted(
		combat.Ability{ID: "bless", Cooldown: once, Applies: []combat.Application{self("ward"), self("mend")}},
		combat.Ability{ID: "scald", Cooldown: once, Multiplier: 1, Applies: []combat.Application{{Status: "burn"}, {Status: "bleed"}}},
		combat.Ability{ID: "parry", Cooldown: once, Riposte: 1.5},
		combat.Ability{ID: "bash", Cooldown: once, Multiplier: 0.5, Hits: 2, Stun: true, Drain: 1},
		combat.Ability{ID: "spit", Cooldown: once, Poison: combat.Poison{Damage: 2, Rounds: 2}},
	), balance.Config{Fights: 3})

	assert.Equal(t, 10.0, b.Odds.Rounds)
	assert.Equal(t, []balance.ActionBreakdown{
		{ID: "basic_attack", Name: "Basic Attack", Uses: 5, Hits: 5, Damage: 50},
		{ID: "parry", Name: "parry", Uses: 1, Hits: 1, Damage: 15},
		{ID: "bash", Name: "bash", Uses: 1, Hits: 2, Damage: 10, Healing: 10},
		{ID: "scald", Name: "scald", Uses: 1, Hits: 1, Damage: 10},
		{ID: "bless", Name: "bless", Uses: 1},
		{ID: "spit", Name: "spit", Uses: 1},
	}, b.Player.Actions)
	assert.Equal(t, []balance.StatusBreakdown{
		{ID: "burn", Name: "burn", Applications: 1, Uptime: 0.2, Damage: 8},
		{ID: "spit", Name: "spit", Poison: true, Applications: 1, Uptime: 0.2, Damage: 4},
		{ID: "bleed", Name: "bleed", Applications: 1, Uptime: 0.3, Damage: 3},
		{ID: "mend", Name: "mend", OnSelf: true, Applications: 1, Uptime: 0.2, Healing: 5},
		{ID: "stun", Name: "Stun", Applications: 1, Uptime: 0.1},
		{ID: "ward", Name: "ward", OnSelf: true, Applications: 1, Uptime: 0.2, Absorbed: 15},
	}, b.Player.Statuses)
	assert.Equal(t, []float64{100, 15, 15}, []float64{b.Player.Damage, b.Player.Healing, b.Player.Absorbed})
	assert.Equal(t, []float64{65, 1}, []float64{b.Enemy.Damage, b.Enemy.LostActions})
	assert.Equal(t, map[combat.Stance]float64{combat.Balanced: 1}, b.Enemy.Stances)
}

func TestExplainAddsUpToTheRoundsOfItsSample(t *testing.T) {
	const fights = 50
	duel := randomMatchup(5, 3, 30)
	duel.Duel, duel.Enemy, duel.EnemyTactic = true, duel.Player, duel.Tactic
	matchups := []balance.Matchup{patrol(), duel}
	for i := range oddRules().Abilities {
		matchups = append(matchups, randomMatchup(i, 3, 30))
	}
	for _, m := range matchups {
		var want [4]float64
		for seed := range uint64(fights) {
			log, err := balance.Replay(m, seed)
			require.NoError(t, err)
			for _, e := range log {
				for i, n := range [...]int{e.DamageDealt, e.DamageTaken, e.Player.Healed + e.Player.StatusHealed, e.Enemy.Healed + e.Enemy.StatusHealed} {
					want[i] += float64(n) / fights
				}
			}
		}
		b := explain(t, m, balance.Config{Fights: fights})
		got := []float64{b.Player.Damage, b.Enemy.Damage, b.Player.Healing, b.Enemy.Healing}
		assert.InDeltaSlice(t, want[:], got, 1e-9, m.Name)
	}
}

func TestExplainIsTheSameWithAnyNumberOfWorkers(t *testing.T) {
	cfg := balance.Config{Fights: 3000, Workers: 1}
	alone := explain(t, patrol(), cfg)
	cfg.Workers = 3
	assert.Equal(t, alone, explain(t, patrol(), cfg))
	odds, err := balance.Simulate(t.Context(), patrol(), cfg)
	require.NoError(t, err)
	assert.Equal(t, odds, alone.Odds)
	for _, id := range []string{"backstab", "heavy_slam", "dark_bolt", "counter"} {
		assert.True(t, slices.ContainsFunc(alone.Enemy.Actions, func(a balance.ActionBreakdown) bool { return a.ID == id && a.Damage > 0 }), id)
	}
}
