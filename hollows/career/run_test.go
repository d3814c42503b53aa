package career_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestARunHasAZonesMobsAndTheSkillsHealing(t *testing.T) {
	b := bestiary(t, hollows.DefaultContent())
	run, err := b.IntendedRun("the_mines")
	require.NoError(t, err)
	assert.Equal(t, 8, run.Fights())
	assert.Equal(t, intended(t, b, "gremlin_digger").Enemy, run.Enemy)
	last := intended(t, b, "crystal_titan")
	assert.Equal(t, balance.Encounter{Enemy: last.Enemy, Tactic: &last.Tactic}, run.Then[6])
	assert.Equal(t, last.Player, run.Player)
	assert.Equal(t, 0.11, run.VictoryHeal)

	for _, zone := range []string{"", "atlantis"} {
		_, err = b.IntendedRun(zone)
		assert.ErrorIs(t, err, hollows.ErrUnknownID)
	}
}

func TestPotionsAreDrunkThroughoutARun(t *testing.T) {
	b := bestiary(t, hollows.DefaultContent())
	dry, err := b.Run("the_mines", b.Loadout(24))
	require.NoError(t, err)
	supplied := b.WithPotions(dry, 24, 10)
	assert.Equal(t, []combat.Stock{{Item: "greater_health_potion", Charges: 10}}, supplied.Player.Items)
	risk := func(m balance.Matchup) float64 {
		odds, err := balance.Simulate(t.Context(), m, balance.Config{Fights: 500})
		require.NoError(t, err)
		return odds.Loss
	}
	assert.Less(t, risk(supplied), risk(dry)-0.1)
}

func TestAMatchupKnowsEveryPotion(t *testing.T) {
	m := intended(t, bestiary(t, hollows.DefaultContent()), "wight")
	m.Player.Items, m.Tactic.When = []combat.Stock{{Item: "poison_trap", Charges: 1}}, []combat.When{{Use: "poison_trap"}}
	_, err := balance.Replay(m, 0)
	assert.NoError(t, err)
}

func TestObtainable(t *testing.T) {
	b := bestiary(t, hollows.DefaultContent())
	for item, level := range map[string]int{"nunchaku": 1, "starsilver_sword": 24, "deep_axe": 21, "ashborn_fang": 66} {
		assert.True(t, b.Obtainable(level)[item], item)
		assert.True(t, level == 1 || !b.Obtainable(level - 1)[item], item)
	}
}
