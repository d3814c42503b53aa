package voxel

import (
	"fmt"
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// Reseed generates the hidden terrain again from another seed. A chunk stays as
// it is if it has an edit, or if any part of it is within sight or reach of an
// agent. So every agent sees what it saw before, and hills and caves may not line
// up where old and new chunks meet.
func (w *World) Reseed(seed uint64) {
	g, rules := &w.terrain, w.Rulebook().Rules()
	kept := map[chunkKey]uint64{}
	keep := func(key chunkKey) {
		if old := g.seedOf(key); old != seed {
			kept[key] = old
		}
	}
	for key := range g.edits {
		keep(key)
	}
	for _, agent := range w.Agents() {
		g.chunksNear(agent.Position, max(rules.MaxRadius, rules.Reach, rules.Height+1), keep)
	}
	g.generator.seed, g.oldSeeds = seed, kept
	g.clearCache()
	w.emit(Event{Kind: Reseeded})
	w.record(Input{Kind: InputReseed, Seed: seed})
}

// CloneWithSeed is [World.Clone] and then [World.Reseed]. A player that searches
// ahead on such a copy cannot learn of terrain that no agent can see.
func (w *World) CloneWithSeed(seed uint64) *World {
	clone := w.Clone()
	clone.Reseed(seed)
	return clone
}

func (g *chunkStore) seedOf(key chunkKey) uint64 {
	if seed, ok := g.oldSeeds[key]; ok {
		return seed
	}
	return g.generator.seed
}

// chunksNear visits the chunks that a sphere touches. It leaves out the sky, which
// is the same on every seed.
func (g *chunkStore) chunksNear(centre agentcmd.Vec, radius float64, visit func(chunkKey)) {
	clamp := func(f float64, corner int) float64 { return min(max(f, float64(corner)), float64(corner+chunkSide)) }
	extent := int(radius) + 1
	lo, hi := centre.Cell().Add(-extent, -extent, -extent), centre.Cell().Add(extent, extent, extent)
	for x := lo.X &^ (chunkSide - 1); x <= hi.X; x += chunkSide {
		for y := lo.Y &^ (chunkSide - 1); y <= hi.Y; y += chunkSide {
			for z := max(lo.Z, 0) &^ (chunkSide - 1); z <= hi.Z && z < skyLevel; z += chunkSide {
				nearest := agentcmd.Vec{X: clamp(centre.X, x), Y: clamp(centre.Y, y), Z: clamp(centre.Z, z)}
				if nearest.Distance(centre) <= radius {
					visit(keyOf(agentcmd.Cell{X: x, Y: y, Z: z}))
				}
			}
		}
	}
}

// A savedSeed lists the chunks that are still generated from an earlier seed.
type savedSeed struct {
	Seed    uint64   `json:"seed,string"`
	Corners [][3]int `json:"corners"`
}

func (g *chunkStore) saveOldSeeds() (saved []savedSeed) {
	corners := map[uint64][][3]int{}
	for _, key := range slices.Sorted(maps.Keys(g.oldSeeds)) {
		seed, corner := g.oldSeeds[key], key.corner()
		corners[seed] = append(corners[seed], [3]int{corner.X, corner.Y, corner.Z})
	}
	for _, seed := range slices.Sorted(maps.Keys(corners)) {
		saved = append(saved, savedSeed{seed, corners[seed]})
	}
	return saved
}

func (g *chunkStore) loadOldSeeds(saved []savedSeed) error {
	g.oldSeeds = map[chunkKey]uint64{}
	for _, s := range saved {
		for _, xyz := range s.Corners {
			corner := agentcmd.Cell{X: xyz[0], Y: xyz[1], Z: xyz[2]}
			key := keyOf(corner)
			if _, twice := g.oldSeeds[key]; twice || key.corner() != corner {
				return fmt.Errorf("oldSeeds: chunk %v is misplaced, or listed twice", corner)
			}
			g.oldSeeds[key] = s.Seed
		}
	}
	return nil
}
