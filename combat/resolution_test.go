package combat_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
)

func TestResolutionJSON(t *testing.T) {
	r := step(t, start(t, steadyRules(attack), hero(), dummy()), use("power_strike"))
	data, err := json.Marshal(r.Resolution("Rat 100%"))
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"round": 1, "playerStance": "balanced", "enemyStance": "balanced",
		"playerAction": {"type": "ability", "abilityId": "power_strike"}, "enemyAction": {"type": "basic_attack"},
		"stanceInteraction": null, "turnOrder": "player_first", "playerDamageDealt": 163, "playerDamageTaken": 33,
		"events": [], "narrative": "You use Power Strike. You hit for 163 damage. Rat 100% hits for 33 damage."
	}`, string(data))
}

func TestNarrative(t *testing.T) {
	for _, c := range []struct {
		hero, dummy       combat.Action
		narrative, events string
	}{
		{use("shield_bash"), attack,
			"You use Shield Bash. You hit for 83 damage. Rat is stunned. Rat reels, too dazed to act.",
			"enemy_stunned enemy_action_lost"},
		{use("riposte"), use("venom_slash"),
			"You use Riposte. Rat uses Venom Slash. Rat hits for 23 damage. You are poisoned. " +
				"You riposte for 150 damage. You take 3 damage from poison.",
			"poisoned riposte poison_damage"},
		{attack, guard, "Rat guards. You hit for 74 damage.", "enemy_guard"},
	} {
		res := step(t, start(t, steadyRules(c.dummy), hero(), dummy()), c.hero).Resolution("Rat")
		assert.Equal(t, c.narrative, res.Narrative)
		assert.Equal(t, c.events, strings.Join(res.Events, " "))
	}
}

func TestEveryRoundIsTold(t *testing.T) {
	randomRounds(t, 500, func(_, _ *combat.Fight, r combat.Round) {
		res := r.Resolution("Rat")
		require.NotEmpty(t, res.Narrative)
		require.NotContains(t, res.Narrative, "%!")
		require.Equal(t, r.Outcome == combat.Victory, strings.Contains(res.Narrative, "slain"))
		require.Equal(t, r.Outcome == combat.Defeat, strings.Contains(res.Narrative, "fallen"))
		require.Equal(t, r.Interaction() == "", res.StanceInteraction == nil)
	})
}

func TestAShieldIsToldWithTheHitThatItTook(t *testing.T) {
	hit := combat.Turn{Move: combat.Move{Action: combat.Action{Type: combat.BasicAttack}}, Events: combat.Acted | combat.Hit}
	round := combat.Round{Player: hit, Enemy: hit, Order: combat.PlayerFirst}
	round.Player.Absorbed, round.Enemy.Absorbed, round.Player.Damage = 4, 12, 1
	assert.Equal(t, "You hit for 1 damage. Imp absorbs 12 damage. Imp hits for 0 damage. You absorb 4 damage.", round.Resolution("Imp").Narrative)
}
