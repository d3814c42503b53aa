package hollows_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestGearMayHaveADrawback(t *testing.T) {
	for bonus, want := range map[string]combat.Fighter{
		`{"atk": 8, "spd": -2, "hp": -40}`: {HP: 60, ATK: 18, SPD: 3},
		`{"atk": 0, "atkPercent": -50}`:    {HP: 100, ATK: 5, SPD: 5},
		`{"hp": -999, "atk": -99, "def": -9, "spd": -9, "luck": -9, "blockPercent": -9, "dodgePercent": -9}`: {HP: 1},
	} {
		content := smallWorld(t)
		require.NoError(t, content.Amend(strings.NewReader(`{"items": [{"code": "sword", "bonus": `+bonus+`}]}`)))
		g := newGameWith(t, hollows.Config{Content: content})
		got, _, err := g.Fighters(hollows.Loadout{Level: 1, Gear: []string{"sword"}}, "rat")
		require.NoError(t, err)
		want.MaxHP, want.Stamina, want.Abilities = want.HP, got.Stamina, got.Abilities
		assert.Equal(t, want, got, bonus)

		g.stock(ann, bag{"sword": 1})
		g.do(ann, "equip_item sword", "attack rat")
		assert.Equal(t, want.HP, g.see(ann).Combat.Player.HP, bonus)
	}
}

func TestASkillHasNoDrawback(t *testing.T) {
	err := smallWorld(t).Amend(strings.NewReader(`{"skills": [{"id": "might", "bonus": {"def": -1}}]}`))
	require.ErrorContains(t, err, "skills[might].bonus.def: is -1")
}
