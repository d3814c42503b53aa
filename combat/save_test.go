package combat_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

// savedV1 is a fight in version 1 of the format, which must stay readable.
//
//go:embed testdata/fight-v1.json
var savedV1 string

func TestRestoreVersion1(t *testing.T) {
	f, err := newEngine(t, richRules()).Restore([]byte(savedV1))
	require.NoError(t, err)
	assert.JSONEq(t, strings.Replace(savedV1, `"version":1`, `"version":2`, 1), save(t, f))
	assert.Equal(t, []combat.Effect{
		{ID: "battle_cry", Name: "Battle Cry", Type: "buff", Stat: combat.ATK, Value: 1.3, Duration: 1},
		{ID: "riposte", Name: "Riposte", Type: "riposte", Value: 1.5, Duration: 1},
	}, f.Player().Buffs())
	assert.Equal(t, []combat.Effect{
		{ID: "fumes", Name: "fumes", Type: "poison", Value: 7, Duration: 1},
		{ID: "stun", Name: "Stunned", Type: "stun", Duration: 1},
	}, f.Enemy().Debuffs())
}

func TestRestoreRefuses(t *testing.T) {
	e := newEngine(t, richRules())
	for want, edit := range map[string][2]string{
		"version 3":                          {`"version":1`, `"version":3,"new":true`},
		`unknown field "mana"`:               {`"stamina":3`, `"mana":3`},
		"after top-level value":              {`true}}`, `true}}{}`},
		"round: 0":                           {`"round":4`, `"round":0`},
		"stamina: 11":                        {`"stamina":3`, `"stamina":11`},
		"player.hp: 51":                      {`"hp":40`, `"hp":51`},
		"outcome: ongoing does not fit":      {`"hp":60`, `"hp":0`},
		"outcome: victory does not fit":      {`ongoing`, `victory`},
		`unknown stance "prone"`:             {`evasive`, `prone`},
		`player.abilities: unknown id "fly"`: {`"feint"`, `"fly"`},
		`enemy.archetype: unknown id "imp"`:  {`assassin`, `imp`},
		"player.cooldowns[0].rounds: 251":    {`"rounds":3`, `"rounds":251`},
		"player.cooldowns[0].action":         {`"battle_cry"},"rounds":3`, `"heal"},"rounds":3`},
		"player.modifiers[0].action":         {`"battle_cry"},"rounds":1`, `"heal"},"rounds":1`},
		"player.riposte":                     {`"abilityId":"riposte"`, `"abilityId":"heal"`},
		"enemy.poison.action":                {`"itemCode":"fumes"`, `"itemCode":"potion"`},
	} {
		_, err := e.Restore([]byte(strings.Replace(savedV1, edit[0], edit[1], 1)))
		assert.ErrorIs(t, err, combat.ErrInvalidSave, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestRestoreUnderRebalancedRules(t *testing.T) {
	rules := richRules()
	rules.Abilities[3] = combat.Ability{ID: "battle_cry", Cooldown: 1}
	rules.Abilities[5] = combat.Ability{ID: "riposte"}
	rules.Consumables[4] = combat.Ability{ID: "fumes"}
	f, err := newEngine(t, rules).Restore([]byte(savedV1))
	require.NoError(t, err)
	assert.Empty(t, f.Player().Buffs())
	assert.Len(t, f.Enemy().Debuffs(), 1, "only the stun is left")
	assert.False(t, f.Legal(use("battle_cry")))
	step(t, f, guard)
	assert.True(t, f.Legal(use("battle_cry")))
}

func TestRestoreAfterAnArchetypeLosesAnAbility(t *testing.T) {
	rules := combat.DefaultRules()
	rules.Abilities = append(rules.Abilities, combat.Ability{
		ID: "hex", Cooldown: 5, Multiplier: 1, Riposte: 1, Poison: combat.Poison{Damage: 1, Rounds: 5},
		Modifier: combat.Modifier{Stat: combat.DEF, Multiplier: 2, Rounds: 5},
	})
	phases := []combat.Phase{{Stances: combat.StanceWeights{Balanced: 1}, Tries: []combat.Try{{Action: use("hex"), Chance: 1}}}}
	rules.Archetypes = []combat.Archetype{{ID: "witch", Phases: phases}}
	f, err := newEngine(t, rules).Start(combat.Fighter{HP: 50}, combat.Fighter{HP: 50, Archetype: "witch"}, 1)
	require.NoError(t, err)
	step(t, f, guard)
	require.Len(t, f.Enemy().Buffs(), 2)
	require.Len(t, f.Player().Debuffs(), 1)

	phases[0].Tries = nil
	f, err = newEngine(t, rules).Restore([]byte(save(t, f)))
	require.NoError(t, err)
	assert.Empty(t, f.Enemy().Buffs())
	assert.Empty(t, f.Player().Debuffs())
	step(t, f, guard)
}

// Whatever Restore accepts must play on, and save to something that it accepts.
func FuzzRestore(f *testing.F) {
	e := newEngine(f, richRules())
	f.Add(savedV1)
	f.Add(strings.Replace(savedV1, "ongoing", "fled", 1))
	f.Add(`{"version":1}`)
	f.Add(strings.Replace(savedV1, `"version":1`, `"version":2,"duel":true`, 1))
	f.Fuzz(func(t *testing.T, data string) {
		fight, err := e.Restore([]byte(data))
		if err != nil {
			require.ErrorIs(t, err, combat.ErrInvalidSave)
			return
		}
		for i := 0; i < 3 && fight.Outcome() == combat.Ongoing; i++ {
			moves := fight.LegalMoves()
			_, err := fight.Step(moves[(len(data)+i*5)%len(moves)])
			require.NoError(t, err)
		}
		again, err := e.Restore([]byte(save(t, fight)))
		require.NoError(t, err)
		require.Equal(t, save(t, fight), save(t, again))
	})
}
