package minertools

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolschema"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
)

type mapInput struct {
	toolwire.AgentInput
	Radius *int `json:"radius"`
}

type surfaceMap struct {
	Position agentcmd.Vec      `json:"position"`
	FirstX   int               `json:"first_column_x"`
	FirstY   int               `json:"first_row_y"`
	Rows     []string          `json:"rows"`
	Heights  []string          `json:"heights"`
	Legend   map[string]string `json:"legend"`
}

func (s *server) getMap(_ context.Context, in mapInput) (surfaceMap, error) {
	radius := *cmp.Or(in.Radius, new(min(toolschema.MapRadius, int(s.book.Rules().MaxRadius))))
	var agent agentcmd.Agent
	tops, err := view(s, func(w Agents) (_ []agentcmd.Sighting, err error) {
		if agent, err = w.Observe(in.ID); err != nil {
			return nil, err
		}
		return w.Surface(in.ID, radius)
	})
	if err != nil {
		return surfaceMap{}, err
	}
	m := surfaceMap{Position: rounded(agent.Position), FirstX: tops[0].At.X, FirstY: tops[0].At.Y, Legend: map[string]string{}}
	for row := range slices.Chunk(tops, 2*radius+1) {
		var symbols, heights []string
		for _, top := range row {
			symbol, name := s.symbol(top.Block)
			height := strconv.Itoa(top.At.Z)
			if top.Block == agentcmd.Air {
				height = "-"
			}
			m.Legend[symbol] = name
			symbols, heights = append(symbols, symbol), append(heights, height)
		}
		m.Rows, m.Heights = append(m.Rows, strings.Join(symbols, "")), append(m.Heights, strings.Join(heights, " "))
	}
	return m, nil
}

func (s *server) symbol(id agentcmd.BlockID) (symbol, meaning string) {
	if id == agentcmd.Air {
		return ".", "nothing in sight"
	}
	if symbol, ok := s.symbols[id]; ok {
		block, _ := s.book.Block(id)
		return symbol, block.Name
	}
	return "?", "other"
}

// mapSymbols gives each kind of block a character, from its name if one is free. A kind has
// the same one on every map.
func mapSymbols(catalog agentcmd.Catalog) map[agentcmd.BlockID]string {
	const spare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789#$%*+=^~"
	symbols, taken := map[agentcmd.BlockID]string{}, map[rune]bool{'_': true}
	for _, block := range catalog.Blocks {
		if block.ID == agentcmd.Air {
			continue
		}
		initial := block.Name[:1]
		for _, r := range strings.ToUpper(initial) + strings.ToLower(initial) + block.Name[strings.LastIndex(block.Name, "_")+1:] + spare {
			if !taken[r] {
				symbols[block.ID], taken[r] = string(r), true
				break
			}
		}
	}
	return symbols
}
