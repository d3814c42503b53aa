package minerview

import (
	"net/url"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
)

const (
	shownAgents = 24
	shownDrops  = 32
	keptDug     = 128
)

// A view is what the page remembers. With a world, that is enough to draw a frame.
type view struct {
	follower follower
	dug      []agentcmd.Cell // the latest cells to be emptied, anywhere
}

func (v *view) record(change voxel.Event, book *agentcmd.Rulebook) {
	if air, _ := book.Block(agentcmd.Air); change.Kind == voxel.BlockChanged && change.Block == air.Name {
		v.dug = page.AppendBounded(v.dug, change.Cell, keptDug)
	}
}

type frame struct {
	Seconds    float64 `json:"seconds"`
	Population int     `json:"population"`
	Agents     []body  `json:"agents,omitempty"`
	BodyWidth  float64 `json:"bodyWidth"`
	BodyHeight float64 `json:"bodyHeight"`

	// The rest is empty if there is no agent to look at.
	Unknown bool            `json:"unknown,omitempty"` // Agent is not the one that was asked for
	Agent   *agentCard      `json:"agent,omitempty"`
	Terrain *terrain        `json:"terrain,omitempty"`
	Bodies  []body          `json:"bodies,omitempty"` // the other agents in the terrain
	Drops   []agentcmd.Vec  `json:"drops,omitempty"`
	Dug     []agentcmd.Cell `json:"dug,omitempty"`
}

type body struct {
	ID       agentcmd.AgentID `json:"id"`
	Name     string           `json:"name"`
	Position agentcmd.Vec     `json:"position"`
}

func bodyOf(s agentcmd.Summary) body { return body{s.ID, s.Name, s.Position} }

// frame's focus is that of [follower.choose].
func (v *view) frame(w *voxel.World, focus url.Values) (frame, error) {
	book, all := w.Rulebook(), w.Agents()
	f := frame{Seconds: w.Now().Seconds(), Population: len(all), BodyWidth: book.Rules().Width, BodyHeight: book.Rules().Height}
	chosen, ok := v.follower.choose(all, focus, w.Now())
	if !ok {
		return f, nil
	}
	f.Unknown, f.Terrain = chosen.unknown, readTerrain(w, chosen.Position.Cell())
	f.Terrain.pack(book)
	for i, s := range all {
		if i < shownAgents {
			f.Agents = append(f.Agents, bodyOf(s))
		}
		if _, near := f.Terrain.index(s.Position.Cell()); near && s.ID != chosen.ID && len(f.Bodies) < shownAgents {
			f.Bodies = append(f.Bodies, bodyOf(s))
		}
	}
	drops := w.Entities(chosen.Position, reach)
	for _, drop := range drops[:min(len(drops), shownDrops)] {
		f.Drops = append(f.Drops, drop.Position)
	}
	for _, cell := range v.dug {
		if _, near := f.Terrain.index(cell); near && f.Terrain.block(cell) == agentcmd.Air {
			f.Dug = append(f.Dug, cell)
		}
	}
	if chosen.gone {
		f.Agent = &agentCard{body: bodyOf(chosen.Summary), Gone: true}
		return f, nil
	}
	agent, err := w.Observe(chosen.ID)
	f.Agent = cardOf(agent, w.Now(), describer{book, f.Terrain})
	return f, err
}
