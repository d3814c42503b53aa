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

func TestGearAndSkillsGiveStatusesForTheWholeFight(t *testing.T) {
	content := smallWorld(t)
	require.NoError(t, content.Amend(strings.NewReader(`{
		"combat": {
			"stances": {"berserk": {"atk": 2, "def": 1}},
			"statuses": [{"id": "thirst", "name": "Thirst", "rounds": 1, "damage": 2}, {"id": "vigour", "name": "Vigour", "rounds": 1, "heal": 1}]},
		"items": [{"code": "sword", "statuses": ["Thirst", "vigour"]}],
		"skills": [{"id": "mending", "statuses": ["VIGOUR"]}]}`)))
	g := newGameWith(t, hollows.Config{Content: content})
	g.set(ann, `{"skills": ["mending"], "items": ["sword"], "equipped": ["sword"]}`)
	g.do(ann, "attack yeti")
	move := g.move(ann, swing)
	move.Move.Stance = "berserk"
	for range 3 {
		report := g.must(ann, move).Report()
		assert.Equal(t, 30, report.Data.Resolution.PlayerDamageDealt)
		assert.Contains(t, report.Message, "Thirst")
		g.restore(g.saved())
	}
	player := g.see(ann).Combat.Player
	assert.Equal(t, 100-3*(6+2-1), player.HP)
	require.Len(t, player.Buffs, 1)
	require.Len(t, player.Debuffs, 1)
	assert.Equal(t, []string{"vigour", "thirst"}, []string{player.Buffs[0].ID, player.Debuffs[0].ID})

	for amendment, want := range map[string]string{
		`{"items": [{"code": "sword", "statuses": ["luck"]}]}`:  `items[sword].statuses: "luck" is not in combat.statuses`,
		`{"skills": [{"id": "might", "statuses": ["luck"]}]}`:   `skills[might].statuses: "luck" is not in combat.statuses`,
		`{"items": [{"code": "herb", "statuses": ["thirst"]}]}`: `items[herb]: only gear has`,
	} {
		require.ErrorContains(t, content.Amend(strings.NewReader(amendment)), want)
	}
}
