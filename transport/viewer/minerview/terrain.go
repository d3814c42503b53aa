package minerview

import (
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// The box of terrain that is drawn, in blocks from the agent's cell.
const (
	reach = 10
	below = 5
	above = 16
)

// A terrain is a box of cells: columns from the bottom up, in order of x and then y.
type terrain struct {
	agentcmd.Cell                             // its lowest corner
	Side          int                         `json:"side"`
	Height        int                         `json:"height"`
	Runs          []int                       `json:"runs"` // pairs of a block and how many cells in a row hold it
	Names         map[agentcmd.BlockID]string `json:"names"`
}

func terrainAround(centre agentcmd.Cell) *terrain {
	return &terrain{Cell: centre.Add(-reach, -reach, -below), Side: 2*reach + 1, Height: below + 1 + above}
}

// index returns a cell's place in the box, if it has one.
func (t *terrain) index(cell agentcmd.Cell) (int, bool) {
	x, y, z := cell.X-t.X, cell.Y-t.Y, cell.Z-t.Z
	return (x*t.Side+y)*t.Height + z, min(x, y, z) >= 0 && max(x, y) < t.Side && z < t.Height
}

func (t *terrain) read(w *voxel.World) []agentcmd.BlockID {
	blocks := make([]agentcmd.BlockID, t.Side*t.Side*t.Height)
	i := 0
	for column := range slices.Chunk(blocks, t.Height) {
		w.ReadColumn(t.Add(i/t.Side, i%t.Side, 0), column)
		i++
	}
	return blocks
}

func (t *terrain) pack(blocks []agentcmd.BlockID, book *agentcmd.Rulebook) {
	t.Names = map[agentcmd.BlockID]string{}
	for i, id := range blocks {
		if i > 0 && id == blocks[i-1] {
			t.Runs[len(t.Runs)-1]++
			continue
		}
		t.Runs = append(t.Runs, int(id), 1)
		if _, named := t.Names[id]; !named {
			block, _ := book.Block(id)
			t.Names[id] = block.Name
		}
	}
}
