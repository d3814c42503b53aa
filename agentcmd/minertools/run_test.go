package minertools_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minertools"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

type items = map[string]int

func TestRunStopsAtTheFirstFailure(t *testing.T) {
	p := newPlayer(t, voxel.Config{Terrain: voxel.Flat})
	p.give(1, "Oak_Log", 2)
	r := p.run(`CRAFT "recipe_id":"Oak_Planks","count":3`, `WAIT "duration":1`, `WAIT "duration":1`)
	require.Len(t, r.Outcomes, 1)
	assert.Equal(t, "Missing ingredients: 1 Oak_Log (has 2 of 3)", r.Outcomes[0].Reason)
	assert.Equal(t, 2, r.Skipped)
	assert.Equal(t, items{"Oak_Log": 2}, r.Inventory)

	r = p.run(`craft "recipe_id":0,"count":"2"`, `mine "x":0,"y":0,"z":63`)
	assert.Equal(t, agentcmd.Completed, r.Status, "an earlier run's failure does not count")
	assert.Equal(t, items{"Oak_Planks": 8, "Dirt": 1}, r.Gained, "it waits for the last drop")
	assert.Equal(t, items{"Oak_Log": 2}, r.Lost)

	r = p.run(`WAIT "duration":1`, `WAIT "duration":3600`, `WAIT "duration":1`)
	assert.Equal(t, agentcmd.InProgress, r.Status)
	assert.Equal(t, 2, r.Pending)
	assert.Contains(t, r.Note, `"since": 7`)
}

func TestRunReadsWhatModelsSend(t *testing.T) {
	p := newPlayer(t, voxel.Config{Terrain: voxel.Flat})
	assert.Contains(t, p.call("run", `{"agent_id":1,"commands":[{"type":"gather","block_id":"grass","count":null}]}`), `"gained":{"Dirt":1}`)

	p.call("queue_command", `{"agent_id":"1","command_type":"gather","params":"{\"block_id\":16}","chain":null}`)
	assert.Contains(t, p.call("run", `{"agent_id":"1","commands":[{"command_type":"drop","params":"{\"item_id\":2,\"count\":2}"}]}`), `"left_on_ground":{"Dirt":2}`)

	_, err := p.try("run", runInput(`WAIT "duration":1`, `GATHER "block_id":"oak lgo","count":"x"`, `DANCE`))
	assert.Regexp(t, `commands\[1\].*nearest: Oak_Log.*count is "x".*commands\[2\].*MOVE`, err)
	_, err = p.try("run", `{"agent_id":1,"commands":[{"command_type":"WAIT","duration":1,"params":{"duration":2}}]}`)
	require.ErrorContains(t, err, "not both")
	_, err = p.try("get_nearby_blocks", `{"agent_id":1,"radius":1,"names":["iron or"]}`)
	require.ErrorContains(t, err, "nearest: Iron_Ore")
	assert.False(t, p.world.Busy(1))

	for range 99 {
		p.call("queue_command", `{"agent_id":1,"command_type":"WAIT","params":{"duration":0}}`)
	}
	_, err = p.try("run", runInput(`WAIT "duration":1`, `WAIT "duration":1`))
	require.ErrorIs(t, err, agentcmd.ErrQueueFull)
	assert.Equal(t, 99, p.world.Agents()[0].Waiting)
}

func TestARepeatedRunActsOnce(t *testing.T) {
	p := newPlayer(t, voxel.Config{Terrain: voxel.Flat})
	const input = `{"agent_id":1,"request_id":"a","commands":[{"command_type":"GATHER","params":{"block_id":"Grass"}}]}`
	first := p.call("run", input)
	assert.Equal(t, first, p.call("run", input))
}

func TestAFullInventoryIsReported(t *testing.T) {
	p := newPlayer(t, voxel.Config{Terrain: voxel.Flat})
	p.give(1, "Golden_Pickaxe", 1)
	p.give(1, "Sand", 34*64)
	p.set(1, 0, 64, "Coal_Ore")
	p.set(2, 0, 64, "Diamond_Ore")
	p.set(3, 0, 64, "Diamond_Ore")
	r := p.run(`MINE "x":1,"y":0,"z":64`, `MINE "x":2,"y":0,"z":64`, `GATHER "block_id":"Diamond_Ore"`)
	assert.Empty(t, r.Outcomes[0].LeftOnGround)
	assert.Equal(t, items{"Diamond_Ore": 1}, r.Outcomes[1].LeftOnGround, "the coal in flight takes the last slot")
	assert.Contains(t, r.Outcomes[2].Reason, "no room for Diamond_Ore")
	assert.Equal(t, "Diamond_Ore", p.block(3, 0, 64))

	r = p.run(`DROP "item_id":"Sand","count":128`, `WAIT "duration":5`)
	assert.Equal(t, items{"Sand": 128}, r.Lost, "what it put down does not fly back")
	assert.Equal(t, items{"Diamond_Ore": 1}, r.Gained)
}

