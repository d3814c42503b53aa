package minerview

import (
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
			agentcmd.Wait{Duration: time.Minute}, agentcmd.Wait{Duration: time.Second})

		got := g.look("agent=3")
		assert.Equal(t, &command{"WAIT", []byte(`{"duration":60}`)}, got.Agent.Running)
		assert.Len(t, got.Agent.Queue, 1)
		assert.Equal(t, []stack{{"Dirt", 1, 0}}, got.Agent.Inventory)
		assert.Contains(t, got.Agent.Recent[1].Failure, "out of range")
		assert.Equal(t, []agentcmd.Cell{grass}, got.Dug)
		assert.Equal(t, got.Agents[1:], got.Bodies)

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

		assert.Equal(t, "Far", g.look("agent=junk").Agent.Name)
		time.Sleep(time.Minute)
		assert.Zero(t, g.Stats().Subscribers, "no one is watching any more")
	})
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
	page.AwaitText("#outcomes", "✓ MINE")
	page.AwaitText("#commands", "▶ WAIT")
	page.AwaitText("#commands", "1. MOVE")
	page.Await("window.before !== (window.dug = " + picture + ")")
	page.Click("#turn")
	page.Await("window.dug !== " + picture)
	page.Await(`location.hash === "#turns=1"`)
	page.Open(page.URL + "#agent=99&cut=above")
	page.AwaitText("#notice", "no agent #99")
	page.Await(`document.querySelector("#cut").value === "above"`)
	page.CheckHealthy()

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
