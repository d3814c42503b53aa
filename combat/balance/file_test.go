package balance_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
)

func fixture(t testing.TB) string {
	data, err := os.ReadFile("testdata/matchup-v1.json")
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r", "")
}

func read(t *testing.T, text string) balance.Matchup {
	t.Helper()
	m, err := balance.ReadMatchup(strings.NewReader(text))
	require.NoError(t, err)
	return m
}

func TestAWrittenMatchupKeepsEffectsThatWereTurnedOff(t *testing.T) {
	m := brute()
	m.Rules = new(combat.DefaultRules())
	m.Rules.Stances.Aggressive.Crit, m.Rules.Stances.Defensive.Block, m.Rules.Stances.Evasive.Dodge = 0, 0, 0
	for i, a := range m.Rules.Abilities {
		m.Rules.Abilities[i] = combat.Ability{ID: a.ID, Name: a.Name, Description: a.Description}
	}
	saved, err := json.Marshal(m)
	require.NoError(t, err)
	assert.Equal(t, m, read(t, string(saved)))
}

func TestAWrittenMatchupReadsBackTheSame(t *testing.T) {
	for name, edit := range map[string]func(*combat.Rules){
		"an interaction deleted": func(r *combat.Rules) { r.Interactions = r.Interactions[1:] },
		"no interactions":        func(r *combat.Rules) { r.Interactions = []combat.Interaction{} },
		"a chart row deleted":    func(r *combat.Rules) { r.Chart = r.Chart[1:] },
		"no chart":               func(r *combat.Rules) { r.Chart = nil },
		"an ability deleted":     func(r *combat.Rules) { r.Abilities = slices.Delete(r.Abilities, 1, 2) },
		"archetypes deleted":     func(r *combat.Rules) { r.Archetypes = r.Archetypes[:1] },
		"a name cleared":         func(r *combat.Rules) { r.Abilities[0].Name, r.Interactions[0].Name = "", "" },
		"abilities reordered":    func(r *combat.Rules) { slices.Reverse(r.Abilities) },
	} {
		m := brute()
		m.Rules = new(combat.DefaultRules())
		edit(m.Rules)
		saved, err := json.Marshal(m)
		require.NoError(t, err)
		assert.Equal(t, m, read(t, string(saved)), name)

		var plain balance.Matchup
		require.NoError(t, json.Unmarshal(saved, &plain))
		assert.Equal(t, m, plain, name)
	}
}

func TestAMatchupCanBeWrittenBesideItsResults(t *testing.T) {
	want := brute()
	saved, err := json.Marshal(struct {
		balance.Matchup
		Best float64 `json:"best"`
	}{want, 0.5})
	require.NoError(t, err)
	assert.Regexp(t, `^{"version":2,"replaceRules":true,.*"best":0.5}$`, string(saved))
	want.Rules = new(combat.DefaultRules())
	assert.Equal(t, want, read(t, string(saved)))
}

func TestEmptyListsKeepTheirMeaningOfVersion1(t *testing.T) {
	m := brute()
	require.NoError(t, m.Amend(strings.NewReader(`{"version": 1, "rules": {"chart": [], "interactions": []}}`)))
	assert.Empty(t, m.Rules.Chart)
	assert.Equal(t, combat.DefaultRules().Interactions, m.Rules.Interactions)
}

func TestAMatchupOfVersion2Opens(t *testing.T) {
	file, err := os.ReadFile("testdata/matchup-v2.json")
	require.NoError(t, err)
	m := read(t, string(file))
	require.Len(t, m.Then, 1)
	assert.Equal(t, 35, m.Then[0].Enemy.HP)
	assert.Equal(t, 2, m.Times)
	assert.Equal(t, 0.1, m.VictoryHeal)
	assert.Equal(t, combat.DefaultRules().Chart, m.Rules.Chart[:len(m.Rules.Chart)-1], "a row adds to the default chart")
}

func TestAmendChangesOneRowOfTheChart(t *testing.T) {
	m, want := brute(), combat.DefaultRules().Chart
	require.NoError(t, m.Amend(strings.NewReader(`{"rules": {"chart": [{"attacker": "Fire", "defender": "ice", "multiplier": 3}]}}`)))
	want[0].Multiplier = 3
	assert.Equal(t, want, m.Rules.Chart)

	require.NoError(t, m.Amend(strings.NewReader(`{"rules": {"elements": ["fire", "ice", "shadow"],
		"abilities": [{"id": "arcane_bolt", "element": "fire"}]}}`)))
	assert.Equal(t, []combat.Affinity{want[0], want[2], want[4]}, m.Rules.Chart, "the rows of holy go with it")
}

