package voxel

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
)

const (
	chunkBits   = 4
	chunkSide   = 1 << chunkBits
	chunkVolume = chunkSide * chunkSide * chunkSide
)

// A chunkBlocks holds a chunk's blocks. Each column is contiguous.
type chunkBlocks [chunkVolume]agentcmd.BlockID

func indexOf(at agentcmd.Cell) int {
	return at.X&(chunkSide-1)<<(2*chunkBits) | at.Y&(chunkSide-1)<<chunkBits | at.Z&(chunkSide-1)
}

// A chunkKey packs a chunk's x and y in 24 bits each, and its z in 16.
type chunkKey uint64

func keyOf(at agentcmd.Cell) chunkKey {
	const mask = 1<<24 - 1
	return chunkKey(at.X>>chunkBits&mask)<<40 | chunkKey(at.Y>>chunkBits&mask)<<16 | chunkKey(at.Z>>chunkBits)
}

// corner returns the chunk's lowest cell.
func (k chunkKey) corner() agentcmd.Cell {
	return agentcmd.Cell{X: int(int64(k)>>40) * chunkSide, Y: int(int64(k)<<24>>40) * chunkSide, Z: int(uint16(k)) * chunkSide}
}

// A chunk is generated terrain with its edits applied.
type chunk struct {
	key    chunkKey
	blocks *chunkBlocks
	shared bool // with a clone or other empty chunks, so copied before a write
	used   bool // since the clock hand last passed it
}

// An edit is a block that differs from the generated one.
type edit struct {
	index     uint16
	block     agentcmd.BlockID
	generated agentcmd.BlockID // set when the chunk is loaded
}

// A chunkStore holds the terrain. Its state is the seeds and the edits. The chunks
// are a cache, with CLOCK (second-chance) eviction.
type chunkStore struct {
	generator generator
	lo, hi    agentcmd.Cell
	// oldSeeds has the chunks that a reseed left as they were. Clones share it, so
	// it is replaced and never changed.
	oldSeeds map[chunkKey]uint64

	edits     map[chunkKey][]edit // each in order of index
	editCount int
	maxEdits  int

	chunks    map[chunkKey]*chunk
	ring      []*chunk
	clockHand int
	maxChunks int
	recent    [1024]*chunk // a direct-mapped cache in front of the map
	air       *chunkBlocks // shared by all empty chunks
	spare     *chunkBlocks // an evicted buffer, for reuse
}

func newChunkStore(g generator, lo, hi agentcmd.Cell, maxChunks, maxEdits int) chunkStore {
	return chunkStore{
		generator: g, lo: lo, hi: hi, maxChunks: maxChunks, maxEdits: maxEdits,
		edits: map[chunkKey][]edit{}, chunks: map[chunkKey]*chunk{}, air: new(chunkBlocks),
	}
}

func (g *chunkStore) contains(at agentcmd.Cell) bool {
	return g.lo.X <= at.X && at.X <= g.hi.X && g.lo.Y <= at.Y && at.Y <= g.hi.Y && g.lo.Z <= at.Z && at.Z <= g.hi.Z
}

func (g *chunkStore) block(at agentcmd.Cell) agentcmd.BlockID {
	if !g.contains(at) {
		return agentcmd.Air
	}
	return g.chunk(keyOf(at)).blocks[indexOf(at)]
}

func (g *chunkStore) readColumn(at agentcmd.Cell, blocks []agentcmd.BlockID) {
	for len(blocks) > 0 {
		n := 1
		if g.contains(at) {
			i := indexOf(at)
			n = copy(blocks, g.chunk(keyOf(at)).blocks[i:i+min(chunkSide-at.Z&(chunkSide-1), g.hi.Z+1-at.Z)])
		} else {
			blocks[0] = agentcmd.Air
		}
		blocks, at.Z = blocks[n:], at.Z+n
	}
}

// set changes a cell that is in bounds, and returns what it held.
func (g *chunkStore) set(at agentcmd.Cell, block agentcmd.BlockID) (was agentcmd.BlockID, err error) {
	c, index := g.chunk(keyOf(at)), uint16(indexOf(at))
	if was = c.blocks[index]; was == block {
		return was, nil
	}
	edits := g.edits[c.key]
	i, edited := slices.BinarySearchFunc(edits, index, func(e edit, index uint16) int { return cmp.Compare(e.index, index) })
	switch {
	case !edited && g.editCount >= g.maxEdits:
		return was, fmt.Errorf("%w: the limit is %d", ErrTooManyEdits, g.maxEdits)
	case !edited:
		g.edits[c.key] = slices.Insert(edits, i, edit{index, block, was})
		g.editCount++
	case edits[i].generated != block:
		edits[i].block = block
	case len(edits) == 1:
		delete(g.edits, c.key)
		g.editCount--
	default:
		g.edits[c.key] = slices.Delete(edits, i, i+1)
		g.editCount--
	}
	if c.shared {
		c.blocks, c.shared = new(*c.blocks), false
	}
	c.blocks[index] = block
	return was, nil
}

func (g *chunkStore) chunk(key chunkKey) *chunk {
	recent := &g.recent[key>>40&15<<6|key>>16&15<<2|key&3]
	if *recent == nil || (*recent).key != key {
		if *recent = g.chunks[key]; *recent == nil {
			*recent = g.load(key)
		}
	}
	(*recent).used = true
	return *recent
}

func (g *chunkStore) load(key chunkKey) *chunk {
	c := g.allocate()
	if g.spare == nil {
		g.spare = new(chunkBlocks)
	}
	edits := g.edits[key]
	if filled := (generator{g.generator.name, g.seedOf(key)}).fill(key.corner(), g.spare); !filled && len(edits) == 0 {
		*c = chunk{key: key, blocks: g.air, shared: true}
	} else {
		*c, g.spare = chunk{key: key, blocks: g.spare}, nil
	}
	for i, e := range edits {
		edits[i].generated, c.blocks[e.index] = c.blocks[e.index], e.block
	}
	g.chunks[key] = c
	return c
}

// allocate returns a free entry in the ring, evicting a chunk if it is full.
func (g *chunkStore) allocate() *chunk {
	if len(g.ring) < g.maxChunks {
		g.ring = append(g.ring, &chunk{})
		return g.ring[len(g.ring)-1]
	}
	for {
		c := g.ring[g.clockHand]
		g.clockHand = (g.clockHand + 1) % len(g.ring)
		if c.used {
			c.used = false
			continue
		}
		delete(g.chunks, c.key)
		if !c.shared {
			g.spare = c.blocks
		}
		return c
	}
}

// clone shares the loaded chunks until either side writes to one.
func (g *chunkStore) clone() chunkStore {
	clone := chunkStore{
		generator: g.generator, oldSeeds: g.oldSeeds, lo: g.lo, hi: g.hi, maxChunks: g.maxChunks, maxEdits: g.maxEdits,
		edits: make(map[chunkKey][]edit, len(g.edits)), editCount: g.editCount,
		chunks: make(map[chunkKey]*chunk, len(g.ring)), ring: make([]*chunk, len(g.ring)), air: g.air,
	}
	for key, edits := range g.edits {
		clone.edits[key] = slices.Clone(edits)
	}
	copies := make([]chunk, len(g.ring))
	for i, c := range g.ring {
		c.shared = true
		copies[i] = *c
		clone.ring[i], clone.chunks[c.key] = &copies[i], &copies[i]
	}
	return clone
}

func (g *chunkStore) clearCache() {
	g.chunks, g.ring, g.clockHand = map[chunkKey]*chunk{}, nil, 0
	clear(g.recent[:])
}
