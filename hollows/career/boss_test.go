package career_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/combat/balance"
	"github.com/agentworlds/agentworlds/hollows"
)

// A cost is the mean result of some fights.
type cost struct{ lost, dealt, won float64 }

// meanCost counts a fight that outlasts 200 rounds as costing all the player's HP.
func meanCost(t *testing.T, start *combat.Fight, tactic combat.Tactic, firstSeed, fights uint64) (mean cost) {
	var err error
	for i := range fights {
		fight := start.Clone()
		fight.Reseed(firstSeed + i)
		for err == nil && fight.Outcome() == combat.Ongoing && fight.Round() <= 200 {
			_, err = fight.Step(tactic.Move(fight))
		}
		left := fight.Player().HP
		if fight.Outcome() == combat.Ongoing {
			left = 0
		}
		if fight.Outcome() == combat.Victory {
			mean.won += 1 / float64(fights)
		}
		mean.lost += float64(start.Player().HP-left) / float64(fights)
		mean.dealt += float64(start.Enemy().HP-fight.Enemy().HP) / float64(fights)
	}
	require.NoError(t, err)
	return mean
}

func startOf(t *testing.T, m balance.Matchup) *combat.Fight {
	engine, err := combat.New(*m.Rules)
	require.NoError(t, err)
	start, err := engine.Start(m.Player, m.Enemy, 0)
	require.NoError(t, err)
	return start
}

// bestFixedTactic returns the tactic with no conditions that loses least HP. In each
// stance it improves the priority by moving one ability at a time to the front or out
// of the list. It leaves out those that heal or absorb, which hide what a fight costs.
func bestFixedTactic(t *testing.T, m balance.Matchup) (best combat.Tactic) {
	const passes, fights = 2, 50
	var abilities []string
	for _, a := range m.Rules.Abilities {
		if slices.Contains(m.Player.Abilities, a.ID) && a.HealShare == 0 && a.Drain == 0 && a.ID != "rune_shield" {
			abilities = append(abilities, a.ID)
		}
	}
	start, least := startOf(t, m), float64(m.Player.HP+1)
	for _, stance := range m.Rules.Stances.All() {
		tactic := combat.Tactic{Stance: stance, Priority: m.Tactic.Priority}
		lost := meanCost(t, start, tactic, 0, fights).lost
		for _, id := range slices.Repeat(abilities, passes) {
			others := slices.DeleteFunc(slices.Clone(tactic.Priority), func(other string) bool { return other == id })
			for _, priority := range [][]string{others, slices.Concat([]string{id}, others)} {
				if slices.Equal(priority, tactic.Priority) {
					continue
				}
				if next := meanCost(t, start, combat.Tactic{Stance: stance, Priority: priority}, 0, fights).lost; next < lost {
					tactic.Priority, lost = priority, next
				}
			}
		}
		if lost < least {
			best, least = tactic, lost
		}
	}
	return best
}

func TestAnsweringABossSavesAThirdOfTheHP(t *testing.T) {
	const freshSeed, fights = 1000, 2000
	content := hollows.DefaultContent()
	b := bestiary(t, content)
	for _, mob := range content.Mobs {
		if mob.Zone != "" {
			continue
		}
		t.Run(mob.ID, func(t *testing.T) {
			m := intended(t, b, mob.ID)
			require.Equal(t, mob.Answer, m.Tactic.When)
			fixed := meanCost(t, startOf(t, m), bestFixedTactic(t, m), freshSeed, fights)
			answered := meanCost(t, startOf(t, m), m.Tactic, freshSeed, fights)
			share := 100 / float64(m.Player.HP)
			t.Logf("the answer loses %.0f%% of its HP, and the best fixed tactic %.0f%%", answered.lost*share, fixed.lost*share)
			assert.Less(t, answered.lost, fixed.lost*2/3)
			assert.Less(t, answered.lost/answered.dealt, fixed.lost/fixed.dealt*2/3, "HP lost for each point of damage dealt")
		})
	}
}

func TestTenElixirsDoNotBeatTheWorldBoss(t *testing.T) {
	content := hollows.DefaultContent()
	m := intended(t, bestiary(t, content), content.WorldBoss.Mob)
	m.Rules, m.Player.Items = new(content.CombatRules()), []combat.Stock{{Item: "elixir_of_life", Charges: 10}}
	m.Tactic.When = []combat.When{
		{Conditions: combat.Conditions{HPBelow: 0.5}, Use: "elixir_of_life"},
		{Conditions: combat.Conditions{HPBelow: 0.5}, Use: "heal"},
	}
	for _, m.Tactic.Stance = range m.Rules.Stances.All() {
		assert.Less(t, meanCost(t, startOf(t, m), m.Tactic, 0, 300).won, 0.02, m.Tactic.Stance)
	}
}
