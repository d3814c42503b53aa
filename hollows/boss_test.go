package hollows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/hollows"
)

// raidGame has Ann and Bob, of different guilds, fighting the dragon. A swing
// takes 10 of its 100 HP, and it strikes back for 5 at the same moment.
func raidGame(t *testing.T, annState string) *game {
	g := newGame(t)
	g.set(ann, annState)
	g.do(ann, "create_guild Owls", "attack_ashborn")
	g.do(bob, "create_guild Crows", "attack_ashborn")
	return g
}

func TestRaidersDrawDownOnePool(t *testing.T) {
	g := raidGame(t, "{}")
	g.play(ann, swing, swing)
	assert.Equal(t, hollows.EncounterWorldBoss, g.see(bob).Combat.EncounterType)
	assert.Equal(t, 80, g.see(bob).Combat.Enemy.HP)
	g.play(bob, swing, runAway)
	assert.Equal(t, &hollows.BossView{Name: "The Dragon", HP: 70, MaxHP: 100, IsAlive: true}, g.see(cat).World.WorldBoss)
	assert.Equal(t, "You engage The Dragon in combat!", g.do(bob, "attack_ashborn").Report().Message)
	assert.Equal(t, 70, g.see(bob).Combat.Enemy.HP)
}

func TestTheKillEndsEveryFightAndSplitsTheRewardByDamage(t *testing.T) {
	g := raidGame(t, `{"items":["sword"],"equipped":["sword"]}`)
	g.do(cat, "join_guild 1", "attack_ashborn")
	g.do(dan, "join_guild 2")
	g.play(ann, swing, swing, swing, swing, swing)
	late := g.move(ann, swing)
	result := g.finish(bob) // its last swing finds only 5 HP

	assert.Equal(t, bob, eventOf[hollows.BossSlain](t, result.Events).By.ID)
	assert.Len(t, eventsOf[hollows.Killed](result.Events), 3)
	assert.Equal(t, &hollows.Rewards{XP: 20, Gold: 250, Loot: []hollows.Stack{}}, result.Report().Data.Rewards)
	for id, gold := range map[hollows.AgentID]int{ann: 750, bob: 250, cat: 0, dan: 0} {
		assert.Equal(t, gold, g.agent(id).Gold)
		assert.False(t, g.see(id).Combat.Active)
	}
	assert.Equal(t, bag{"sword": 1, "scale": 1}, g.bag(ann))
	g.refusesAction(ann, late, hollows.ErrFightOver)
	assert.Empty(t, g.wait(time.Minute), "no round is left to time out")
}

func TestARaidDraftsNoOne(t *testing.T) {
	g := newGame(t)
	g.do(ann, "create_guild Owls")
	g.do(bob, "join_guild 1")
	before := g.agent(bob)
	g.fight(ann, "attack_ashborn")
	assert.Equal(t, before, g.agent(bob))
}

func TestAShareReachesARaiderInAnotherFightAndItsLevelWaits(t *testing.T) {
	g := raidGame(t, `{"xp":99}`)
	g.play(ann, swing, runAway)
	g.do(ann, "attack yeti")
	g.finish(bob)
	assert.Equal(t, []int{100, 107, 1}, []int{g.agent(ann).Gold, g.agent(ann).XP, g.agent(ann).Level})
	assert.Equal(t, 2, eventOf[hollows.LevelledUp](t, g.play(ann, runAway).Events).Level)
}

func TestASlayerWhoFallsWithTheBossLosesItsShare(t *testing.T) {
	g := raidGame(t, `{"hp":40}`)
	g.play(bob, swing, swing)
	result := g.finish(ann)
	assert.Equal(t, ann, eventOf[hollows.Died](t, result.Events).Agent.ID)
	assert.Equal(t, ann, eventOf[hollows.BossSlain](t, result.Events).By.ID)
	assert.Nil(t, result.Report().Data.Rewards)
	assert.Equal(t, []int{0, 200}, []int{g.agent(ann).Gold, g.agent(bob).Gold})
	assert.Equal(t, bag{"scale": 1}, g.bag(bob))
}

func TestTheBossReturnsOwingNothing(t *testing.T) {
	g := raidGame(t, "{}")
	g.play(bob, swing)
	g.finish(ann)
	assert.False(t, g.see(cat).World.WorldBoss.IsAlive)
	assert.NotContains(t, g.see(ann).AvailableActions, hollows.ActionAttackBoss)
	assert.Equal(t, time.Hour, g.refuses(ann, "attack_ashborn", hollows.ErrNotReady).RetryAfter)

	assert.Len(t, eventsOf[hollows.BossReturned](g.wait(time.Hour)), 1)
	assert.Equal(t, 100, g.see(cat).World.WorldBoss.HP)
	g.fight(bob, "attack_ashborn")
	assert.Equal(t, []int{900, 1100}, []int{g.agent(ann).Gold, g.agent(bob).Gold})
}

func TestAWorldNeedsNoBoss(t *testing.T) {
	content := smallWorld(t)
	content.WorldBoss = nil
	g := newGameWith(t, hollows.Config{Content: content})
	g.do(ann, "create_guild Owls")
	g.refuses(ann, "attack_ashborn", hollows.ErrNotHere)
	assert.Nil(t, g.see(ann).World.WorldBoss)
}
