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

func TestAMultiplierReplacesOthersOnlyForItsOwnTime(t *testing.T) {
	g := newGame(t)
	minute := func(n int) time.Time { return g.Now().Add(time.Duration(n) * time.Minute) }
	xp := func(factor float64, from, to int) hollows.Op {
		return hollows.Op{Op: hollows.OpMultiply, Of: hollows.RewardXP, Factor: factor, Start: minute(from), Seconds: 60 * (to - from)}
	}
	_, err := g.tryOps(xp(2, 0, 10), xp(4, 20, 30), xp(3, 2, 4), xp(1, 25, 40))
	require.NoError(t, err)
	g.restore(g.saved())
	want := []hollows.Multiplier{
		{Of: hollows.RewardXP, Factor: 2, Start: minute(0), End: minute(2)},
		{Of: hollows.RewardXP, Factor: 3, Start: minute(2), End: minute(4)},
		{Of: hollows.RewardXP, Factor: 2, Start: minute(4), End: minute(10)},
		{Of: hollows.RewardXP, Factor: 4, Start: minute(20), End: minute(25)},
	}
	g.Clone().SetClock(minute(60))
	assert.Equal(t, want, g.Multipliers())

	tooMany := hollows.Batch{ID: "many"}
	for i := range 97 {
		tooMany.Ops = append(tooMany.Ops, xp(2, 100+i, 101+i))
	}
	g.refusesBatch(tooMany, hollows.ErrFull, "ops[96]: At most 100 multipliers")

	g.wait(3 * time.Minute)
	assert.Equal(t, 30, g.fight(ann, "attack rat").Report().Data.Rewards.XP)
	g.operate(`{"op":"multiply","of":"xp","factor":1}`)
	assert.Empty(t, g.Multipliers())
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
