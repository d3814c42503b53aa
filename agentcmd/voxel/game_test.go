package voxel_test

import (
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// A game gives random commands to a crowd of agents, at random step lengths.
type game struct {
	t      testing.TB
	cfg    voxel.Config
	w      *voxel.World
	random *rand.Rand
	orders map[agentcmd.CommandID]agentcmd.Command // that have no outcome yet
}

func newGame(t testing.TB, seed uint64, maxChunks int) *game {
	rules := agentcmd.DefaultRules()
	rules.SearchLimit, rules.SearchBudget = 400, 10
	g := &game{
		t: t, random: rand.New(rand.NewPCG(seed, 1)), orders: map[agentcmd.CommandID]agentcmd.Command{},
		cfg: voxel.Config{Seed: seed, MaxChunks: maxChunks, Agents: agentcmd.Config{Rules: &rules}},
	}
	g.w = newWorld(t, g.cfg)
	for range 6 {
		id := spawn(t, g.w, vec(0, 0, 64))
		require.NoError(t, g.w.Give(id, logItem, 8))
		require.NoError(t, g.w.Give(id, goldenPickaxe, 1))
	}
	require.NoError(t, g.w.Give(1, sandItem, 34*64)) // one agent has no room for drops
	return g
}

// command uses no product of floats, which some CPUs would round differently.
func (g *game) command(from agentcmd.Vec) agentcmd.Command {
	n := g.random.IntN
	point := func() agentcmd.Vec {
		grain := []int{1, 2, 10, 997}[n(4)]
		coordinate := func(lo, span int) float64 { return float64(lo*grain+n(span*grain)) / float64(grain) }
		return vec(coordinate(-7, 14), coordinate(-7, 14), coordinate(54, 13))
	}
	near := from.Cell().Add(n(7)-3, n(7)-3, n(7)-3)
	switch n(10) {
	case 0, 1:
		return agentcmd.Move{To: point(), Speed: float64(n(9))}
	case 2, 3:
		return agentcmd.Goto{To: point(), Dig: n(2) == 0, Reach: n(3) == 0}
	case 4, 5:
		return agentcmd.Mine{At: near}
	case 6, 7:
		return agentcmd.Place{At: near, Item: []agentcmd.ItemID{stoneItem, dirtItem, sandItem, logItem}[n(4)]}
	case 8:
		return agentcmd.Craft{Recipe: []agentcmd.RecipeID{0, 1, 2, 3, 5, 13, 14}[n(7)]}
	}
	return agentcmd.Wait{Duration: time.Duration(n(1e9))}
}

// turn queues some commands and advances one step.
func (g *game) turn() voxel.Report {
	var cancelled []agentcmd.Outcome
	for _, agent := range g.w.Agents() {
		switch {
		case g.random.IntN(200) == 0:
			outcomes, err := g.w.ClearQueue(agent.ID)
			require.NoError(g.t, err)
			cancelled = append(cancelled, outcomes...)
		case agent.Waiting == 0:
			queue, cmd := g.w.Act, g.command(agent.Position)
			if g.random.IntN(8) == 0 {
				queue = g.w.Chain
			}
			id, err := queue(agent.ID, cmd)
			require.NoError(g.t, err)
			g.orders[id] = cmd
		}
	}
	longest := []time.Duration{time.Millisecond, agentcmd.Frame, 100 * time.Millisecond, time.Second, time.Second, 20 * time.Second}
	report := g.w.Advance(time.Duration(1 + g.random.Int64N(int64(longest[g.random.IntN(len(longest))]))))
	report.Outcomes = append(report.Outcomes, cancelled...)
	return report
}

func (g *game) play(turns int) {
	for range turns {
		g.turn()
	}
}

func (g *game) requireNoAgentInABlock() {
	const slack = 1e-7
	for _, agent := range g.w.Agents() {
		for corner := range 12 {
			p := agent.Position
			p.X += []float64{slack - 0.4, 0.4 - slack}[corner%2]
			p.Y += []float64{slack - 0.4, 0.4 - slack}[corner/2%2]
			p.Z += []float64{slack, 1, 2 - slack}[corner/4]
			if g.w.Rulebook().Solid(g.w.Block(p.Cell())) {
				g.t.Fatalf("seed %d: agent %d at %v is in a block", g.cfg.Seed, agent.ID, agent.Position)
			}
		}
	}
}

// census counts all but tools, which wear out: what agents hold, what lies
// loose, and what the blocks within their range would drop.
func (g *game) census() map[string]int {
	book, items := g.w.Rulebook(), map[string]int{}
	for _, agent := range g.w.Agents() {
		for _, stack := range observe(g.t, g.w, agent.ID).Inventory {
			item, _ := book.Item(stack.Item)
			items[item.Name] += stack.Quantity
		}
	}
	for _, drop := range loose(g.w) {
		items[drop.Name]++
	}
	var column [64]agentcmd.BlockID
	var blocks [64]int
	for i := range 48 * 48 {
		g.w.ReadColumn(cell(i/48-24, i%48-24, 32), column[:])
		for _, id := range column {
			blocks[id]++
		}
	}
	for _, block := range book.Catalog().Blocks {
		items[block.Drop] += blocks[block.ID]
	}
	return g.withoutTools(items)
}

func (g *game) withoutTools(items map[string]int) map[string]int {
	maps.DeleteFunc(items, func(name string, count int) bool {
		id, known := g.w.Rulebook().ItemID(name)
		item, _ := g.w.Rulebook().Item(id)
		return !known || count == 0 || item.Tool.Kind != ""
	})
	return items
}

func TestRandomPlayBuriesNoAgentAndConservesItems(t *testing.T) {
	recipes := agentcmd.DefaultCatalog().Recipes
	seen := map[string]bool{}
	for seed := range uint64(12) {
		g := newGame(t, seed, 0)
		want := g.census()
		for turn := 1; turn <= 1500; turn++ {
			report := g.turn()
			g.requireNoAgentInABlock()
			for _, o := range report.Outcomes {
				require.Contains(t, g.orders, o.Command, "a second outcome")
				if craft, ok := g.orders[o.Command].(agentcmd.Craft); ok && o.Status == agentcmd.Completed {
					recipe := recipes[craft.Recipe]
					want[recipe.Result.Item] += recipe.Result.Quantity
					for _, part := range recipe.Ingredients {
						want[part.Item] -= part.Quantity
					}
				}
				delete(g.orders, o.Command)
				seen[o.Type+" "+string(o.Reason)] = true
			}
			for _, e := range report.Events {
				if e.Kind == voxel.Expired {
					want[e.Item]--
					seen["expiry"] = true
				}
			}
			if turn%100 == 0 {
				require.Equal(t, g.withoutTools(want), g.census(), "seed %d, turn %d", seed, turn)
			}
		}
		assert.Len(t, settle(t, g.w, time.Second).Outcomes, len(g.orders), "every command has an outcome")
	}
	for _, ending := range []string{
		"MOVE ", "MINE ", "PLACE ", "CRAFT ", "WAIT ", "GOTO ", "expiry", "GOTO No path", "MOVE Cancelled", "MINE Skipped",
		"MOVE Collision with terrain", "PLACE " + string(agentcmd.PlacementFailed), "CRAFT " + string(agentcmd.InventoryFull),
	} {
		assert.True(t, seen[ending], "the games never showed %q", ending)
	}
}

func TestTheChunkLimitChangesNothing(t *testing.T) {
	roomy, cramped := newGame(t, 1, -1), newGame(t, 1, 5)
	roomy.play(400)
	cramped.play(400)
	assert.Equal(t, string(save(t, roomy.w)), string(save(t, cramped.w)))
}