func TestToolTiers(t *testing.T) {
	p := newPlayer(t, tiered(voxel.Flat, 0))
	p.set(1, 0, 64, "Iron_Ore")
	p.set(30, 0, 50, "Iron_Ore")
	p.give(1, "Golden_Pickaxe", 1)
	assert.Equal(t, "Tool too weak: Iron_Ore needs a pickaxe of tier 2, such as Stone_Pickaxe", p.run(`GATHER "block_id":8`).Outcomes[0].Reason)
	r := p.run(`MINE "x":1,"y":0,"z":64`)
	assert.Equal(t, items{"Iron_Ore": 1}, r.Outcomes[0].Destroyed)
	assert.Empty(t, r.Gained)

	p.give(1, "Stone_Pickaxe", 1)
	r = p.run(`MINE "x":30,"y":0,"z":50,"fetch":true`, `DROP "item_id":"Iron_Ore","count":1`)
	assert.Equal(t, agentcmd.Completed, r.Status, "%+v", r)
	assert.Contains(t, p.call("get_agent_inventory", `{"agent_id":1}`), `"Stone_Pickaxe","quantity":1,"durability":131`)
	assert.Equal(t, "No such block nearby: no Iron_Ore within 32 blocks, after 0 of 1", p.run(`GATHER "block_id":8`).Outcomes[0].Reason)

	catalog := agentcmd.DefaultCatalog()
	catalog.Blocks[4].Tier = 1
	_, err := voxel.New(voxel.Config{Agents: agentcmd.Config{Catalog: &catalog}})
	assert.ErrorContains(t, err, `"Stone": tier is 1`)
}

func TestGiveAndDropKeepAToolsWear(t *testing.T) {
	p := newPlayer(t, voxel.Config{Terrain: voxel.Flat})
	p.call("spawn_agent", `{"name":"Bo","x":20,"y":0,"z":64}`)
	p.give(1, "Wooden_Shovel", 1)
	p.give(2, "Sand", 35*64)
	const give, worn = `GIVE "to_agent":2,"item_id":"wooden shovel","count":1`, `"durability":59`
	r := p.run(`GATHER "block_id":"Grass"`, `DROP "item_id":"Wooden_Shovel","count":1`,
		`MOVE "x":0.5,"y":0.5,"z":72`, `MOVE "x":0.5,"y":0.5,"z":64`, `WAIT "duration":1`, give)
	assert.Contains(t, r.Outcomes[5].Reason, "Receiver not in reach")
	assert.Contains(t, p.call("get_agent_inventory", `{"agent_id":1}`), worn)

	r = p.run(`GOTO "x":18,"y":0,"z":64`, give, `GIVE "to_agent":2,"item_id":"Dirt","count":1`)
	assert.Equal(t, items{"Wooden_Shovel": 1}, r.Outcomes[1].Gave)
	assert.Contains(t, r.Outcomes[2].Reason, "agent 2 has no room")
	assert.Equal(t, items{"Dirt": 1}, r.Inventory)
	assert.Contains(t, p.call("get_agent_inventory", `{"agent_id":2}`), worn)
	assert.Contains(t, p.run(give).Outcomes[0].Reason, "has 0 of 1")
}

func TestFillChecksFirst(t *testing.T) {
	p := newPlayer(t, voxel.Config{Terrain: voxel.Flat})
	p.give(1, "Stone", 3)
	const row = `FILL "x":0,"y":0,"end_y":0,"item_id":"Stone",`
	assert.Equal(t, "Item not in inventory: 1 Stone (has 3 of 4)", p.run(row + `"end_x":3,"z":64,"end_z":64`).Outcomes[0].Reason)
	r := p.run(row + `"end_x":0,"z":65,"end_z":63`)
	assert.Contains(t, r.Outcomes[0].Reason, "Grass is at (0, 0, 63); replace")
	assert.Empty(t, r.Lost)
	_, err := p.try("run", runInput(row+`"end_x":999999,"z":0,"end_z":255`))
	assert.ErrorContains(t, err, "at most 4096 cells")
}

