package hollows_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestAGuildLastsAsLongAsItHasMembers(t *testing.T) {
	g := newGame(t)
	g.refuses(ann, "leave_guild", hollows.ErrNotAllowed)
	g.refuses(ann, "join_guild 1", hollows.ErrNotHere)
	assert.Equal(t, hollows.GuildID(1), g.do(ann, "create_guild Owls").Report().Data.GuildID)
	g.refuses(ann, "create_guild Crows", hollows.ErrNotAllowed)
	g.refuses(ann, "join_guild 1", hollows.ErrNotAllowed)
	g.refuses(bob, "create_guild OWLS", hollows.ErrNameTaken)

	g.do(bob, "move cave", "join_guild 1")
	assert.Equal(t, &hollows.Guild{ID: 1, Name: "Owls", Members: 2}, g.agent(ann).Guild)
	g.refuses(cat, "join_guild 1", hollows.ErrFull)
	assert.Empty(t, g.see(cat).JoinableGuilds)

	g.do(ann, "leave_guild")
	assert.Nil(t, g.agent(ann).Guild)
	assert.Equal(t, []hollows.Guild{{ID: 1, Name: "Owls", Members: 1}}, g.see(cat).JoinableGuilds)
	g.do(bob, "leave_guild")
	g.do(cat, "create_guild Owls")
	assert.Equal(t, []hollows.Guild{{ID: 2, Name: "Owls", Members: 1}}, g.Guilds(), "the name is free again, and the id is not")
}

func TestOnlyTheNewestFewGuildsAreSuggested(t *testing.T) {
	g := newGame(t)
	for i := range 8 {
		entered, err := g.Enter(fmt.Sprint("Founder ", i))
		require.NoError(t, err)
		g.do(entered.Agent.ID, fmt.Sprint("create_guild Guild ", i))
	}
	assert.Equal(t, g.Guilds()[3:], g.see(ann).JoinableGuilds)
}
