package hollows_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestAnAgentSeesOnlyRunningMultipliers(t *testing.T) {
	g := newGame(t)
	start := g.Now().Add(time.Minute)
	_, err := g.Operate(hollows.Batch{ID: "a", Ops: []hollows.Op{{Op: hollows.OpMultiply, Of: hollows.RewardXP, Factor: 1.5, Seconds: 60, Start: start}}})
	require.NoError(t, err)
	assert.Empty(t, g.see(ann).Multipliers)
	g.wait(time.Minute)
	assert.Equal(t, []hollows.MultiplierView{{Of: hollows.RewardXP, Factor: 1.5, EndsAt: start.UnixMilli() + 60_000}}, g.see(ann).Multipliers)
	g.wait(time.Minute)
	assert.Empty(t, g.see(ann).Multipliers)
}

func TestAWorldBossKeepsItsNumbersUntilItDies(t *testing.T) {
	g := newGame(t)
	g.do(ann, "create_guild Owls", "attack_ashborn")
	g.play(ann, swing)
	g.amendLive(`{"mobs":[{"id":"dragon","hp":20,"gold":1}]}`)
	g.restore(g.saved())
	g.do(bob, "create_guild Crows", "attack_ashborn")
	g.play(bob, swing)
	for _, id := range []hollows.AgentID{ann, bob} {
		enemy := g.see(id).Combat.Enemy
		assert.Equal(t, [2]int{80, 100}, [2]int{enemy.HP, enemy.MaxHP})
	}
	gold := 0
	for _, killed := range eventsOf[hollows.Killed](g.finish(ann).Events) {
		gold += killed.Gold
	}
	assert.Equal(t, 1000, gold)
	g.wait(time.Hour)
	assert.Equal(t, &hollows.BossView{Name: "The Dragon", HP: 20, MaxHP: 20, IsAlive: true}, g.see(ann).World.WorldBoss)
}

func TestAWorldBossThatNoOneFightsTakesNewNumbersAtOnce(t *testing.T) {
	g := newGame(t)
	g.do(ann, "create_guild Owls", "attack_ashborn")
	g.play(ann, swing)
	g.amendLive(`{"mobs":[{"id":"dragon","hp":20}]}`)
	g.operate(`{"op":"end_fight","agent":1}`)
	g.amendLive(`{"mobs":[{"id":"dragon","hp":200}]}`)
	assert.Equal(t, &hollows.BossView{Name: "The Dragon", HP: 180, MaxHP: 200, IsAlive: true}, g.see(ann).World.WorldBoss)
}

func TestBatchIDsArePrunedByAgeAndNotBySettingTheClock(t *testing.T) {
	g := newGame(t)
	repeated := func(id string) bool {
		result, err := g.Operate(hollows.Batch{ID: id, Ops: []hollows.Op{{Op: hollows.OpGrant, Agent: ann, Gold: 1}}})
		require.NoError(t, err)
		return result.Repeated
	}
	repeated("old")
	g.SetClock(g.Now().AddDate(5, 0, 0))
	g.restore(g.saved())
	g.wait(hollows.BatchRetention)
	repeated("middle")
	assert.True(t, repeated("old"))
	g.SetClock(g.Now().AddDate(-3, 0, 0))

	g.wait(31 * 24 * time.Hour)
	repeated("new")
	records, err := g.Changes()
	require.NoError(t, err)
	assert.Contains(t, records, hollows.Record{Key: "batch/old"})
	assert.True(t, repeated("middle"))
	assert.False(t, repeated("old"))
}

func TestRestoreNamesARecording(t *testing.T) {
	var file bytes.Buffer
	recorder, err := newGame(t).Record(&file)
	require.NoError(t, err)
	require.NoError(t, recorder.Close())
	_, err = hollows.Restore(hollows.Config{}, strings.NewReader(file.String()))
	require.ErrorIs(t, err, hollows.ErrBadSave)
	assert.ErrorContains(t, err, "it is a recording")
}
