package hollows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/hollows"
)

func TestADeathIsRetoldFromItsStoredEventAlone(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"hp":14}`)
	g.do(ann, "attack yeti")
	g.play(ann, swing)
	g.cfg.Content.Mobs[2].ATK = 1
	g.restore(g.saved())
	g.wait(15 * time.Second)
	events := g.finish(ann).Events

	stored, err := hollows.UnmarshalEvent([]byte(jsonText(t, eventOf[hollows.FightEnded](t, events))))
	require.NoError(t, err)
	fight := stored.(hollows.FightEnded)
	assert.Equal(t, eventOf[hollows.Died](t, events).CombatID, fight.CombatID)
	assert.Equal(t, hollows.FightLost, fight.Outcome)
	assert.Equal(t, 14, fight.StartHP)
	rounds, err := fight.Log.Rounds()
	require.NoError(t, err)
	require.Len(t, rounds, 3)
	assert.Equal(t, hollows.TurnSummary{Stance: "balanced", Action: "basic_attack", Events: combat.Acted | combat.Hit, Damage: 6, HP: 990}, rounds[0].Enemy)
	assert.True(t, rounds[1].TimedOut)
	assert.Equal(t, []int{8, 2, 0}, []int{rounds[0].Player.HP, rounds[1].Player.HP, rounds[2].Player.HP})
}

func TestAnEndlessFightKeepsItsLatestRounds(t *testing.T) {
	content := smallWorld(t)
	content.Rules.Start.HP = 10_000
	g := newGameWith(t, hollows.Config{Content: content})
	g.do(ann, "attack yeti")
	for range 500 {
		g.play(ann, combat.Action{Type: combat.Guard})
	}
	log := eventOf[hollows.FightEnded](t, g.play(ann, runAway).Events).Log
	assert.InDelta(t, 16<<10-50, len(log), 50)
	rounds, err := log.Rounds()
	require.NoError(t, err)
	assert.Equal(t, 501, rounds[len(rounds)-1].Number)
}

func FuzzFightLog(f *testing.F) {
	f.Add("1 0 balanced basic_attack 5 10 96 balanced a%0Ab 5 4 10;")
	f.Add("1 0 balanced;")
	f.Fuzz(func(t *testing.T, log string) {
		lines, _ := hollows.FightLog(log).Retell("Ann", "the Rat")
		for _, line := range lines {
			assert.NotContains(t, line, "\n")
		}
	})
}
