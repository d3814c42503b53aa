package combat_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

// statusRules are steady rules in which the ability "cast" lands the status "it".
func statusRules(s combat.Status, on combat.Target) combat.Rules {
	r := steadyRules(attack)
	s.ID = "it"
	r.Statuses = []combat.Status{s}
	r.Abilities = append(r.Abilities, combat.Ability{ID: "cast", Applies: []combat.Application{{Status: "it", On: on}}})
	return r
}

func caster() combat.Fighter {
	f := hero()
	f.HP, f.MaxHP, f.Abilities = 500, 1000, []string{"cast"}
	return f
}

func TestHealingStacksAndEndsTogether(t *testing.T) {
	f := start(t, statusRules(combat.Status{Rounds: 2, Heal: 3, HealShare: 0.01, MaxStacks: 2}, combat.Self), caster(), dummy())
	var healed []int
	for _, action := range []combat.Action{use("cast"), use("cast"), use("cast"), attack, attack} {
		healed = append(healed, step(t, f, action).Player.StatusHealed)
	}
	assert.Equal(t, []int{13, 26, 26, 26, 0}, healed)
	assert.Equal(t, 500-5*33+91, f.Player().HP)
}

func TestHealingComesTooLateForTheFallen(t *testing.T) {
	player := caster()
	player.HP = 34 // one more than the enemy's hit
	f := start(t, statusRules(combat.Status{Rounds: 2, Damage: 1, Heal: 50}, combat.Self), player, dummy())
	assert.Equal(t, combat.Defeat, step(t, f, use("cast")).Outcome)
}

func TestStatusModifiersDoNotStack(t *testing.T) {
	status := combat.Status{Rounds: 2, MaxStacks: 3, Modifiers: map[combat.Stat]float64{combat.ATK: 1.5, combat.SPD: 0.1}}
	f := start(t, statusRules(status, combat.Self), caster(), dummy())
	step(t, f, use("cast"))
	step(t, f, use("cast"))
	during, after := step(t, f, attack), step(t, f, attack)
	assert.Equal(t, []int{133, 83}, []int{during.DamageDealt, after.DamageDealt})
	assert.Equal(t, []combat.TurnOrder{combat.EnemyFirst, combat.PlayerFirst}, []combat.TurnOrder{during.Order, after.Order})
}

func TestSkipActionTakesTheRoundsThatStartWithIt(t *testing.T) {
	f := start(t, statusRules(combat.Status{Rounds: 3, SkipAction: true}, combat.Opponent), caster(), dummy())
	var taken []int
	for _, action := range []combat.Action{use("cast"), attack, attack, attack} {
		taken = append(taken, step(t, f, action).DamageTaken)
	}
	assert.Equal(t, []int{33, 0, 0, 33}, taken)
}

func TestConditionsInArchetypes(t *testing.T) {
	// The player casts a status of two rounds on the enemy, and then deals 83 a round.
	for name, c := range map[string]struct {
		when combat.Conditions
		want []bool
	}{
		"fromRound":       {combat.Conditions{FromRound: 3}, []bool{false, false, true}},
		"has":             {combat.Conditions{Has: "it"}, []bool{false, true, false}},
		"lacks":           {combat.Conditions{Lacks: "it"}, []bool{true, false, true}},
		"opponentHas":     {combat.Conditions{OpponentHas: "it"}, []bool{false, false, false}},
		"opponentLacks":   {combat.Conditions{OpponentLacks: "it"}, []bool{true, true, true}},
		"hpBelow":         {combat.Conditions{HPBelow: 1}, []bool{false, false, true}},
		"opponentHpBelow": {combat.Conditions{OpponentHPBelow: 0.5}, []bool{false, true, true}},
	} {
		r := statusRules(combat.Status{Rounds: 2, Heal: 1}, combat.Opponent)
		r.Archetypes[len(r.Archetypes)-1].Phases[0].Tries = []combat.Try{{Action: use("wait"), Chance: 1, Conditions: c.when}}
		f := start(t, r, caster(), dummy())
		var tried []bool
		for _, action := range []combat.Action{use("cast"), attack, attack} {
			tried = append(tried, step(t, f, action).Enemy.Action == use("wait"))
		}
		assert.Equal(t, c.want, tried, name)
	}
}

func TestBadMechanicsAreRefusedWithTheirPlace(t *testing.T) {
	cast := func(r *combat.Rules) *combat.Ability { return &r.Abilities[len(r.Abilities)-1] }
	phase := func(r *combat.Rules) *combat.Phase { return &r.Archetypes[len(r.Archetypes)-1].Phases[0] }
	for place, spoil := range map[string]func(*combat.Rules){
		`abilities\[cast\].applies.*status`:   func(r *combat.Rules) { cast(r).Applies[0].Status = "nope" },
		`abilities\[cast\].hits`:              func(r *combat.Rules) { cast(r).Multiplier, cast(r).Hits = 1, 1000 },
		`abilities\[cast\].multiplier.*drain`: func(r *combat.Rules) { cast(r).Drain = 0.5 },
		`statuses\[it\].maxStacks`:            func(r *combat.Rules) { r.Statuses[0].MaxStacks = 1000 },
		`archetypes\[dummy\].*nope`:           func(r *combat.Rules) { phase(r).Stances.Custom = map[combat.Stance]int{"nope": 1} },
		`archetypes\[dummy\].*has`:            func(r *combat.Rules) { phase(r).Tries[0].Has = "nope" },
		`archetypes\[dummy\].*staminaAtLeast`: func(r *combat.Rules) { phase(r).Tries[0].StaminaAtLeast = 1 },
		`archetypes\[dummy\].script`:          func(r *combat.Rules) { r.Archetypes[len(r.Archetypes)-1].Script = "nope" },
	} {
		r := statusRules(combat.Status{Rounds: 2, Damage: 1}, combat.Opponent)
		spoil(&r)
		_, err := combat.New(r)
		if assert.Error(t, err, place) {
			assert.Regexp(t, place, err.Error())
		}
	}
}

func TestRestoreVersion2(t *testing.T) {
	r := statusRules(combat.Status{Rounds: 3, DamageShare: 0.1, MaxStacks: 3, Absorb: 200}, combat.Opponent)
	f := start(t, r, caster(), dummy())
	for _, action := range []combat.Action{use("cast"), use("cast"), attack} {
		step(t, f, action)
	}
	data, err := os.ReadFile("testdata/fight-v2.json")
	require.NoError(t, err)

	// A stance and a status that sort first must not shift what the save means.
	r.Stances.Custom = map[combat.Stance]combat.StanceRules{"aaa": {ATK: 2, DEF: 2}}
	r.Statuses = append([]combat.Status{{ID: "aaa", Rounds: 1, Heal: 1}}, r.Statuses...)
	restored, err := newEngine(t, r).Restore(data)
	require.NoError(t, err)
	round := step(t, restored, attack)
	assert.Equal(t, step(t, f, attack), round)
	assert.Equal(t, []int{83, 20}, []int{round.Enemy.Absorbed, round.Enemy.StatusDamage})
}
