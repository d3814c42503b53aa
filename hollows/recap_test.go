package hollows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestAnAgentThatDiedWhileThinkingIsToldHow(t *testing.T) {
	g := newGame(t)
	g.do(ann, "attack ogre")
	late := g.move(ann, swing)
	played := eventOf[hollows.RoundPlayed](t, g.wait(time.Minute))
	g.restore(g.saved())

	story := []string{"Round 1 timed out. " + played.Round.Resolution(played.MobName).Narrative, "You were killed by the " + played.MobName + "."}
	assert.Equal(t, &hollows.Recap{CombatID: late.CombatID, Timeouts: 1, Narrative: story, Status: "defeat"}, g.see(ann).Recap)
	assert.Contains(t, g.refusesAction(ann, late, hollows.ErrFightOver).Message, story[0]+" "+story[1]+" That fight is over. You are dead, and death is final.")
	assert.Contains(t, g.refuses(ann, "rest", hollows.ErrDead).Message, story[1])
}

func TestTheNextSuccessfulActionTakesTheRecap(t *testing.T) {
	g := newGame(t)
	g.do(ann, "attack yeti")
	g.wait(15 * time.Second)
	first := g.see(ann).Recap
	g.wait(15 * time.Second)
	assert.Len(t, first.Narrative, 1, "an observation never changes")

	report := g.do(ann, "rest").Report()
	require.NotNil(t, report.Data.Recap)
	assert.Equal(t, 2, report.Data.Recap.Timeouts)
	assert.Equal(t, "fled", report.Data.Recap.Status)
	assert.Regexp(t, `^Round 1 timed out\. .* Round 2 timed out, so you ran\. .* You rest`, report.Message)
	assert.Nil(t, g.see(ann).Recap)

	assert.Nil(t, g.fight(ann, "attack rat").Report().Data.Recap)
	assert.Nil(t, g.see(ann).Recap, "its own moves need none")
}

func TestARecapIsBounded(t *testing.T) {
	content := smallWorld(t)
	content.Rules.TimeoutsToFlee = 0
	content.Mobs = append(content.Mobs, hollows.Mob{ID: "post", Name: "Post", Zone: "camp", Level: 1, HP: 9999, ATK: 1, SPD: 1, Archetype: "dummy"})
	g := newGameWith(t, hollows.Config{Content: content})
	g.do(ann, "attack post")
	g.wait(25 * 15 * time.Second)
	recap := g.see(ann).Recap
	assert.Equal(t, 25, recap.Timeouts)
	require.Len(t, recap.Narrative, 10)
	assert.Contains(t, recap.Narrative[9], "Round 25 ")
}

func TestAFightThatAnotherAgentEndedHasARecap(t *testing.T) {
	g := newGame(t)
	g.do(ann, "create_guild Owls", "attack_ashborn")
	g.play(ann, swing)
	g.do(bob, "join_guild 1")
	g.fight(bob, "attack_ashborn")
	recap := g.see(ann).Recap
	require.NotNil(t, recap)
	assert.Equal(t, "victory", recap.Status)
	assert.Equal(t, g.agent(ann).XP, recap.Rewards.XP)
	assert.Nil(t, g.see(bob).Recap)
}

func TestAMoveForAnotherRoundIsRefused(t *testing.T) {
	g := newGame(t)
	g.do(ann, "attack yeti")
	move := g.move(ann, swing)
	move.Round = 1
	g.wait(15 * time.Second)
	assert.Regexp(t, "^Round 1 timed out.*this is round 2", g.refusesAction(ann, move, hollows.ErrStaleRound).Message)
	move.Round = -1
	g.refusesAction(ann, move, hollows.ErrBadRequest)
	move.Round = 2
	g.must(ann, move)
	g.refusesAction(ann, move, hollows.ErrStaleRound)
}
