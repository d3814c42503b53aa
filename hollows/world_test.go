package hollows_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestEntering(t *testing.T) {
	start := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	g := newGameWith(t, hollows.Config{Content: smallWorld(t), Start: start})
	entered, err := g.Enter("Eve 2")
	require.NoError(t, err)
	assert.Equal(t, hollows.AgentRef{ID: 5, Name: "Eve 2"}, entered.Agent)
	assert.Equal(t, "camp", entered.Zone)
	assert.Equal(t, start, entered.When())

	found, ok := g.Find("EVE 2")
	assert.True(t, ok)
	assert.Equal(t, entered.Agent, found)
	_, ok = g.Find("Eve")
	assert.False(t, ok)
}

func TestNamesAreShortPlainAndUnique(t *testing.T) {
	g := newGame(t)
	before := g.saved()
	for _, name := range []string{"", "A", strings.Repeat("a", 21), " Eve", "Eve ", "   ", "<i>", "Ève", "Eve\n2", "\xff\xfe"} {
		_, err := g.Enter(name)
		assert.ErrorIs(t, err, hollows.ErrBadName, "%q", name)
	}
	_, err := g.Enter("aNN")
	assert.ErrorIs(t, err, hollows.ErrNameTaken)
	assert.Equal(t, before, g.saved())
	assert.NoError(t, hollows.CheckName(strings.Repeat("a", 20)))
}

func TestAWorldKeepsItsOwnCopyOfTheContent(t *testing.T) {
	g := newGame(t)
	g.cfg.Content.Mobs[0].Gold = 0
	g.Content().Mobs[0].Gold = 0
	g.fight(ann, "attack rat")
	assert.Equal(t, 30, g.agent(ann).Gold)
}

func TestAWorldNeedsValidContent(t *testing.T) {
	_, err := hollows.New(hollows.Config{Content: &hollows.Content{}})
	assert.ErrorIs(t, err, hollows.ErrBadContent)
}

func TestTheSeedDecidesWhichMobAnAttackWithNoTargetMeets(t *testing.T) {
	met := func(seed uint64) (mobs []string) {
		content := smallWorld(t)
		for i := range content.Mobs {
			if content.Mobs[i].ID == "yeti" {
				content.Mobs[i].Level = 1
			}
		}
		g := newGameWith(t, hollows.Config{Content: content, Seed: seed})
		for i := range 30 {
			entered, err := g.Enter(fmt.Sprint("Agent ", i))
			require.NoError(t, err)
			mobs = append(mobs, eventOf[hollows.FightStarted](t, g.do(entered.Agent.ID, "attack").Events).Mob)
		}
		return mobs
	}
	first := met(1)
	assert.Equal(t, first, met(1))
	assert.NotEqual(t, first, met(2))
	assert.Equal(t, []string{"rat", "yeti"}, slices.Compact(slices.Sorted(slices.Values(first))), "the ogre is of a higher level")
}

func TestDeathIsFinalAndFreesWhatTheAgentHeld(t *testing.T) {
	g := newGame(t)
	g.do(ann, "create_guild Owls", `trade {"targetAgentId":2,"requestGold":1}`)
	g.do(cat, `trade {"targetAgentId":1,"requestGold":1}`)

	result := g.fight(ann, "attack ogre")
	assert.Equal(t, "defeat", result.Report().Data.Status)
	assert.Equal(t, "ogre", eventOf[hollows.Died](t, result.Events).Mob)
	assert.Len(t, eventsOf[hollows.TradeClosed](result.Events), 2)
	assert.Empty(t, g.see(bob).Trades)
	assert.Empty(t, g.see(cat).Trades)
	assert.Empty(t, g.Guilds())
	assert.Equal(t, []string{"Dan", "Cat"}, g.neighbours(bob))

	g.wait(72 * time.Hour)
	g.restore(g.saved())
	assert.True(t, g.agent(ann).IsDead)
	assert.Zero(t, g.agent(ann).HP)
	_, err := g.Enter("Ann")
	assert.ErrorIs(t, err, hollows.ErrNameTaken)
}
