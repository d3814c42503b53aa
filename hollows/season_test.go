package hollows_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

// ranking returns a season's standings as "rank name XP".
func (g *game) ranking(season int) (lines []string) {
	board, ok := g.Leaderboard(season)
	require.True(g.tb, ok)
	for _, s := range board.Standings {
		lines = append(lines, fmt.Sprint(s.Rank, " ", s.Name, " ", s.XP))
	}
	return lines
}

func TestTheLeaderboardRanksByXPThenEntry(t *testing.T) {
	g := newGame(t)
	assert.Equal(t, []string{"1 Ann 0", "2 Bob 0", "3 Cat 0"}, g.ranking(0))
	g.fight(dan, "attack rat")
	assert.Equal(t, []string{"1 Dan 10", "2 Ann 0", "3 Bob 0"}, g.ranking(0))
	g.fight(cat, "attack rat")
	g.fight(cat, "attack ogre")
	assert.Equal(t, []string{"1 Cat 10", "2 Dan 10", "3 Ann 0"}, g.ranking(1))
	board, _ := g.Leaderboard(0)
	assert.Equal(t, hollows.Standing{Rank: 1, ID: cat, Name: "Cat", Level: 1, XP: 10, IsDead: true}, board.Standings[0])
}

func TestASeasonKeepsItsLeaderboardAndWipesNothing(t *testing.T) {
	g := newGame(t)
	g.set(bob, `{"zone":"cave","level":2}`)
	g.fight(bob, "move keep")
	g.do(bob, "move cave")
	before := g.see(bob)

	ended := eventOf[hollows.SeasonEnded](t, g.wait(24*time.Hour))
	kept, _ := g.Leaderboard(1)
	assert.Equal(t, kept, ended.Leaderboard)
	before.World.Season = 2
	assert.Equal(t, before, g.see(bob))

	g.fight(dan, "attack rat")
	assert.Equal(t, []string{"1 Bob 50", "2 Ann 0", "3 Cat 0"}, g.ranking(1))
	assert.Equal(t, []string{"1 Bob 50", "2 Dan 10", "3 Ann 0"}, g.ranking(2))
	for _, season := range []int{-1, 3} {
		_, ok := g.Leaderboard(season)
		assert.False(t, ok)
	}
	assert.Len(t, g.wait(72*time.Hour), 3)
}
