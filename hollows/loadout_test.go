package hollows_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestFightersAddUpALoadout(t *testing.T) {
	world, err := hollows.New(hollows.Config{})
	require.NoError(t, err)
	player, enemy, err := world.Fighters(hollows.Loadout{
		Level: 11, Skills: []string{"heavy_strike", "poison_blade"}, Gear: []string{"starsilver_sword", "bone_shield"},
	}, "gate_rat")
	require.NoError(t, err)
	assert.Equal(t, combat.Fighter{
		HP: 210, MaxHP: 210, ATK: 28 + 5 + 12, DEF: 15 + 4, SPD: 15, Luck: 13, Stamina: 12, Element: combat.Holy,
		Abilities: []string{"power_strike", "shield_bash", "venom_slash"}, BlockBonus: 0.1,
	}, player)
	assert.Equal(t, []int{20, 4, 5}, []int{enemy.HP, enemy.ATK, enemy.Luck})
}

func TestFightersRefuseAnImpossibleLoadout(t *testing.T) {
	world, err := hollows.New(hollows.Config{})
	require.NoError(t, err)
	for want, loadout := range map[string]hollows.Loadout{
		"Level 0":       {},
		"Level 81":      {Level: 81},
		"no skill":      {Level: 1, Skills: []string{"flying"}},
		"twice":         {Level: 1, Skills: []string{"iron_skin", "iron_skin"}},
		"no item":       {Level: 1, Gear: []string{"spoon"}},
		"not gear":      {Level: 1, Gear: []string{"herbs"}},
		"second weapon": {Level: 1, Gear: []string{"nunchaku", "iron_sword"}},
	} {
		_, _, err := world.Fighters(loadout, "gate_rat")
		assert.ErrorContains(t, err, want)
	}
	_, _, err = world.Fighters(hollows.Loadout{Level: 1}, "unicorn")
	assert.ErrorIs(t, err, hollows.ErrUnknownID)
}
