package balance_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

// patrol is a run of three fights with two potions. Its first enemy may flee.
func patrol() balance.Matchup {
	m := balance.Matchup{
		Player: combat.Fighter{
			HP: 30, ATK: 9, DEF: 4, SPD: 5, Luck: 3, Stamina: 4,
			Abilities: []string{"power_strike"}, Items: []combat.Stock{{Item: "potion", Charges: 2}},
		},
		Enemy: combat.Fighter{HP: 27, ATK: 6, DEF: 2, SPD: 7, Luck: 5, Archetype: "assassin"},
		Then: []balance.Encounter{
			{Enemy: combat.Fighter{HP: 24, ATK: 8, DEF: 3, SPD: 3, Luck: 5, Archetype: "brute"}},
			{Enemy: combat.Fighter{HP: 20, ATK: 8, DEF: 2, SPD: 6, Archetype: "caster"}, Tactic: &combat.Tactic{Stance: combat.Aggressive}},
		},
		Tactic:      combat.Tactic{Priority: []string{"power_strike"}, When: []combat.When{{Conditions: combat.Conditions{HPBelow: 0.4}, Use: "potion"}}},
		VictoryHeal: 0.15,
		Rules:       new(combat.DefaultRules()),
	}
	m.Rules.Consumables = []combat.Ability{{ID: "potion", HealHP: 12}}
	return m
}

func TestARunCarriesHPAndPotionsOver(t *testing.T) {
	m, seen := patrol(), map[combat.Outcome]int{}
	var starts []combat.View
	var charges []int
	m.Policy = func(f *combat.Fight) combat.Move {
		if f.Round() == 1 {
			starts, charges = append(starts, f.Player()), append(charges, f.Player().Charges("potion"))
		}
		return m.Tactic.Move(f)
	}
	for seed := range uint64(200) {
		starts, charges = nil, nil
		log, err := balance.Replay(m, seed)
		require.NoError(t, err)
		potions := 2
		for i, e := range log {
			if e.Player.Action.Item == "potion" {
				potions--
			}
			if e.Outcome == combat.Ongoing {
				continue
			}
			if seen[e.Outcome]++; e.Outcome == combat.Defeat || e.Fight == 2 {
				assert.Len(t, log, i+1)
				continue
			}
			want := map[combat.Outcome]int{combat.Victory: min(e.PlayerHP+4, 30), combat.Fled: e.PlayerHP}[e.Outcome]
			next := starts[e.Fight+1]
			assert.Equal(t, []int{want, 4, potions}, []int{next.HP, next.Stamina, charges[e.Fight+1]}, "seed %d", seed)
		}
	}
	assert.Len(t, seen, 3, "victories, defeats and escapes")
}

func TestARunEndsWhenThePlayerFlees(t *testing.T) {
	m := patrol()
	m.Player.SPD, m.Rules.Flee.Max = 50, 1
	m.Tactic = combat.Tactic{When: []combat.When{{Use: "flee"}}}
	sampled, err := balance.Simulate(t.Context(), m, balance.Config{Fights: 100})
	require.NoError(t, err)
	for _, odds := range []balance.Odds{sampled, solve(t, m)} {
		assert.InDeltaSlice(t, []float64{1, 1}, []float64{odds.Fled, odds.Rounds}, 1e-12)
	}
}

func TestASolvedRunAgreesWithPlay(t *testing.T) {
	m := patrol()
	odds := solve(t, m)
	assert.InDelta(t, 1, odds.Win+odds.Loss+odds.Fled, 1e-9)
	assert.Greater(t, min(odds.Win, odds.Loss, odds.Fled), 0.02)
	assertSampleAgrees(t, m, odds)
}

func TestASolvedRunIsItsFightsOneAfterAnother(t *testing.T) {
	m := brute()
	m.Player.HP, m.Player.MaxHP, m.Enemy.HP = 35, 35, 18
	first, want := solve(t, m), 0.0
	rounds := first.Rounds
	for hp := 1; hp < len(first.HP); hp++ {
		second := m
		second.Player.HP = min(hp+3, 35)
		odds := solve(t, second)
		want, rounds = want+first.HP[hp]*odds.Win, rounds+first.HP[hp]*odds.Rounds
	}
	m.Times, m.VictoryHeal = 2, 0.1
	run := solve(t, m)
	assert.InDelta(t, want, run.Win, 1e-9)
	assert.InDelta(t, rounds, run.Estimate(balance.Length).Value, 1e-9)
}

func TestReplayTellsTheRunThatWasSampled(t *testing.T) {
	odds, err := balance.Simulate(t.Context(), patrol(), balance.Config{Fights: 500})
	require.NoError(t, err)
	log, err := balance.Replay(patrol(), *odds.Notable.Longest)
	require.NoError(t, err)
	assert.Len(t, log, odds.Lengths.Quantile(1))
	assert.Contains(t, log.String(), "]\nFight 2:\n 1. ")
}

func TestTuneAndDiffTakeARun(t *testing.T) {
	short := brute()
	short.Enemy.HP, short.VictoryHeal = 15, 0.05
	times := func(n float64) balance.Matchup {
		m := short
		m.Times = int(n)
		return m
	}
	five := solve(t, times(5)).Win
	tuned, err := balance.Tune(t.Context(), balance.Tuning{Matchup: times, Low: 1, High: 7, Target: five}, balance.Config{})
	require.NoError(t, err)
	assert.Equal(t, 5.0, tuned.Value)
	for _, cfg := range []balance.Config{{}, sampling} {
		changes, err := balance.Diff(t.Context(), []balance.Pair{{Before: short, After: times(5)}}, balance.WinRate, cfg)
		require.NoError(t, err)
		assert.InDelta(t, five-1, changes[0].Estimate(balance.WinRate).Value, 0.02)
		assert.Less(t, changes[0].After.Win, 0.9)
	}
}

func TestARunInAFile(t *testing.T) {
	saved, err := json.Marshal(patrol())
	require.NoError(t, err)
	m := read(t, string(saved))
	assert.Equal(t, patrol(), m)

	require.NoError(t, m.Amend(strings.NewReader(`{"times": 2}`)))
	assert.Equal(t, 6, m.Fights())
	require.NoError(t, m.Amend(strings.NewReader(`{"then": [{"enemy": {"hp": 9, "archetype": "brute"}}]}`)))
	assert.Equal(t, []balance.Encounter{{Enemy: combat.Fighter{HP: 9, Luck: 5, Archetype: "brute"}}}, m.Then)

	for patch, want := range map[string]string{
		`{"then": [{"enemy": {"hp": 9, "archetype": "brute"}}, {"enemy": {"archetype": "brute"}}]}`: "then[1]: combat: invalid fighter: enemy.hp",
		`{"then": [{"enemy": {"hp": 9, "archetype": "brute"}, "policy": {"stance": "sly"}}]}`:       "then[0]: balance: invalid input: policy.stance",
		`{"then": [{"hp": 9}]}`: `unknown field "hp"`,
		`{"times": 501}`:        "at most 1000 fights",
		`{"times": -1}`:         "times: -1",
		`{"victoryHeal": 10}`:   "victoryHeal: 10 is outside 0 to 1",
		`{"duel": true}`:        "a duel is one fight",
	} {
		assert.ErrorContains(t, m.Amend(strings.NewReader(patch)), want)
	}
}
