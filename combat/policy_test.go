package combat_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

// midFight has both sides at half HP, with Power Strike 2 rounds from ready and Heavy Slam 1.
func midFight(t *testing.T) *combat.Fight {
	e, err := combat.New(combat.DefaultRules())
	require.NoError(t, err)
	f, err := e.Start(
		combat.Fighter{HP: 50, Stamina: 10, Abilities: []string{"power_strike", "heal"}},
		combat.Fighter{HP: 40, Archetype: "brute"}, 0)
	require.NoError(t, err)
	require.NoError(t, f.Assume(combat.Situation{
		Player: combat.Seen{HP: 25, Abilities: []combat.AbilityState{{ID: "power_strike", Cooldown: 2}}},
		Enemy:  combat.Seen{HP: 20, Abilities: []combat.AbilityState{{ID: "heavy_slam", Cooldown: 1}}},
	}))
	return f
}

func guardIf(t *testing.T, conditions string) combat.Tactic {
	w := combat.When{Use: "guard"}
	require.NoError(t, json.Unmarshal([]byte("{"+conditions+"}"), &w))
	return combat.Tactic{When: []combat.When{w}}
}

func TestConditionsOnHPAndCooldowns(t *testing.T) {
	for conditions, holds := range map[string]bool{
		`"hpAtLeast": 0.5`:                          true,
		`"hpAtLeast": 0.51`:                         false,
		`"opponentHpAtLeast": 0.5`:                  true,
		`"opponentHpAtLeast": 0.51`:                 false,
		`"ready": "heal"`:                           true,
		`"ready": "Power_Strike", "readyWithin": 2`: true,
		`"ready": "power_strike", "readyWithin": 1`: false,
		`"opponentReady": "heavy_slam"`:             false,
		`"opponentNotReady": "HEAVY_SLAM"`:          true,
		`"opponentReady": "backstab"`:               false,
	} {
		f, tactic := midFight(t), guardIf(t, conditions)
		require.NoError(t, tactic.Check(f), conditions)
		assert.Equal(t, holds, tactic.Move(f).Action.Type == combat.Guard, conditions)
	}
}

func TestMistakesInConditionsOnHPAndCooldowns(t *testing.T) {
	for conditions, want := range map[string]string{
		`"hpAtLeast": 0.5, "hpBelow": 0.5`:                    "when[0].hpAtLeast: 0.5 is not under hpBelow",
		`"opponentHpAtLeast": 2`:                              "when[0].opponentHpAtLeast",
		`"ready": "feint"`:                                    `when[0].ready: "feint" is not among`,
		`"readyWithin": 1`:                                    "when[0].ready",
		`"ready": "heal", "readyWithin": -1`:                  "when[0].readyWithin",
		`"opponentReady": "slam"`:                             "when[0].opponentReady",
		`"opponentReady": "heal", "opponentNotReady": "heal"`: "never hold together",
	} {
		assert.ErrorContains(t, guardIf(t, conditions).Check(midFight(t)), want)
	}
}

func TestATacticInWords(t *testing.T) {
	tactic := guardIf(t, `"hpAtLeast": 0.07, "hpBelow": 0.5, "opponentReady": "heavy_slam", "ready": "heal", "readyWithin": 1`)
	tactic.Stance, tactic.Priority = combat.Evasive, []string{"power_strike"}
	tactic.When = append(tactic.When, combat.When{Conditions: combat.Conditions{OpponentHas: "stun"}, Stance: combat.Aggressive})
	assert.Equal(t, `guard, evasive, if your HP is from 7% to under 50% and the enemy's heavy_slam is ready and heal is ready by next round
the usual action, aggressive, if the enemy has stun
power_strike or else basic_attack, evasive`, tactic.String())
}

func TestAnAssumedDuelShowsWhatEachSideHasReady(t *testing.T) {
	e, err := combat.New(combat.DefaultRules())
	require.NoError(t, err)
	fighter := combat.Fighter{HP: 50, Stamina: 10, Abilities: []string{"power_strike"}}
	d, err := e.StartDuel(fighter, fighter, 0)
	require.NoError(t, err)
	require.NoError(t, d.Assume(combat.Situation{
		Round:  4,
		Player: combat.Seen{HP: 25, Stamina: 10, Abilities: []combat.AbilityState{{ID: "power_strike", Cooldown: 2}}},
		Enemy:  combat.Seen{HP: 20, Stamina: 10},
	}))
	assert.Equal(t, 4, d.Round())
	strike := combat.Action{Type: combat.UseAbility, Ability: "power_strike"}
	assert.False(t, d.Side(0).Player().Ready(strike), "it is on cooldown")
	assert.True(t, d.Side(1).Player().Ready(strike))
	assert.False(t, d.Side(1).Player().Ready(combat.Action{Type: combat.UseAbility, Ability: "heal"}), "it lacks the ability")
}
