package minerview

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/viewtest"
)

var grass = agentcmd.Cell{Z: 63}

type game struct {
	*simpleminer.Game
	t    testing.TB
	page http.Handler
}

func newGame(t testing.TB) game {
	g, err := simpleminer.New(simpleminer.Config{World: voxel.Config{Seed: 1}})
	require.NoError(t, err)
	return game{g, t, NewHandler(g, viewer.Config{})}
}

func (g game) spawn(name string, at agentcmd.Cell) agentcmd.AgentID {
	id, err := g.Spawn(name, at.Floor())
	require.NoError(g.t, err)
	return id
}

// do queues commands, and passes five seconds.
func (g game) do(id agentcmd.AgentID, commands ...agentcmd.Command) {
	for _, command := range commands {
		_, err := g.Act(id, command)
		require.NoError(g.t, err)
	}
	require.NoError(g.t, g.Advance(g.t.Context(), 5*time.Second))
}

// look waits out the shared frame, so it needs a fake clock.
func (g game) look(focus string) frame {
	time.Sleep(time.Second)
	f, _ := viewtest.Frame[frame](g.t, g.page, focus)
	return f
}

func TestAFrameFollowsTheGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t)
		assert.Zero(t, g.Stats().Subscribers, "no one is watching yet")
		assert.Nil(t, g.look("").Agent)

		g.spawn("Far", agentcmd.Cell{X: 100, Y: 100, Z: 70})
		g.spawn("Near", grass.Add(3, 0, 1))
		g.do(g.spawn("Digger", grass.Add(0, 0, 1)), agentcmd.Mine{At: grass}, agentcmd.Mine{At: grass.Add(0, 0, -30)},
			agentcmd.Wait{Duration: time.Minute}, agentcmd.Wait{Duration: time.Second}, agentcmd.Craft{Recipe: planks(g.Rulebook())})

		got := g.look("agent=3")
		assert.Equal(t, "Waiting for 60 s", got.Agent.Activity)
		assert.Equal(t, []string{"Crafting 4 Oak Planks"}, got.Agent.Queue)
		assert.Equal(t, []stack{{"Dirt", 1, 0}}, got.Agent.Inventory)
		assert.Contains(t, got.Agent.Recent[0].Failure, "out of range")
		assert.Equal(t, []agentcmd.Cell{grass}, got.Dug)
		assert.Equal(t, got.Agents[1:2], got.Bodies)

		var blocks []agentcmd.BlockID
		for run := range slices.Chunk(got.Terrain.Runs, 2) {
			blocks = append(blocks, slices.Repeat([]agentcmd.BlockID{agentcmd.BlockID(run[0])}, run[1])...)
		}
		require.Len(t, blocks, 21*21*22)
		g.View(func(w *voxel.World) {
			for i, block := range blocks {
				require.Equal(t, w.Block(got.Terrain.Add(i/22/21, i/22%21, i%22)), block)
			}
		})

		got = g.look("agent=junk")
		assert.Equal(t, "Far", got.Agent.Name)
		assert.True(t, got.Unknown)
		time.Sleep(time.Minute)
		assert.Zero(t, g.Stats().Subscribers, "no one is watching any more")
	})
}

func planks(book *agentcmd.Rulebook) agentcmd.RecipeID {
	id, _ := book.RecipeID("Oak_Planks")
	return id
}

func TestABotIsFollowedFromJobToJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGame(t)
		first := g.spawn("Builder", grass.Add(0, 0, 1))
		other := g.spawn("Miner", grass.Add(200, 0, 9))
		focuses := []string{"", "agent=builder", "agent=Builder&id=1"}
		for _, focus := range focuses {
			assert.Equal(t, first, g.look(focus).Agent.ID, focus)
		}

		g.do(first, agentcmd.Mine{At: grass.Add(1, 0, 0)})
		require.NoError(t, g.Despawn(first))
		for _, focus := range focuses {
			got := g.look(focus)
			assert.True(t, got.Agent.Gone, focus)
			assert.Equal(t, []agentcmd.Cell{grass.Add(1, 0, 0)}, got.Dug, "its last work stays in sight")
		}

		second := g.spawn("Builder", grass.Add(30, 0, 9))
		for _, focus := range focuses {
			assert.Equal(t, second, g.look(focus).Agent.ID, focus)
		}
		namesake := g.spawn("Builder", grass.Add(40, 0, 9))
		assert.Equal(t, second, g.look("agent=Builder&id=3").Agent.ID)
		assert.Equal(t, namesake, g.look("agent=Builder").Agent.ID)

		require.NoError(t, errors.Join(g.Despawn(second), g.Despawn(namesake), g.Advance(t.Context(), defaultAgentTimeout)))
		assert.Equal(t, other, g.look("").Agent.ID)
		assert.True(t, g.look("agent=Builder").Agent.Gone)
		time.Sleep(time.Minute)
	})
}

func TestTheGroundIsDrawnUnderAnAgentInTheAir(t *testing.T) {
	w, err := voxel.New(voxel.Config{Seed: 1})
	require.NoError(t, err)
	for _, z := range []int{0, 20, 64, 70, 120, voxel.Height - 2} {
		agent := agentcmd.Cell{Z: z}
		box := readTerrain(w, agent)
		_, inside := box.index(agent.Add(0, 0, 1))
		assert.True(t, inside, "z %d", z)
		assert.Equal(t, min(z, grass.Z+1), box.Ground)
		if z > grass.Z {
			assert.Equal(t, w.Block(grass), box.block(grass), "z %d", z)
		}
	}
}

// polish is a host's own command.
type polish struct {
	Item  agentcmd.ItemID `param:"item_id" doc:"what to polish"`
	Times int             `param:"times" doc:"how often"`
}

func (polish) Step(*agentcmd.Turn) agentcmd.Status { return agentcmd.Completed }

func TestCommandsAreToldInNames(t *testing.T) {
	w, err := voxel.New(voxel.Config{Seed: 1, Agents: agentcmd.Config{Commands: []agentcmd.CommandType{agentcmd.Define[polish]("POLISH", "Polish an item.")}}})
	require.NoError(t, err)
	book := w.Rulebook()
	say := describer{book, readTerrain(w, grass)}
	item, _ := book.ItemID("Oak_Planks")
	ore, _ := book.BlockID("Iron_Ore")
	told := map[string]bool{}
	for want, command := range map[string]agentcmd.Command{
		"Flying to 0, 0, 63":                                agentcmd.Move{To: grass.Floor()},
		"Going to 0, 0, 63":                                 agentcmd.Goto{To: grass.Floor()},
		"Digging to 0, 0, 63":                               agentcmd.Goto{To: grass.Floor(), Dig: true},
		"Mining Grass at 0, 0, 63":                          agentcmd.Mine{At: grass},
		"Mining at 99, 0, 63":                               agentcmd.Mine{At: grass.Add(99, 0, 0)},
		"Placing Oak Planks at 0, 0, 63":                    agentcmd.Place{At: grass, Item: item},
		"Crafting 8 Oak Planks":                             agentcmd.Craft{Recipe: planks(book), Count: 2},
		"Waiting for 1.5 s":                                 agentcmd.Wait{Duration: 1500 * time.Millisecond},
		"Gathering 3 Iron Ore":                              agentcmd.Gather{Block: ore, Count: 3},
		"Building with Oak Planks from 0, 0, 63 to 0, 0, 0": agentcmd.Fill{From: grass, Item: item},
		"Giving Oak Planks to agent #2":                     agentcmd.Give{To: 2, Item: item, Count: 1},
		"Dropping 2 Oak Planks":                             agentcmd.Drop{Item: item, Count: 2},
		"POLISH: item Oak Planks, times 2":                  polish{item, 2},
	} {
		assert.Equal(t, want, say.command(command))
		told[book.TypeName(command)] = true
	}
	assert.Len(t, told, len(book.Commands()), "every type of command")

	placed := agentcmd.Outcome{Type: "PLACE", Status: agentcmd.Completed, At: time.Second, Effects: []agentcmd.Effect{{Kind: agentcmd.Placed, Item: item, Quantity: 1}}}
	waited := agentcmd.Outcome{Type: "WAIT", Status: agentcmd.Completed}
	builder := agentcmd.Agent{Recent: []agentcmd.Outcome{{Type: "GOTO", Status: agentcmd.Failed, Reason: agentcmd.NoPath}, placed, waited, placed}}
	card := cardOf(builder, 2*time.Second, say)
	assert.Equal(t, "Placed Oak Planks", card.Activity, "work that takes no time is not idleness")
	assert.Equal(t, []outcome{{"Placed Oak Planks", 2, 1, ""}, {"Could not get there", 1, 0, "No path"}}, card.Recent)
	assert.Equal(t, "Idle", cardOf(builder, time.Minute, say).Activity)
}

