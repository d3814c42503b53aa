package hollows_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/hollows"
)

// quests returns each quest in Ann's view as "id progress/amount".
func (g *game) quests() (lines []string) {
	for _, q := range g.see(ann).Quests {
		assert.Equal(g.tb, q.Progress == q.Objective.Amount, q.Completed)
		lines = append(lines, fmt.Sprintf("%s %d/%d", q.ID, q.Progress, q.Objective.Amount))
	}
	return lines
}

func TestAQuestChainIsDoneInOrder(t *testing.T) {
	g := newGame(t)
	g.do(ann, "gather herb")
	g.fight(ann, "attack rat")
	assert.Equal(t, []string{"rats 1/2"}, g.quests())
	g.fight(ann, "attack rat")
	g.fight(ann, "attack rat")
	assert.Equal(t, []string{"rats 2/2"}, g.quests())
	assert.Equal(t, &hollows.Rewards{XP: 20, Gold: 7, Loot: []hollows.Stack{}}, g.do(ann, "claim_quest rats").Report().Data.Rewards)
	assert.Equal(t, []int{50, 97, 1}, []int{g.agent(ann).XP, g.agent(ann).Gold, g.agent(ann).SkillPoints})

	assert.Equal(t, []string{"pelts 0/1"}, g.quests(), "earlier drops do not count")
	g.fight(ann, "attack rat")
	assert.Equal(t, 2, eventOf[hollows.LevelledUp](t, g.do(ann, "claim_quest pelts").Events).Level)
	g.wait(time.Minute)
	g.do(ann, "gather herb", "claim_quest herbs", "craft potion")
	assert.Equal(t, []string{"coats 0/1"}, g.quests())
	g.do(ann, "craft coat", "claim_quest coats")
	assert.Empty(t, g.quests())
}

func TestAQuestIsDoneInItsZoneAndClaimedAnywhere(t *testing.T) {
	g := newGame(t)
	g.fight(ann, "attack rat")
	g.do(ann, "move cave")
	assert.Equal(t, []string{"cull 0/2"}, g.quests())
	g.fight(ann, "attack bat")
	g.fight(ann, "attack bat")
	g.do(ann, "move camp")
	assert.Equal(t, []string{"rats 1/2", "cull 2/2"}, g.quests())
	g.do(ann, "claim_quest cull")
}

func TestAGateBossQuestIsMetByAnEarlierWin(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"zone":"cave","level":2,"progress":{"cull":2}}`)
	g.fight(ann, "move keep")
	assert.Equal(t, 5, g.do(ann, "claim_quest cull", "claim_quest siege").Report().Data.Rewards.Gold)
}
