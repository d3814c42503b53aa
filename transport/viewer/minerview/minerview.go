// Package minerview is a spectator page for SimpleMiner: the terrain around a
// chosen agent, cut away so that digging can be seen, with the agent's current
// command, queue, recent outcomes and inventory.
//
// Package [viewer] says how pages are served.
package minerview

import (
	"context"
	"embed"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
)

const (
	shownAgents = 24
	shownDrops  = 32
	keptDug     = 128
)

//go:embed assets
var files embed.FS

// NewHandler returns the page for a game. Mount it under any path that ends in a slash.
func NewHandler(game *simpleminer.Game, config viewer.Config) http.Handler {
	v := &view{game: game, events: page.Subscription[simpleminer.Event]{Subscribe: game.Subscribe}}
	return page.NewHandler(page.Definition[frame]{Title: "SimpleMiner", Files: files, Draw: v.draw}, config)
}

type view struct {
	game   *simpleminer.Game
	events page.Subscription[simpleminer.Event]
	dug    []agentcmd.Cell // the latest cells to be emptied, anywhere
}

type frame struct {
	Seconds    float64 `json:"seconds"`
	Population int     `json:"population"`
	Agents     []body  `json:"agents,omitempty"`
	BodyWidth  float64 `json:"bodyWidth"`
	BodyHeight float64 `json:"bodyHeight"`

	// The rest is empty if there is no agent to look at.
	Agent   *agentCard      `json:"agent,omitempty"`
	Terrain *terrain        `json:"terrain,omitempty"`
	Bodies  []body          `json:"bodies,omitempty"` // in the terrain, the chosen agent last
	Drops   []agentcmd.Vec  `json:"drops,omitempty"`
	Dug     []agentcmd.Cell `json:"dug,omitempty"`
}

type body struct {
	ID       agentcmd.AgentID `json:"id"`
	Name     string           `json:"name"`
	Position agentcmd.Vec     `json:"position"`
	Current  string           `json:"current,omitempty"`
}

func bodyOf(s agentcmd.Summary) body { return body{s.ID, s.Name, s.Position, s.Current} }

// draw's focus is an "agent" by id. If there is no such agent, it shows the oldest.
func (v *view) draw(_ context.Context, focus url.Values) (frame, error) {
	v.events.Drain(v.record)
	wanted, _ := strconv.ParseUint(focus.Get("agent"), 10, 64)
	book := v.game.Rulebook()
	f := frame{BodyWidth: book.Rules().Width, BodyHeight: book.Rules().Height}

	var (
		all    []agentcmd.Summary
		chosen int
		agent  agentcmd.Agent
		blocks []agentcmd.BlockID
		drops  []agentcmd.Entity
		err    error
	)
	v.game.View(func(w *voxel.World) {
		f.Seconds = w.Now().Seconds()
		if all = w.Agents(); len(all) == 0 {
			return
		}
		chosen = max(0, slices.IndexFunc(all, func(s agentcmd.Summary) bool { return uint64(s.ID) == wanted }))
		agent, err = w.Observe(all[chosen].ID)
		f.Terrain = terrainAround(agent.Position.Cell())
		blocks, drops = f.Terrain.read(w), w.Entities(agent.Position, reach)
	})
	if err != nil || len(all) == 0 {
		return f, err
	}

	f.Terrain.pack(blocks, book)
	f.addBodies(all, chosen)
	for _, drop := range drops[:min(len(drops), shownDrops)] {
		f.Drops = append(f.Drops, drop.Position)
	}
	for _, cell := range v.dug {
		if i, ok := f.Terrain.index(cell); ok && blocks[i] == agentcmd.Air {
			f.Dug = append(f.Dug, cell)
		}
	}
	f.Agent, err = cardOf(agent, book)
	return f, err
}

func (f *frame) addBodies(all []agentcmd.Summary, chosen int) {
	f.Population = len(all)
	for i, s := range all {
		if i < shownAgents {
			f.Agents = append(f.Agents, bodyOf(s))
		}
		if _, near := f.Terrain.index(s.Position.Cell()); near && i != chosen && len(f.Bodies) < shownAgents {
			f.Bodies = append(f.Bodies, bodyOf(s))
		}
	}
	f.Bodies = append(f.Bodies, bodyOf(all[chosen]))
}

func (v *view) record(event simpleminer.Event) {
	air, _ := v.game.Rulebook().Block(agentcmd.Air)
	for _, change := range event.Changes {
		if change.Kind == voxel.BlockChanged && change.Block == air.Name {
			v.dug = page.AppendBounded(v.dug, change.Cell, keptDug)
		}
	}
}
