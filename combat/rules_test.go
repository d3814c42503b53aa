package combat_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

func TestInvalidRulesNameTheirPlace(t *testing.T) {
	type rules = combat.Rules
	for want, spoil := range map[string]func(*rules){
		"stances.evasive.dodge: 1.5 is outside 0 to 1":      func(r *rules) { r.Stances.Evasive.Dodge = 1.5 },
		"damage.mitigation: NaN is outside":                 func(r *rules) { r.Damage.Mitigation = math.NaN() },
		"guard.def: 1.00001 has more than four decimal":     func(r *rules) { r.Guard.DEF = 1.00001 },
		"flee.max: 0.05 is outside 0.1 to 1":                func(r *rules) { r.Flee.Max = 0.05 },
		"crit.luckDivisor: 0 is outside":                    func(r *rules) { *r = rules{} },
		`chart[0].attacker: unknown id "acid"`:              func(r *rules) { r.Chart[0].Attacker = "acid" },
		"chart[1].defender: fire against ice is listed":     func(r *rules) { r.Chart[1] = r.Chart[0] },
		"interactions[punish].player: missing":              func(r *rules) { r.Interactions[1].Player = "" },
		`is already "punish"`:                               func(r *rules) { r.Interactions[2].Player, r.Interactions[2].Enemy = "defensive", "aggressive" },
		`"power_strike " has a space`:                       func(r *rules) { r.Abilities[1].ID = "power_strike " },
		`" brute" has a space`:                              func(r *rules) { r.Archetypes[0].ID = " brute" },
		"abilities[0].id: missing":                          func(r *rules) { r.Abilities[0].ID = "" },
		`"Power_Strike" is used twice`:                      func(r *rules) { r.Abilities[1].ID = "Power_Strike" },
		"abilities[power_strike].cooldown: 251":             func(r *rules) { r.Abilities[0].Cooldown = 251 },
		"abilities[venom_slash].poison.rounds: 0":           func(r *rules) { r.Abilities[2].Poison.Rounds = 0 },
		"abilities[battle_cry].modifier.stat: missing":      func(r *rules) { r.Abilities[3].Modifier.Stat = 0 },
		"abilities[heal].multiplier: missing":               func(r *rules) { r.Abilities[4].Pierce = 0.5 },
		"consumables[potion].stamina":                       func(r *rules) { r.Consumables[0].Stamina = 1 },
		"archetypes[brute].phases: missing":                 func(r *rules) { r.Archetypes[0].Phases = nil },
		"archetypes[brute].phases[0].below: the first":      func(r *rules) { r.Archetypes[0].Phases[0].Below = 0.5 },
		"archetypes[brute].phases[1].below: set either":     func(r *rules) { r.Archetypes[0].Phases[1].Below = 0 },
		"archetypes[boss].phases[2].below: 0.6 is not":      func(r *rules) { r.Archetypes[4].Phases[2].AtMost = 0.6 },
		"phases[1].stances: give at least one":              func(r *rules) { r.Archetypes[0].Phases[1].Stances.Aggressive = 0 },
		`phases[0].tries[0].action.abilityId: unknown id`:   func(r *rules) { r.Archetypes[0].Phases[0].Tries[0].Action = use("x") },
		"phases[0].tries[0].action.type: an enemy can use ": func(r *rules) { r.Archetypes[0].Phases[0].Tries[0].Action = consume("potion") },
	} {
		r := richRules()
		spoil(&r)
		_, err := combat.New(r)
		assert.ErrorIs(t, err, combat.ErrInvalidRules, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestInvalidFightersNameTheirPlace(t *testing.T) {
	type fighter = combat.Fighter
	e := newEngine(t, steadyRules(wait))
	for want, spoil := range map[string]func(player, enemy *fighter){
		"player.hp: 0 is outside":                   func(p, _ *fighter) { p.HP = 0 },
		"player.maxHp: 5 is outside 1000":           func(p, _ *fighter) { p.MaxHP = 5 },
		"enemy.atk: 1000001 is outside":             func(_, e *fighter) { e.ATK = combat.MaxStat + 1 },
		`enemy.element: unknown id "acid"`:          func(_, e *fighter) { e.Element = "acid" },
		`player.abilities: unknown id "fly"`:        func(p, _ *fighter) { p.Abilities = []string{"fly"} },
		`player.abilities: "HEAL" is listed twice`:  func(p, _ *fighter) { p.Abilities = []string{"heal", "HEAL"} },
		"player.abilities: there are 25":            func(p, _ *fighter) { p.Abilities = make([]string, 25) },
		"player.items[potion].charges: -1":          func(p, _ *fighter) { p.Items[0].Charges = -1 },
		"player.archetype: only an enemy":           func(p, e *fighter) { *p = *e },
		"the rules have assassin, boss, brute":      func(_, e *fighter) { e.Archetype = "" },
		"enemy.archetype: an enemy has no abilitie": func(p, e *fighter) { e.Abilities = p.Abilities },
	} {
		player, enemy := hero(), dummy()
		spoil(&player, &enemy)
		_, err := e.Start(player, enemy, 1)
		assert.ErrorIs(t, err, combat.ErrInvalidFighter, want)
		assert.ErrorContains(t, err, want)
	}
	assert.NoError(t, e.Check(hero()))
	assert.NoError(t, e.Check(dummy()))
	assert.ErrorIs(t, e.Check(fighter{}), combat.ErrInvalidFighter)
}

func TestAPlayerAtEveryLimit(t *testing.T) {
	rules, player := steadyRules(attack), combat.Fighter{HP: 100, DEF: 20}
	for i := range max(combat.MaxAbilities, combat.MaxItems) {
		a := combat.Ability{ID: fmt.Sprint("ward", i), Cooldown: combat.MaxDuration,
			Modifier: combat.Modifier{Stat: combat.DEF, Multiplier: 2, Rounds: combat.MaxDuration}}
		rules.Abilities, rules.Consumables = append(rules.Abilities, a), append(rules.Consumables, a)
		player.Abilities = append(player.Abilities, a.ID)
		player.Items = append(player.Items, combat.Stock{Item: a.ID, Charges: combat.MaxCharges})
	}
	f := start(t, rules, player, dummy())
	assert.Equal(t, 16, step(t, f, consume("ward23")).DamageTaken)
	assert.Equal(t, 1, step(t, f, use("ward23")).DamageTaken)
	assert.Equal(t, combat.MaxCharges-1, f.Player().Charges("ward23"))
	assert.Equal(t, combat.MaxDuration, f.Player().Abilities()[23].Cooldown)
	assert.Len(t, f.Player().Buffs(), 2)
}

func TestEngineKeepsItsOwnCopy(t *testing.T) {
	rules, player := steadyRules(use("heavy_slam")), hero()
	f := start(t, rules, player, dummy())
	clear(rules.Abilities)
	clear(rules.Archetypes[len(rules.Archetypes)-1].Phases[0].Tries)
	clear(player.Abilities)
	r := step(t, f, use("power_strike"))
	assert.Equal(t, ints{163, 63}, ints{r.DamageDealt, r.DamageTaken})
}

func TestRulesSurviveJSON(t *testing.T) {
	data, err := json.Marshal(richRules())
	require.NoError(t, err)
	var got combat.Rules
	require.NoError(t, json.Unmarshal(data, &got))
	assert.Equal(t, richRules(), got)
}

func TestMoveJSON(t *testing.T) {
	var m combat.Move
	require.NoError(t, json.Unmarshal([]byte(`{"stance":"EVASIVE","action":{"type":"Ability","abilityId":"heal"}}`), &m))
	assert.Equal(t, combat.Move{Stance: combat.Evasive, Action: use("heal")}, m)
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"stance":""}`), &m), "use one of aggressive, balanced, defensive, evasive")
	_, err := json.Marshal(combat.Move{Stance: "no good"})
	assert.ErrorContains(t, err, "unknown stance")
}