func TestThePageInABrowser(t *testing.T) {
	const (
		picture  = `document.querySelector("#scene").toDataURL()`
		hasGreen = `(() => {
			const canvas = document.querySelector("#scene");
			const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
			return new Uint32Array(data.buffer).includes(0xff6aff39);
		})()`
	)
	g := newGame(t)
	page := viewtest.Watch(t, g.page)
	page.AwaitText("#agents", "No agent")
	page.AwaitText("#notice", "first agent")

	id := g.spawn(viewtest.Markup, grass.Add(0, 0, 1))
	page.AwaitText("#agents", viewtest.Markup)
	page.AwaitText("#legend", "Grass")
	page.Await(hasGreen)
	page.Await("window.before = " + picture)

	g.do(id, agentcmd.Mine{At: grass}, agentcmd.Wait{Duration: time.Minute}, agentcmd.Move{To: grass.Floor()})
	page.AwaitText("#inventory", "Dirt ×1")
	page.AwaitText("#outcomes", "✓ Mined Dirt")
	page.AwaitText("#commands", "Waiting for 60 s")
	page.AwaitText("#commands", "1. Flying to 0, 0, 63")
	page.Await("window.before !== (window.dug = " + picture + ")")
	page.Click("#turn")
	page.Await("window.dug !== " + picture)
	page.Await(`location.hash === "#turns=1"`)
	page.Open(page.URL + "#agent=99&cut=above")
	page.AwaitText("#notice", "no agent “99”")
	page.Await(`document.querySelector("#cut").value === "above"`)
	page.CheckHealthy()

	flyer := g.spawn("Flyer", grass.Add(0, 0, 60))
	page.Await(`document.querySelector("#find input").value = "flyer"`)
	page.Click("#find button")
	page.AwaitText("#figures", "0, 0, 123")
	page.AwaitText("#legend", "Grass")
	page.Await(hasGreen)
	require.NoError(t, g.Despawn(flyer))
	page.AwaitText("#notice", "Flyer has left")
	assert.Empty(t, page.Faults())

	next := newGame(t)
	next.spawn("Second", grass.Add(0, 0, 1))
	page.Restart(next.page)
	page.AwaitText("#figures", "Second")
}

// BenchmarkSpectators steps 10,000 moving agents as fast as it can, while each
// spectator follows a different one.
func BenchmarkSpectators(b *testing.B) {
	g := newGame(b)
	for i := range 10_000 {
		at := agentcmd.Cell{X: i % 100, Y: i / 100, Z: 120}
		_, err := g.Act(g.spawn(fmt.Sprint("Agent ", i), at), agentcmd.Move{To: at.Add(20_000, 0, 0).Floor(), Speed: 1})
		require.NoError(b, err)
	}
	viewtest.MeasureOverhead(b, g.page, func(i int) string { return fmt.Sprint("agent=", i+1) }, func() {
		require.NoError(b, g.Advance(b.Context(), agentcmd.Frame))
	})
}
