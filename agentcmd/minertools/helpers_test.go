package minertools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/agentcmd/minertools"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A player calls the tools of a world on simulated time, and keeps every reply.
type player struct {
	t       *testing.T
	ctx     context.Context
	world   *voxel.World
	tools   *tool.Set
	replies []string
}

// newPlayer spawns agent 1 at (0.5, 0.5, 64).
func newPlayer(t *testing.T, config voxel.Config) *player {
	world, err := voxel.New(config)
	require.NoError(t, err)
	tools, err := minertools.New(minertools.Simulated(world, func() { world.Advance(agentcmd.Frame) }), world.Rulebook(), minertools.Config{})
	require.NoError(t, err)
	p := &player{t: t, ctx: t.Context(), world: world, tools: tools}
	p.call("spawn_agent", `{"name":"Ada","x":0.5,"y":0.5,"z":64}`)
	return p
}

func tiered(terrain voxel.Terrain, seed uint64) voxel.Config {
	return voxel.Config{Terrain: terrain, Seed: seed, Agents: agentcmd.Config{Catalog: new(agentcmd.TieredCatalog())}}
}

func (p *player) try(name, input string) (string, error) {
	reply, err := p.tools.Call(p.ctx, toolwire.Prefix+name, []byte(input))
	p.replies = append(p.replies, string(reply))
	return string(reply), err
}

func (p *player) call(name, input string) string {
	p.t.Helper()
	reply, err := p.try(name, input)
	require.NoError(p.t, err)
	return reply
}

// runInput takes commands such as `CRAFT "recipe_id":"Stick"`.
func runInput(commands ...string) string {
	var list []string
	for _, command := range commands {
		kind, params, _ := strings.Cut(command, " ")
		list = append(list, fmt.Sprintf(`{"command_type":%q,"params":{%s}}`, kind, params))
	}
	return `{"agent_id":1,"commands":[` + strings.Join(list, ",") + `]}`
}

func (p *player) run(commands ...string) (result toolwire.RunResult) {
	p.t.Helper()
	require.NoError(p.t, json.Unmarshal([]byte(p.call("run", runInput(commands...))), &result))
	return result
}

func (p *player) give(id agentcmd.AgentID, name string, quantity int) {
	item, _ := p.world.Rulebook().ItemID(name)
	require.NoError(p.t, p.world.Give(id, item, quantity))
}

func (p *player) set(x, y, z int, name string) {
	block, _ := p.world.Rulebook().BlockID(name)
	require.NoError(p.t, p.world.SetBlock(agentcmd.Cell{X: x, Y: y, Z: z}, block))
}

func (p *player) block(x, y, z int) string {
	block, _ := p.world.Rulebook().Block(p.world.Block(agentcmd.Cell{X: x, Y: y, Z: z}))
	return block.Name
}
