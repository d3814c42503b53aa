package voxel

import "github.com/agentworlds/agentworlds/agentcmd"

const (
	seaLevel = 56
	skyLevel = 96 // above every hill and tree

	caveRoof  = 5 // blocks of ground above the highest cave
	caveFloor = 4
	caveWidth = unit / 9

	plot = 8 // the side of the square that has at most one tree, and all its leaves

	// Distances from a spawn point.
	clearing  = 6  // no trees nearer than this
	grove     = 14 // level ground, and a tree on every plot
	foothills = 46 // hills at full height
)

// hills generates one chunk of [Hills].
type hills struct {
	corner agentcmd.Cell
	blocks *chunkBlocks

	relief      [3]noiseSquare
	tunnels     [2][2]noiseSquare // two fields, at the chunk's floor and ceiling
	forest      noiseSquare
	ores, trees noiseField
}

func newHills(g generator, corner agentcmd.Cell, blocks *chunkBlocks) *hills {
	h := &hills{corner: corner, blocks: blocks, ores: g.noiseField(0), trees: g.noiseField(1)}
	h.forest = g.noiseField(2).noiseSquare(corner.X, corner.Y, 0, 6)
	for i, bits := range [...]int{7, 5, 4} {
		h.relief[i] = g.noiseField(3+uint64(i)).noiseSquare(corner.X, corner.Y, 0, bits)
	}
	for i := range h.tunnels {
		for up := range h.tunnels[i] {
			h.tunnels[i][up] = g.noiseField(6+uint64(i)).noiseSquare(corner.X, corner.Y, corner.Z>>chunkBits+up, 4+i)
		}
	}
	return h
}

func (h *hills) fill() bool {
	for x := h.corner.X; x < h.corner.X+chunkSide; x++ {
		for y := h.corner.Y; y < h.corner.Y+chunkSide; y++ {
			h.fillColumn(x, y)
		}
	}
	for x := h.corner.X; x < h.corner.X+chunkSide; x += plot {
		for y := h.corner.Y; y < h.corner.Y+chunkSide; y += plot {
			h.plant(x, y)
		}
	}
	for _, spawn := range spawnPoints() {
		h.put(spawn.Add(2, 2, -13), coalOre)
		h.put(spawn.Add(3, 2, -15), ironOre)
	}
	return *h.blocks != chunkBlocks{}
}

func spawnPoints() [2]agentcmd.Cell { return [2]agentcmd.Cell{{Z: 70}, {X: 100, Y: 100, Z: 70}} }

// fromSpawn returns the distance to the nearer spawn point, measured to an octagon.
func fromSpawn(x, y int) int {
	nearest := foothills
	for _, spawn := range spawnPoints() {
		dx, dy := max(x-spawn.X, spawn.X-x), max(y-spawn.Y, spawn.Y-y)
		nearest = min(nearest, max(dx, dy)+min(dx, dy)*3/8)
	}
	return nearest
}

// surface returns the height of a column's top block.
func (h *hills) surface(x, y int) int {
	rise := 14*h.relief[0].at(x, y) + 7*h.relief[1].at(x, y) + 2*h.relief[2].at(x, y)
	rise = rise * max(0, fromSpawn(x, y)-grove) / (foothills - grove)
	return plainLevel + (rise+unit/2)>>unitBits
}

func (h *hills) fillColumn(x, y int) {
	top := h.surface(x, y)
	if h.corner.Z > max(top, seaLevel) {
		return
	}
	cover, soil := grass, dirt
	if top <= seaLevel+1 {
		cover, soil = sand, sand
	}
	// A tunnel runs where two smooth fields are both near zero.
	a0, a1, b0, b1 := h.tunnels[0][0].at(x, y), h.tunnels[0][1].at(x, y), h.tunnels[1][0].at(x, y), h.tunnels[1][1].at(x, y)
	tunnel := func(up int) bool {
		a, b := lerp(a0, a1, up*unit/chunkSide), lerp(b0, b1, up*unit/chunkSide)
		return a*a+b*b < caveWidth*caveWidth
	}
	column := h.blocks[indexOf(agentcmd.Cell{X: x, Y: y}):][:chunkSide]
	for up := range column {
		switch z := h.corner.Z + up; {
		case z > top:
			if z <= seaLevel {
				column[up] = water
			}
		case z == top:
			column[up] = cover
		case z >= top-soilDepth:
			column[up] = soil
		case z == 0:
			column[up] = obsidian
		case z < caveFloor || z > top-caveRoof || !tunnel(up):
			column[up] = rock(h.ores.hash(x, y, z))
		}
	}
}

// rock is 3% coal, 1.5% iron, 0.49% gold and 0.01% diamond.
func rock(hash uint64) agentcmd.BlockID {
	switch roll := hash >> 32 * 10_000 >> 32; {
	case roll >= 500:
		return stone
	case roll >= 200:
		return coalOre
	case roll >= 50:
		return ironOre
	case roll >= 1:
		return goldOre
	}
	return diamondOre
}

// plant may grow a tree on the plot whose lowest corner is (x, y).
func (h *hills) plant(x, y int) {
	roll := h.trees.hash(x, y, 0)
	x, y = x+2+int(roll&3), y+2+int(roll>>2&3)
	height, forestRoll := 4+int(roll>>4&0xff)%3, int(roll>>16&(2*unit-1))-unit
	base, distance := agentcmd.Cell{X: x, Y: y, Z: h.surface(x, y)}, fromSpawn(x, y)
	if base.Z <= seaLevel+1 || distance < clearing || distance > grove && forestRoll > h.forest.at(x, y)-unit/4 {
		return
	}
	for up := height - 1; up <= height+1; up++ {
		spread := min(2, height+2-up)
		for dx := -spread; dx <= spread; dx++ {
			for dy := -spread; dy <= spread; dy++ {
				if dx*dx+dy*dy < 2*spread*spread {
					h.put(base.Add(dx, dy, up), oakLeaves)
				}
			}
		}
	}
	for up := 1; up <= height; up++ {
		h.put(base.Add(0, 0, up), oakLog)
	}
}

// put sets a cell, if it is in this chunk.
func (h *hills) put(at agentcmd.Cell, block agentcmd.BlockID) {
	if keyOf(at) == keyOf(h.corner) {
		h.blocks[indexOf(at)] = block
	}
}