// The boxes hold the agent, and many are partly underground.
func TestFillCompletesAnyBox(t *testing.T) {
	for seed := range uint64(30) {
		p, n := newPlayer(t, voxel.Config{Seed: seed}), rand.New(rand.NewPCG(seed, 0)).IntN
		p.give(1, "Oak_Planks", 1500)
		lo, hi, walls := agentcmd.Cell{X: -n(6), Y: -n(6), Z: 64 - n(3)}, agentcmd.Cell{X: n(6), Y: n(6), Z: 64 + n(7)}, n(2) == 0
		r := p.run(fmt.Sprintf(`FILL "x":%d,"y":%d,"z":%d,"end_x":%d,"end_y":%d,"end_z":%d,"item_id":10,"replace":true,"walls":%t`,
			hi.X, lo.Y, hi.Z, lo.X, hi.Y, lo.Z, walls))
		require.Equal(t, agentcmd.Completed, r.Status, "seed %d: %+v", seed, r)
		for x := lo.X; x <= hi.X; x++ {
			for y := lo.Y; y <= hi.Y; y++ {
				for z := lo.Z; z <= hi.Z; z++ {
					wanted := !walls || x == lo.X || x == hi.X || y == lo.Y || y == hi.Y
					require.Equal(t, wanted, p.block(x, y, z) == "Oak_Planks", "seed %d at %d, %d, %d", seed, x, y, z)
				}
			}
		}
	}
}

func TestMap(t *testing.T) {
	p := newPlayer(t, voxel.Config{Terrain: voxel.Flat})
	p.set(1, 1, 70, "Oak_Log")
	p.set(-1, -1, 63, "Air")
	p.set(0, 0, 200, "Stone") // out of sight
	assert.JSONEq(t, `{"position":{"x":0.5,"y":0.5,"z":64},"first_column_x":-1,"first_row_y":1,"rows":["ggo","ggg","Dgg"],
		"heights":["63 63 70","63 63 63","62 63 63"],"legend":{"g":"Grass","D":"Dirt","o":"Oak_Log"}}`, p.call("get_map", `{"agent_id":1,"radius":1}`))
}

// ownFill is a host's command with the name of a built-in one.
type ownFill struct{}

func (ownFill) Step(t *agentcmd.Turn) agentcmd.Status { return t.Fail("Mine", "") }

func TestAHostsCommandReplacesFill(t *testing.T) {
	own := []agentcmd.CommandType{agentcmd.Define[ownFill]("fill", "")}
	p := newPlayer(t, voxel.Config{Agents: agentcmd.Config{Commands: own}})
	assert.Equal(t, "Mine", p.run("FILL").Outcomes[0].Reason)
}

func TestRealTimeWaitsForTheEnginesLoop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, mu := newPlayer(t, voxel.Config{Terrain: voxel.Flat}), new(sync.Mutex)
		var err error
		p.tools, err = minertools.New(minertools.RealTime(p.world, mu), p.world.Rulebook(), minertools.Config{})
		require.NoError(t, err)
		go func() {
			for t.Context().Err() == nil {
				mu.Lock()
				p.world.Advance(agentcmd.Frame)
				mu.Unlock()
				select {
				case <-time.After(agentcmd.Frame):
				case <-t.Context().Done():
				}
			}
		}()
		assert.Equal(t, items{"Dirt": 2}, p.run(`GATHER "block_id":"Grass","count":2`).Gained)
		start := time.Now()
		assert.Equal(t, agentcmd.InProgress, p.run(`WAIT "duration":60`).Status)
		assert.Equal(t, minertools.MaxRealWait, time.Since(start))
	})
}

func TestRunAndMapGiveShortPositions(t *testing.T) {
	p := newPlayer(t, voxel.Config{})
	const want = `"position":{"x":0.123,"y":0,"z":80}`
	assert.Contains(t, p.call("run", runInput(`MOVE "x":0.1234567,"y":-0.0001,"z":79.9999999`)), want)
	assert.Contains(t, p.call("get_map", `{"agent_id":1}`), want)
}

func TestKeysInCamelCaseAreNotIgnored(t *testing.T) {
	p := newPlayer(t, voxel.Config{})
	p.call("queue_command", `{"agentId":1,"commandType":"wait","params":{"duration":1}}`)
	assert.Contains(t, p.call("get_agent_status", `{"agentId":1,"waitSeconds":5}`), `"status":"COMPLETED"`)
}
