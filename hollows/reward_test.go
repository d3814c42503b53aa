package hollows_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestLevellingUpRefillsHPAndGivesPoints(t *testing.T) {
	for xp, level := range map[int]int{90: 2, 189: 2, 190: 3, 9000: 5} {
		g := newGame(t)
		g.set(ann, fmt.Sprintf(`{"xp":%d,"hp":20}`, xp))
		result := g.fight(ann, "attack rat")
		assert.Equal(t, level, eventOf[hollows.LevelledUp](t, result.Events).Level)
		a, gained := g.agent(ann), level-1
		assert.Equal(t,
			[]int{level, 100 + 10*gained, 100 + 10*gained, 10 + 2*gained, gained, gained},
			[]int{a.Level, a.HP, a.MaxHP, a.ATK, a.DEF, a.SkillPoints})
	}
}

func TestEasyMobsPayLess(t *testing.T) {
	for level, gold := range map[int]int{1: 30, 2: 30, 3: 18, 4: 6, 5: 3} {
		g := newGame(t)
		g.set(ann, fmt.Sprintf(`{"level":%d}`, level))
		g.fight(ann, "attack rat")
		assert.Equal(t, []int{gold, gold / 3}, []int{g.agent(ann).Gold, g.agent(ann).XP}, "level %d", level)
	}
}

func TestRewardsStopAtWhatAnAgentCanHold(t *testing.T) {
	g := newGame(t)
	g.set(ann, fmt.Sprintf(`{"gold":%d,"xp":%[1]d}`, hollows.MaxGold-1))
	g.stock(ann, bag{"pelt": hollows.MaxStack})
	assert.Equal(t, &hollows.Rewards{XP: 1, Gold: 1, Loot: []hollows.Stack{}}, g.fight(ann, "attack rat").Report().Data.Rewards)
	assert.Equal(t, hollows.MaxGold, g.agent(ann).Gold)
}

func TestASkillCostsAPointAndOpensTheNext(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"skillPoints":2}`)
	assert.Equal(t, []string{"might"}, g.see(ann).LearnableSkills)
	g.do(ann, "learn_skill might")
	assert.Equal(t, []string{"mending"}, g.see(ann).LearnableSkills)
	g.do(ann, "learn_skill mending", "attack rat")
	assert.Zero(t, g.agent(ann).SkillPoints)
	assert.Equal(t, []string{"might", "mending"}, g.agent(ann).Skills)
	assert.Equal(t, "heal", g.see(ann).Combat.Player.Abilities[1].ID)
}