func TestReadMatchupAmendsTheDefaults(t *testing.T) {
	m, defaults := read(t, fixture(t)), combat.DefaultRules()
	assert.Equal(t, 5, m.Enemy.Luck)
	assert.Equal(t, combat.CritRules{LuckDivisor: defaults.Crit.LuckDivisor, Max: defaults.Crit.Max, Multiplier: 2}, m.Rules.Crit)
	defaults.Abilities[0].Cooldown = 1
	assert.Equal(t, append(defaults.Abilities, combat.Ability{ID: "bite", Multiplier: 1.4, Cooldown: 2}), m.Rules.Abilities)

	saved, err := json.Marshal(m)
	require.NoError(t, err)
	assert.Equal(t, m, read(t, string(saved)))
}

func TestReadMatchupTakesEachVectorAsItIs(t *testing.T) {
	data, err := os.ReadFile("../testdata/combat-odds.json")
	require.NoError(t, err)
	var cases []json.RawMessage
	require.NoError(t, json.Unmarshal(data, &cases))
	for i, v := range vectors(t) {
		v.Rules = new(combat.DefaultRules())
		assert.Equal(t, v.Matchup, read(t, string(cases[i])))
	}
}

func TestReadMatchupForgivesHowAFileWasSaved(t *testing.T) {
	clean := fixture(t)
	want := solve(t, read(t, clean))
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"capitals":        strings.ToUpper(clean),
		"mixed case":      strings.Replace(clean, "power_strike", "Power_Strike", 1),
	} {
		assert.Equal(t, want, solve(t, read(t, text)), name)
	}
}

func TestReadMatchupSaysWhereTheFaultIs(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{`"atk": 12`, `"attack": 12`, `line 6: enemy: unknown field "attack"`},
		{`"hp": 60`, `"hp": 6.5`, "line 6: enemy.hp"},
		{`"hp": 60`, `"hp": -1`, "enemy.hp"},
		{`"evasive", "p`, `"sneaky", "p`, `policy.stance: unknown stance "sneaky"`},
		{`"archetype": "wolf"`, `"archetype": "wulf"`, "enemy.archetype"},
		{`"shield_bash"`, `"shield_bush"`, "player.abilities"},
		{`"priority": ["power_strike"]`, `"priority": ["heal"]`, "policy.priority[0]"},
		{`"chance": 0.5`, `"chance": 50`, "archetypes[wolf].phases[0].tries[0].chance"},
		{`"version": 1`, `"version": 3`, "cannot read version 3"},
	} {
		_, err := balance.ReadMatchup(strings.NewReader(strings.Replace(fixture(t), c.old, c.with, 1)))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAmendLeavesCopiesAlone(t *testing.T) {
	original := read(t, fixture(t))
	amended := original
	require.NoError(t, amended.Amend(strings.NewReader(
		`{"player": {"abilities": ["heal", "power_strike"]}, "rules": {"abilities": [{"id": "BITE", "cooldown": 4}]}}`)))
	assert.Equal(t, original.Player.HP, amended.Player.HP)
	assert.Equal(t, 4, amended.Rules.Abilities[len(original.Rules.Abilities)-1].Cooldown)
	assert.Error(t, original.Amend(strings.NewReader(`{"rules": {"crit": {"max": 0.1}}, "enemy": {"hp": 0}}`)))
	assert.Equal(t, read(t, fixture(t)), original)
}

func FuzzReadMatchup(f *testing.F) {
	f.Add(fixture(f))
	f.Add(`{"duel": true, "player": {"hp": 9, "atk": 3, "abilities": ["jab"]}, "enemy": {"hp": 9, "atk": 3},
		"policy": {"stance": "wild", "when": [{"opponentLacks": "burn", "use": "jab"}]},
		"rules": {"stances": {"wild": {"atk": 2, "def": 0.5}}, "statuses": [{"id": "burn", "rounds": 2, "damage": 1}],
			"abilities": [{"id": "jab", "multiplier": 1, "hits": 2, "applies": [{"status": "burn"}]}]}}`)
	f.Add(`{"player": {"hp": 9, "atk": 3}, "enemy": {"hp": 9, "atk": 3, "archetype": "assassin"}, "rules": null}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := balance.ReadMatchup(strings.NewReader(text))
		if err != nil {
			return
		}
		cfg := balance.Config{Fights: 20, MaxStates: 500_000, MaxRounds: 100}
		odds, err := balance.Measure(t.Context(), m, cfg)
		if err != nil {
			require.ErrorIs(t, err, balance.ErrEndless)
			return
		}
		assert.InDelta(t, 1, odds.Win+odds.Loss+odds.Fled+odds.Draw+odds.Unresolved, 1e-9)
	})
}
