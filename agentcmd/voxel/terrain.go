package voxel

import (
	"fmt"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// A Terrain names a generator and its version. What a name generates never changes.
type Terrain string

const (
	// Hills has hills, lakes, trees, caves and ores. Around (0, 0) and (100, 100)
	// the ground is level, with its top block at z = 63, and trees and ore are
	// within 20 blocks of z = 70.
	Hills Terrain = "hills/1"
	// Flat is grass at z = 63, three layers of dirt, and stone, on every seed.
	Flat Terrain = "flat/1"
)

// The blocks of the terrain, by their ids in the default catalog.
const (
	water      agentcmd.BlockID = 1
	sand       agentcmd.BlockID = 2
	dirt       agentcmd.BlockID = 5
	stone      agentcmd.BlockID = 6
	coalOre    agentcmd.BlockID = 7
	ironOre    agentcmd.BlockID = 8
	goldOre    agentcmd.BlockID = 9
	diamondOre agentcmd.BlockID = 10
	obsidian   agentcmd.BlockID = 11
	grass      agentcmd.BlockID = 16
	oakLog     agentcmd.BlockID = 24
	oakLeaves  agentcmd.BlockID = 26
)

const (
	plainLevel = 63
	soilDepth  = 3
)

type generator struct {
	name Terrain
	seed uint64
}

func (g generator) validate(book *agentcmd.Rulebook) error {
	needs := []agentcmd.BlockID{dirt, stone, grass}
	switch g.name {
	case Flat:
	case Hills:
		needs = append(needs, water, sand, coalOre, ironOre, goldOre, diamondOre, obsidian, oakLog, oakLeaves)
	default:
		return fmt.Errorf("the terrain %.40q is not %s or %s", g.name, Hills, Flat)
	}
	for _, id := range needs {
		if _, ok := book.Block(id); !ok {
			return fmt.Errorf("the terrain %s needs block %d, which is not in the catalog", g.name, id)
		}
	}
	return nil
}

// fill generates the chunk whose lowest cell is corner, and reports whether it has any blocks.
func (g generator) fill(corner agentcmd.Cell, blocks *chunkBlocks) bool {
	*blocks = chunkBlocks{}
	if g.name == Flat {
		return fillFlat(corner.Z, blocks)
	}
	return corner.Z < skyLevel && newHills(g, corner, blocks).fill()
}

func fillFlat(bottom int, blocks *chunkBlocks) bool {
	if bottom > plainLevel {
		return false
	}
	for i := range blocks {
		switch z := bottom + i%chunkSide; {
		case z == plainLevel:
			blocks[i] = grass
		case z >= plainLevel-soilDepth:
			blocks[i] = dirt
		default:
			blocks[i] = stone
		}
	}
	return true
}
