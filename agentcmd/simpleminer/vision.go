package simpleminer

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// shortReply is how many blocks or entities a model gets if it sets no limit: about 4 KB.
const shortReply = 50

func limitOf(ctx context.Context, in toolwire.LookInput) int {
	if in.Limit == 0 && tool.OverMCP(ctx) {
		return shortReply
	}
	return in.Limit
}

func (g *Game) nearbyBlocks(ctx context.Context, in toolwire.LookInput) (json.RawMessage, error) {
	query := agentcmd.Query{Radius: in.Radius, Limit: limitOf(ctx, in), Tally: tool.OverMCP(ctx)}
	for _, name := range in.Names {
		id, ok := g.book.BlockID(name)
		if !ok {
			return nil, fmt.Errorf("%w: names has %.70q: the catalog has no such block", agentcmd.ErrBadInput, name)
		}
		query.Only = append(query.Only, id)
	}
	var sight agentcmd.Sight
	var err error
	g.View(func(w *voxel.World) { sight, err = w.NearbyBlocks(in.ID, query) })
	if err != nil {
		return nil, err
	}
	reply := sight.AppendJSON(nil)
	if sight.Truncated && query.Tally {
		const note = `,"note":"Only the nearest %d are listed; counts covers the whole radius. Give names to find a kind, or a higher limit."}`
		reply = fmt.Appendf(reply[:len(reply)-1], note, len(sight.Blocks))
	}
	return reply, nil
}

type entityList struct {
	Entities  []entity `json:"entities"`
	Count     int      `json:"count"`
	Truncated bool     `json:"truncated,omitempty"`
}

type entity struct {
	Type     agentcmd.EntityKind `json:"type"`
	ID       uint64              `json:"id"`
	Name     string              `json:"name"`
	Position agentcmd.Vec        `json:"position"`
	Item     agentcmd.ItemID     `json:"item_id,omitempty"`
}

func (g *Game) nearbyEntities(ctx context.Context, in toolwire.LookInput) (list entityList, err error) {
	var seen []agentcmd.Entity
	g.View(func(w *voxel.World) { seen, err = w.NearbyEntities(in.ID, in.Radius) })
	list.Truncated = len(seen) == g.book.Rules().MaxSightings
	if limit := limitOf(ctx, in); limit > 0 && len(seen) > limit {
		seen, list.Truncated = seen[:limit], true
	}
	list.Entities, list.Count = make([]entity, len(seen)), len(seen)
	for i, e := range seen {
		list.Entities[i] = entity{e.Kind, e.ID, e.Name, e.Position, e.Item}
	}
	return list, err
}
