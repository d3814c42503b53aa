package career_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/career"
)

func TestLoadouts(t *testing.T) {
	b := bestiary(t, hollows.DefaultContent())
	assert.Equal(t, hollows.Loadout{Level: 1}, b.Loadout(-5), "no gold and no points")
	assert.Equal(t, []string{"heavy_strike", "iron_skin", "silent_step"}, b.Loadout(4).Skills)
	assert.Equal(t, []string{"grave_iron_sword", "iron_plate", "bone_shield"}, b.Loadout(20).Gear)
	assert.Contains(t, b.Loadout(32).Gear, "deep_axe", "a dearer weapon is no use if it is weaker")
	assert.Equal(t, 80, b.Loadout(1000).Level)
}

func TestAMatchupLeadsWithItsHardestHit(t *testing.T) {
	b := bestiary(t, hollows.DefaultContent())
	assert.Equal(t, []string{"arcane_bolt", "elemental_burst", "power_strike"}, intended(t, b, "wight").Tactic.Priority)
	assert.Equal(t, "elemental_burst", intended(t, b, "gremlin").Tactic.Priority[0])
	_, err := b.Intended("unicorn")
	assert.ErrorIs(t, err, hollows.ErrUnknownID)
}

func TestDiffPairsOnlyTheFightsThatChange(t *testing.T) {
	content := hollows.DefaultContent()
	before := bestiary(t, content)
	require.NoError(t, content.Amend(strings.NewReader(`{
		"mobs": [{"id": "wight", "atk": 60}, {"id": "gremlin", "gold": 1},
			{"id": "moth", "name": "Moth", "level": 1, "hp": 5, "archetype": "brute"}],
		"items": [{"code": "nightfall", "level": 80}, {"code": "nunchaku", "bonus": {"atk": 2}}]}`)))
	pairs, err := career.Diff(before, bestiary(t, content))
	require.NoError(t, err)
	var changed []string
	for _, pair := range pairs {
		changed = append(changed, pair.After.Name)
	}
	assert.Equal(t, []string{"wight", "blind_saint", "void_stalker", "frozen_titan", "chained_archangel"}, changed)
}

func TestAMatchupIsTheCallersToChange(t *testing.T) {
	b := bestiary(t, hollows.DefaultContent())
	m := intended(t, b, "giant_rat")
	m.Player.HP, m.Enemy.HP = 2*m.Player.HP, 2*m.Enemy.HP
	m.Rules.Crit.Max, m.Rules.Abilities[0].Multiplier = 1, 9
	_, err := balance.Replay(m, 0)
	require.NoError(t, err)
	assert.Equal(t, intended(t, bestiary(t, hollows.DefaultContent()), "giant_rat"), intended(t, b, "giant_rat"))
}

func TestAMatchupFollowsAsMuchOfTheAnswerAsItCan(t *testing.T) {
	b := bestiary(t, hollows.DefaultContent())
	assert.Equal(t, []combat.Stock{{Item: "antidote", Charges: 3}}, intended(t, b, "broodmother_queen").Player.Items)

	assert.Equal(t, "fortify", intended(t, b, "keeper_of_the_pit").Tactic.When[0].Use)
	unskilled, err := b.Matchup("keeper_of_the_pit", hollows.Loadout{Level: 70})
	require.NoError(t, err)
	assert.Len(t, unskilled.Tactic.When, 2)
	_, err = balance.Replay(unskilled, 0)
	assert.NoError(t, err)
}

func TestEveryHitOfAnAbilityCountsInItsRank(t *testing.T) {
	content := hollows.DefaultContent()
	require.NoError(t, content.Amend(strings.NewReader(`{"combat": {"abilities": [{"id": "shield_bash", "hits": 3}]}}`)))
	assert.Equal(t, []string{"shield_bash", "power_strike"}, intended(t, bestiary(t, content), "gate_rat").Tactic.Priority)
}
