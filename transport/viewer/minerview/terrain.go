package minerview

import (
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// The box of terrain that is drawn, in blocks.
const (
	reach    = 10 // to each side of the agent
	below    = 5  // the ground
	above    = 16 // the ground
	headroom = 4  // above an agent that is higher than that
)

// A terrain is a box of cells: columns from the bottom up, in order of x and then y.
type terrain struct {
	agentcmd.Cell     // its lowest corner
	Side          int `json:"side"`
	Height        int `json:"height"`
	// Ground is the z at which an agent would stand, if it is in the air, and else its own.
	Ground int                         `json:"ground"`
	Runs   []int                       `json:"runs"` // pairs of a block and how many cells in a row hold it
	Names  map[agentcmd.BlockID]string `json:"names"`

	blocks []agentcmd.BlockID
}

// readTerrain copies the cells round an agent, down to the ground however high it flies.
func readTerrain(w *voxel.World, agent agentcmd.Cell) *terrain {
	t := &terrain{Side: 2*reach + 1, Ground: groundBelow(w, agent)}
	t.Cell = agentcmd.Cell{X: agent.X - reach, Y: agent.Y - reach, Z: t.Ground - below}
	t.Height = max(t.Ground+above, agent.Z+headroom) + 1 - t.Z
	t.blocks = make([]agentcmd.BlockID, t.Side*t.Side*t.Height)
	i := 0
	for column := range slices.Chunk(t.blocks, t.Height) {
		w.ReadColumn(t.Add(i/t.Side, i%t.Side, 0), column)
		i++
	}
	return t
}

// groundBelow takes the median of nine columns round a cell, so that neither a tree nor a shaft counts as the ground.
func groundBelow(w *voxel.World, cell agentcmd.Cell) int {
	column := make([]agentcmd.BlockID, min(max(cell.Z, 0), voxel.Height))
	var levels [9]int
	for i := range levels {
		w.ReadColumn(agentcmd.Cell{X: cell.X + (i/3-1)*reach/2, Y: cell.Y + (i%3-1)*reach/2}, column)
		z := len(column)
		for z > 0 && column[z-1] == agentcmd.Air {
			z--
		}
		levels[i] = z
	}
	slices.Sort(levels[:])
	return levels[len(levels)/2]
}

// index returns a cell's place in the box, if it has one.
func (t *terrain) index(cell agentcmd.Cell) (int, bool) {
	x, y, z := cell.X-t.X, cell.Y-t.Y, cell.Z-t.Z
	return (x*t.Side+y)*t.Height + z, min(x, y, z) >= 0 && max(x, y) < t.Side && z < t.Height
}

// block returns air for a cell outside the box.
func (t *terrain) block(cell agentcmd.Cell) agentcmd.BlockID {
	if i, ok := t.index(cell); ok {
		return t.blocks[i]
	}
	return agentcmd.Air
}

func (t *terrain) pack(book *agentcmd.Rulebook) {
	t.Names = map[agentcmd.BlockID]string{}
	for i, id := range t.blocks {
		if i > 0 && id == t.blocks[i-1] {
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
