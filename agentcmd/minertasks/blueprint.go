package minertasks

import (
	"fmt"
	"iter"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

const air = "Air"

// legend names the block for each character of a blueprint. The item that places it has the same name.
var legend = map[rune]string{'C': "Cobblestone", 'P': "Oak_Planks", '.': air}

// A blueprint says what each cell of a box must hold.
type blueprint struct {
	corner agentcmd.Cell // the lowest
	// layers go upwards. As on a map, x rises along a row, and y falls from row to row.
	layers [][]string
	// percent is what the blocks earn together, short of the goal.
	percent int
}

// cells yields each cell with the name of its block, from the bottom up.
func (b *blueprint) cells() iter.Seq2[agentcmd.Cell, string] {
	return func(yield func(agentcmd.Cell, string) bool) {
		for z, rows := range b.layers {
			for i, row := range rows {
				for x, symbol := range row {
					if !yield(b.corner.Add(x, len(rows)-1-i, z), legend[symbol]) {
						return
					}
				}
			}
		}
	}
}

// built returns the share of its blocks that are in place. Each cell that should be empty
// and is not cancels one of them, so the share is 1 only if every cell is right.
func (b *blueprint) built(w *voxel.World) float64 {
	blocks, right := 0, 0
	for at, want := range b.cells() {
		got, _ := w.Rulebook().Block(w.Block(at))
		if want != air {
			blocks++
		}
		switch {
		case want != air && got.Name == want:
			right++
		case want == air && got.Name != air:
			right--
		}
	}
	return float64(max(right, 0)) / float64(blocks)
}

func (b *blueprint) describe() string {
	rows := b.layers[0]
	var text strings.Builder
	fmt.Fprintf(&text, "In each layer of the blueprint, x rises from %d to %d along a row, and y falls from %d to %d from row to row. "+
		"C is %s, P is %s, and a dot must be empty.\n",
		b.corner.X, b.corner.X+len(rows[0])-1, b.corner.Y+len(rows)-1, b.corner.Y, legend['C'], legend['P'])
	for z, rows := range b.layers {
		fmt.Fprintf(&text, "z = %d:\n%s\n", b.corner.Z+z, strings.Join(rows, "\n"))
	}
	return text.String() + fmt.Sprintf("The exact hut scores 1. Short of that, the most blocks that are in place at once earn their share of %g, "+
		"less one block for each dot that is filled.", float64(b.percent)/100)
}
