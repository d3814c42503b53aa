package minertools_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

func TestTheToolListIsSmallAndPlain(t *testing.T) {
	specs := newPlayer(t, voxel.Config{}).tools.Specs()
	list, err := json.Marshal(specs)
	require.NoError(t, err)
	t.Log(len(list), "bytes")
	assert.LessOrEqual(t, len(list), 14_000)
	assert.Equal(t, 1, strings.Count(string(list), `"title":"GOTO"`), "the command schema is given once")
	assert.NotContains(t, string(list), `"type":[`)
	for _, spec := range specs {
		reads := strings.Contains(spec.Name, "_get_") || strings.Contains(spec.Name, "_list_")
		assert.NotEmpty(t, spec.Effect, spec.Name)
		assert.Equal(t, reads, spec.Effect == tool.ReadOnly, spec.Name)
	}
}

func playPickaxeAndHut(t *testing.T, config voxel.Config) *player {
	p := newPlayer(t, config)
	p.call("get_catalog", `{}`)
	p.call("get_map", `{"agent_id":1}`)
	gather := func(name string, n int) string { return fmt.Sprintf(`GATHER "block_id":%q,"count":%d`, name, n) }
	craft := func(name string, n int) string { return fmt.Sprintf(`CRAFT "recipe_id":%q,"count":%d`, name, n) }
	pickaxe := p.run(
		gather("oak log", 8), craft("oak planks", 8), craft("stick", 1), craft("wooden pickaxe", 1),
		gather("stone", 2), craft("cobblestone", 2), craft("stone pickaxe", 1),
		gather("coal ore", 2), gather("iron ore", 2), craft("coal", 2), craft("iron ingot", 2), craft("iron pickaxe", 1))
	require.Equal(t, 1, pickaxe.Gained["Iron_Pickaxe"], "seed %d: %+v", config.Seed, pickaxe)
	hut := p.run(
		`FILL "x":-3,"y":-3,"z":64,"end_x":-1,"end_y":-1,"end_z":65,"item_id":"oak planks","walls":true,"replace":true`,
		`FILL "x":-3,"y":-3,"z":66,"end_x":-1,"end_y":-1,"end_z":66,"item_id":"oak planks","replace":true`)
	require.Equal(t, agentcmd.Completed, hut.Status, "seed %d: %+v", config.Seed, hut)
	assert.Equal(t, 25, hut.Lost["Oak_Planks"])
	for i := range 27 {
		x, y, z, want := i%3-3, i/3%3-3, 64+i/9, "Oak_Planks"
		if x == -2 && y == -2 && z < 66 {
			want = "Air"
		}
		require.Equal(t, want, p.block(x, y, z), "seed %d", config.Seed)
	}
	return p
}

func TestAnIronPickaxeAndAHutTakeFewCalls(t *testing.T) {
	for seed := range uint64(40) {
		for _, config := range []voxel.Config{{Seed: seed}, tiered(voxel.Hills, seed)} {
			assert.LessOrEqual(t, len(playPickaxeAndHut(t, config).replies), 15)
		}
	}
}

func TestTheSameCallsGiveTheSameReplies(t *testing.T) {
	first, second := playPickaxeAndHut(t, tiered(voxel.Hills, 0)), playPickaxeAndHut(t, tiered(voxel.Hills, 0))
	assert.Equal(t, first.replies, second.replies)
	assert.Equal(t, first.world.Now(), second.world.Now())
}
