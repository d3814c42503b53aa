package minertools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolschema"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

func (s *server) wantsShortReply(ctx context.Context) bool {
	return s.shortReplies || tool.OverMCP(ctx)
}

func (s *server) limit(ctx context.Context, in toolwire.LookInput) int {
	if in.Limit == 0 && s.wantsShortReply(ctx) {
		return toolschema.ShortLimit
	}
	return in.Limit
}

func (s *server) nearbyBlocks(ctx context.Context, in toolwire.LookInput) (json.RawMessage, error) {
	query := agentcmd.Query{Radius: in.Radius, Limit: s.limit(ctx, in), Tally: s.wantsShortReply(ctx)}
	for _, name := range in.Names {
		id, ok := s.book.BlockID(name)
		if !ok {
			return nil, fmt.Errorf("%w: names has %.70q: %s", agentcmd.ErrBadInput, name, s.book.Suggest(agentcmd.BlockParam, name))
		}
		query.Only = append(query.Only, id)
	}
	sight, err := view(s, func(w Agents) (agentcmd.Sight, error) { return w.NearbyBlocks(in.ID, query) })
	if err != nil {
		return nil, err
	}
	return s.encodeSight(sight), nil
}

// encodeSight writes the JSON by hand, because a reply can list 50,000 blocks and
// encoding/json would take most of the call. Catalog names need no escaping.
func (s *server) encodeSight(sight agentcmd.Sight) []byte {
	const bytesPerBlock = 84
	name := func(id agentcmd.BlockID) string { block, _ := s.book.Block(id); return block.Name }
	suffixes := map[agentcmd.BlockID]string{}
	text := append(make([]byte, 0, bytesPerBlock*(len(sight.Blocks)+1)), `{"blocks":[`...)
	for _, b := range sight.Blocks {
		suffix, known := suffixes[b.Block]
		if !known {
			suffix = fmt.Sprintf(`},"block_id":%d,"block_name":"%s"},`, b.Block, name(b.Block))
			suffixes[b.Block] = suffix
		}
		text = strconv.AppendInt(append(text, `{"block_coords":{"x":`...), int64(b.At.X), 10)
		text = strconv.AppendInt(append(text, `,"y":`...), int64(b.At.Y), 10)
		text = strconv.AppendInt(append(text, `,"z":`...), int64(b.At.Z), 10)
		text = append(text, suffix...)
	}
	text = fmt.Appendf(bytes.TrimSuffix(text, []byte(",")), `],"count":%d`, len(sight.Blocks))
	if sight.Truncated {
		text = append(text, `,"truncated":true`...)
	}
	if len(sight.Counts) > 0 {
		text = append(text, `,"counts":{`...)
		for _, c := range sight.Counts {
			text = fmt.Appendf(text, `"%s":%d,`, name(c.Block), c.Count)
		}
		text[len(text)-1] = '}'
		if sight.Truncated {
			const note = `,"note":"Only the nearest %d are listed; counts covers the whole radius. Give names to find a kind, or a higher limit."`
			text = fmt.Appendf(text, note, len(sight.Blocks))
		}
	}
	return append(text, '}')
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

func (s *server) nearbyEntities(ctx context.Context, in toolwire.LookInput) (list entityList, err error) {
	seen, err := view(s, func(w Agents) ([]agentcmd.Entity, error) { return w.NearbyEntities(in.ID, in.Radius) })
	list.Truncated = len(seen) == s.book.Rules().MaxSightings
	if limit := s.limit(ctx, in); limit > 0 && len(seen) > limit {
		seen, list.Truncated = seen[:limit], true
	}
	list.Entities, list.Count = make([]entity, len(seen)), len(seen)
	for i, e := range seen {
		list.Entities[i] = entity{e.Kind, e.ID, e.Name, e.Position, e.Item}
	}
	return list, err
}
