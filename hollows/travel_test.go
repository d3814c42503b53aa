package hollows_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestMoving(t *testing.T) {
	g := newGame(t)
	moved := eventOf[hollows.Moved](t, g.do(ann, "move cave").Events)
	assert.Equal(t, []string{"camp", "cave"}, []string{moved.From, moved.To})
	zone := g.see(ann).Zone
	assert.Equal(t, []string{"camp", "keep"}, zone.ConnectedZones)
	assert.Equal(t, []hollows.ShopEntry{{ItemCode: "salt", Name: "Salt", Price: 10}}, zone.Shop)
	require.Len(t, zone.Gates, 1)
	assert.Equal(t, 2, zone.Gates[0].Level)
	assert.Equal(t, "warden", zone.Gates[0].Boss.ID)
}

func TestAGateBossIsBeatenOnceAndPaysInFull(t *testing.T) {
	g := newGame(t)
	g.set(ann, `{"zone":"cave","level":3}`)
	g.do(ann, "move keep")
	assert.Equal(t, hollows.EncounterGateBoss, g.see(ann).Combat.EncounterType)
	g.play(ann, swing, runAway)
	assert.Equal(t, "cave", g.agent(ann).Zone)

	result := g.fight(ann, "move keep")
	assert.Equal(t, &hollows.Rewards{XP: 50, Gold: 20, Loot: []hollows.Stack{{ItemCode: "ring", Quantity: 1}}}, result.Report().Data.Rewards)
	assert.Equal(t, "keep", eventOf[hollows.Moved](t, result.Events).To)
	assert.Equal(t, []hollows.GateView{{Zone: "peak", Level: 4}}, g.see(ann).Zone.Gates)

	g.do(ann, "move cave")
	assert.Empty(t, g.see(ann).Zone.Gates)
	g.do(ann, "move keep")
	assert.Equal(t, "keep", g.agent(ann).Zone)

	g.set(bob, `{"zone":"cave","level":2}`)
	g.do(bob, "move keep")
	assert.True(t, g.see(bob).Combat.Active, "each agent opens the gate for itself")
}
