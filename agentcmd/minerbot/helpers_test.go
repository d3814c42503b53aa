package minerbot_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minerbot"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// newGame returns a game in simulated time, and the configuration to play it.
func newGame(t testing.TB, world voxel.Config) (*simpleminer.Game, minerbot.Config) {
	game, err := simpleminer.New(simpleminer.Config{World: world})
	require.NoError(t, err)
	return game, minerbot.Config{Sleep: game.Advance}
}

func cell(x, y, z int) agentcmd.Cell { return agentcmd.Cell{X: x, Y: y, Z: z} }

func task(kind, material string, start, end agentcmd.Cell) minerbot.BuildTask {
	return minerbot.BuildTask{Type: kind, Material: material, Start: start, End: end}
}

var (
	wall   = task("wall", "Stone", cell(3, 4, 64), cell(9, 4, 66))
	floor  = task("floor", "Oak_Planks", cell(3, 0, 64), cell(6, 3, 64))
	pillar = task("pillar", "Cobblestone", cell(-3, -3, 64), cell(-3, -3, 71))
)

func blockAt(game *simpleminer.Game, at agentcmd.Cell) (name string) {
	game.View(func(w *voxel.World) {
		block, _ := w.Rulebook().Block(w.Block(at))
		name = block.Name
	})
	return name
}

// assertStands looks in the world itself at the box of each task, whose start is its least corner.
func assertStands(t *testing.T, game *simpleminer.Game, tasks ...minerbot.BuildTask) {
	t.Helper()
	var wrong []agentcmd.Cell
	for _, task := range tasks {
		for x := task.Start.X; x <= task.End.X; x++ {
			for y := task.Start.Y; y <= task.End.Y; y++ {
				for z := task.Start.Z; z <= task.End.Z; z++ {
					if blockAt(game, cell(x, y, z)) != task.Material {
						wrong = append(wrong, cell(x, y, z))
					}
				}
			}
		}
	}
	assert.Empty(t, wrong)
}

func holds(t *testing.T, game *simpleminer.Game, id agentcmd.AgentID, name string) int {
	agent, err := game.Observe(id)
	require.NoError(t, err)
	item, ok := game.Rulebook().ItemID(name)
	require.True(t, ok, name)
	return agent.Inventory.Count(item)
}

func setBlock(t *testing.T, game *simpleminer.Game, at agentcmd.Cell, name string) {
	block, ok := game.Rulebook().BlockID(name)
	require.True(t, ok, name)
	require.NoError(t, game.Edit(func(w *voxel.World) error { return w.SetBlock(at, block) }))
}

type callerFunc func(context.Context, string, json.RawMessage) (json.RawMessage, error)

func (f callerFunc) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return f(ctx, name, input)
}
