package agentcmd_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

var near = cell(2, 0, 10)

func TestMiningTimeIsHardnessOverTheBestToolsSpeed(t *testing.T) {
	for name, tc := range map[string]struct {
		tools  []agentcmd.ItemID
		frames time.Duration
		wear   []int
	}{
		"by hand":        {nil, 90, nil},
		"wooden pickaxe": {[]agentcmd.ItemID{woodenPickaxe}, 45, []int{59}},
		"the better":     {[]agentcmd.ItemID{woodenPickaxe, stonePickaxe}, 23, []int{60, 131}},
		"the wrong kind": {[]agentcmd.ItemID{ironAxe}, 90, []int{251}},
	} {
		y := newTestWorld(t)
		y.blocks[near] = stone
		for _, tool := range tc.tools {
			y.give(tool, 1)
		}
		outcome, took := y.do(agentcmd.Mine{At: near})
		assert.Equal(t, tc.frames*agentcmd.Frame, took, name)
		assert.Equal(t, agentcmd.Outcome{Agent: 1, Command: 1, Type: "MINE", Status: agentcmd.Completed, Dropped: stoneItem, At: took}, outcome)
		assert.Equal(t, agentcmd.Air, y.blocks[near])
		for i, left := range tc.wear {
			assert.Equal(t, left, y.agent().Inventory[27+i].Durability, name)
		}
	}
}

func TestToolsWearOutOneAtATime(t *testing.T) {
	y := newTestWorld(t)
	y.give(goldenPickaxe, 2)
	var wornOut []int
	for mined := 1; mined <= 67; mined++ {
		y.blocks[near] = stone
		outcome, took := y.do(agentcmd.Mine{At: near})
		if outcome.WornOut == goldenPickaxe {
			wornOut = append(wornOut, mined)
		}
		assert.Equal(t, mined == 67, took > time.Second)
	}
	assert.Equal(t, []int{33, 66}, wornOut)
	assert.Zero(t, y.agent().Inventory.Count(goldenPickaxe))
}

func TestMiningFollowsChangesOfBlockAndTool(t *testing.T) {
	y := newTestWorld(t)
	y.blocks[near] = stone
	y.queue(agentcmd.Mine{At: near})
	y.Advance(time.Second)
	y.blocks[near] = coalOre
	y.Advance(time.Second)
	y.give(stonePickaxe, 1)
	outcome := y.runUntilIdle(100 * time.Millisecond)[0]
	assert.Equal(t, 2500*time.Millisecond, outcome.At, "1 s lost, 1 s by hand, and 2 s of work at speed 4")
}

func TestMineEdges(t *testing.T) {
	y := newTestWorld(t, func(cfg *agentcmd.Config) {
		cfg.Catalog.Blocks = append(cfg.Catalog.Blocks,
			agentcmd.Block{ID: 1000, Name: "Bedrock", Unbreakable: true}, agentcmd.Block{ID: 1001, Name: "Foam"})
	})
	mine := func(at agentcmd.Cell, block agentcmd.BlockID) string {
		y.blocks[at] = block
		return y.failure(agentcmd.Mine{At: at})
	}
	assert.Empty(t, mine(near, agentcmd.Air))
	assert.Empty(t, mine(near, 1001))
	assert.Equal(t, 2*agentcmd.Frame, y.Now(), "air and a hardness of 0 take one step each")
	assert.Empty(t, mine(near, obsidian), "50 s of mining is not being stuck")
	assert.Empty(t, mine(cell(0, 0, 5), dirt))
	assert.Equal(t, "Block out of range: (5, 0, 10) is 5.02 away, and the reach is 5", mine(cell(5, 0, 10), dirt))
	assert.Equal(t, "Block cannot be broken: Bedrock at (2, 0, 10)", mine(near, 1000))
	assert.Equal(t, "Block cannot be broken: Unknown at (2, 0, 10)", mine(near, strange))

	y.give(woodenPickaxe, 1)
	held := y.agent().Inventory
	y.refusal = errors.New("protected land")
	assert.Equal(t, "Block cannot be broken: protected land", mine(near, stone))
	assert.Equal(t, held, y.agent().Inventory)
}

