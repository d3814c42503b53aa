package career_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/combat/balancetest"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/career"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
)

// The tests in this file are what the default content is held to.

// Most of its fights are too large to solve, so the solver gives up early.
var sample = balance.Config{Fights: 5000, MaxStates: 20_000}

func bestiary(t testing.TB, content hollows.Content) *career.Bestiary {
	t.Helper()
	b, err := career.NewBestiary(content)
	require.NoError(t, err)
	return b
}

func intended(t testing.TB, b *career.Bestiary, mob string) balance.Matchup {
	t.Helper()
	m, err := b.Intended(mob)
	require.NoError(t, err)
	return m
}

// danger is the share of the player's HP that a fight takes.
func danger(t *testing.T, m balance.Matchup) balance.Estimate {
	t.Helper()
	odds, err := balance.Simulate(t.Context(), m, sample)
	require.NoError(t, err)
	left, all := odds.Estimate(balance.HPLeft), float64(m.Player.HP)
	return balance.Estimate{Value: 1 - left.Value/all, Low: 1 - left.High/all, High: 1 - left.Low/all}
}

func TestSensiblePlayWinsEachIntendedFight(t *testing.T) {
	content, check := hollows.DefaultContent(), balancetest.Checker{Config: sample}
	b := bestiary(t, content)
	for _, mob := range content.Mobs {
		if mob.ID == content.WorldBoss.Mob {
			continue
		}
		m := intended(t, b, mob.ID)
		if mob.Archetype == "assassin" { // a hurt one may run
			check.WinRate(t, m, 0.7, 1)
			check.DeathRiskBelow(t, m, 0.005)
		} else {
			check.WinRate(t, m, 0.995, 1)
		}
		if mob.Zone != "" && mob.ID != "gate_rat" {
			check.Length(t, m, 3, 12)
		}
	}
}

func TestDangerRisesAlongEachZoneToItsGate(t *testing.T) {
	content := hollows.DefaultContent()
	b := bestiary(t, content)
	for i, zone := range content.Zones {
		var mobs []string
		for _, mob := range content.Mobs {
			if mob.Zone == zone.ID {
				mobs = append(mobs, mob.ID)
			}
		}
		require.NotEmpty(t, mobs, zone.ID)
		if i+1 < len(content.Zones) && content.Zones[i+1].GateBoss != "" {
			mobs = append(mobs, content.Zones[i+1].GateBoss)
		}
		var last balance.Estimate
		for _, mob := range mobs {
			next := danger(t, intended(t, b, mob))
			assert.Greater(t, next.Low, last.High, "%s should cost more HP than the mob before it", mob)
			last = next
		}
	}
}

func TestEachStanceIsTheBestFixedOneSomewhere(t *testing.T) {
	b := bestiary(t, hollows.DefaultContent())
	for best, mob := range map[combat.Stance]string{
		combat.Aggressive: "bone_dragon", combat.Balanced: "ash_hound", combat.Defensive: "pit_crawler", combat.Evasive: "gem_golem",
	} {
		m := intended(t, b, mob)
		assert.Equal(t, best, m.Tactic.Stance, mob)
		least := danger(t, m)
		for _, m.Tactic.Stance = range (combat.Stances{}).All() {
			if m.Tactic.Stance != best {
				assert.Greater(t, danger(t, m).Low, least.High, "%v against %s", m.Tactic.Stance, mob)
			}
		}
	}
}

func TestTheWorldBossIsTooMuchForOneFight(t *testing.T) {
	content := hollows.DefaultContent()
	m := intended(t, bestiary(t, content), content.WorldBoss.Mob)
	m.Tactic.When = nil // the answer is to flee
	balancetest.Checker{Config: sample}.WinRate(t, m, 0, 0.02)
}

func TestCarefulBotsCompleteTheGame(t *testing.T) {
	lives, err := career.Simulate(t.Context(), career.Config{Lives: 20})
	require.NoError(t, err)
	assert.GreaterOrEqual(t, lives.Zone("black_pit").Share, 0.9)
	assert.GreaterOrEqual(t, lives.Share(func(l career.Life) bool { return l.SlewBoss }), 0.9)
	assert.GreaterOrEqual(t, lives.Completion().Share, 0.9)

	var earned, spent float64
	for _, gold := range lives.Gold() {
		earned, spent = earned+max(gold.Value, 0), spent+max(-gold.Value, 0)
	}
	assert.InDelta(t, 0.65, spent/earned, 0.2, "gold should be neither worthless nor short")
}

func TestRecklessBotsMostlyDie(t *testing.T) {
	lives, err := career.Simulate(t.Context(), career.Config{Lives: 20, Bot: hollowsbot.Config{Risk: 1}})
	require.NoError(t, err)
	assert.Greater(t, lives.Share(func(l career.Life) bool { return l.KilledBy != "" }), 0.8)
}