func TestPlace(t *testing.T) {
	y := newTestWorld(t)
	y.give(stoneItem, 1)
	y.give(stick, 1)
	y.blocks[cell(0, 2, 10)] = water
	y.spawn(vec(-2, 0, 10.5)) // in four columns and three layers
	const failed = "Block placement failed (occupied or invalid): "
	held := y.agent().Inventory
	for want, place := range map[string]agentcmd.Place{
		"Block position out of range: (9, 0, 10) is 9.01 away, and the reach is 5": {At: cell(9, 0, 10), Item: stoneItem},
		"Item not in inventory: Dirt":          {At: near, Item: dirtItem},
		"Item is not a placeable block: Stick": {At: near, Item: stick},
		failed + "Water is at (0, 2, 10)":      {At: cell(0, 2, 10), Item: stoneItem},
		failed + "agent 1 is in (0, 0, 11)":    {At: cell(0, 0, 11), Item: stoneItem},
		failed + "agent 2 is in (-3, -1, 12)":  {At: cell(-3, -1, 12), Item: stoneItem},
	} {
		assert.Equal(t, want, y.failure(place))
	}
	y.refusal = errors.New("protected land")
	assert.Equal(t, failed+"protected land", y.failure(agentcmd.Place{At: near, Item: stoneItem}))
	assert.Equal(t, held, y.agent().Inventory)

	y.refusal = nil
	assert.Empty(t, y.failure(agentcmd.Place{At: cell(0, 0, 12), Item: stoneItem}))
	assert.Equal(t, stone, y.blocks[cell(0, 0, 12)])
	assert.Zero(t, y.agent().Inventory.Count(stoneItem))
}

func TestCraftIsAllOrNothing(t *testing.T) {
	y := newTestWorld(t)
	y.give(planks, 1)
	assert.Equal(t, "Missing ingredients: 1 Oak_Planks (has 1 of 2), 1 Stick (has 0 of 1)", y.failure(agentcmd.Craft{Recipe: 2}))
	require.NoError(t, y.Take(y.id, planks, 1))

	y.give(oakLog, 2)
	y.give(dirtItem, 35*64)
	held := y.agent().Inventory
	assert.Equal(t, "Inventory full (cannot add result): no room for 4 Oak_Planks", y.failure(agentcmd.Craft{Recipe: 0}))
	assert.Equal(t, held, y.agent().Inventory)

	require.NoError(t, y.Take(y.id, oakLog, 1))
	assert.Empty(t, y.failure(agentcmd.Craft{Recipe: 0}), "the last log frees its slot")
	assert.Equal(t, agentcmd.Stack{Item: planks, Quantity: 4}, y.agent().Inventory[27])
}

func TestInventoryFillsStacksThenTheHotbar(t *testing.T) {
	y := newTestWorld(t)
	y.give(stoneItem, 60)
	y.give(woodenPickaxe, 8)
	y.give(stoneItem, 10)
	held := y.agent().Inventory
	assert.Equal(t, agentcmd.Stack{Item: stoneItem, Quantity: 64}, held[27])
	assert.Equal(t, agentcmd.Stack{Item: woodenPickaxe, Quantity: 1, Durability: 60}, held[35])
	assert.Equal(t, agentcmd.Stack{Item: stoneItem, Quantity: 6}, held[0])

	assert.ErrorIs(t, y.Give(y.id, dirtItem, 26*64+1), agentcmd.ErrInventoryFull)
	assert.ErrorIs(t, y.Take(y.id, stoneItem, 71), agentcmd.ErrMissingItems)
	assert.ErrorIs(t, y.Give(y.id, 0, 1), agentcmd.ErrBadInput)
	assert.ErrorIs(t, y.Take(y.id, stoneItem, -1), agentcmd.ErrBadInput)
	assert.Equal(t, held, y.agent().Inventory)

	require.NoError(t, y.Take(y.id, stoneItem, 7))
	assert.Equal(t, agentcmd.Stack{}, y.agent().Inventory[0])
	assert.Equal(t, 63, y.agent().Inventory[27].Quantity)
}

func TestCollectorIsTheNearestAgentWithRoom(t *testing.T) {
	y := newTestWorld(t)
	second, third := y.spawn(vec(-1.5, 0.5, 10)), y.spawn(vec(2.5, 0.5, 10))
	var order []agentcmd.AgentID
	for range 4 {
		if id, ok := y.Collector(stick, vec(0.5, 0.5, 11), 2); ok {
			order = append(order, id)
			require.NoError(t, y.Give(id, dirtItem, 36*64))
		}
	}
	assert.Equal(t, []agentcmd.AgentID{y.id, second, third}, order)
}
