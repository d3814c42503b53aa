package voxel_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// region returns the full columns of the 64 by 64 blocks around a point.
func region(w *voxel.World, x, y int) []agentcmd.BlockID {
	blocks := make([]agentcmd.BlockID, 64*64*voxel.Height)
	for i := range 64 * 64 {
		w.ReadColumn(cell(x-32+i/64, y-32+i%64, 0), blocks[i*voxel.Height:][:voxel.Height])
	}
	return blocks
}

// Saves hold only edits, so a line of the fixture may never change. A new
// generator gets a new name, and lines of its own.
func TestATerrainNeverChanges(t *testing.T) {
	file, err := os.ReadFile("testdata/terrain.txt")
	require.NoError(t, err)
	lines := slices.Collect(strings.Lines(string(file)))
	require.NotEmpty(t, lines)
	for _, line := range lines {
		var cfg voxel.Config
		var x, y int
		var want string
		_, err := fmt.Sscan(line, &cfg.Terrain, &cfg.Seed, &x, &y, &want)
		require.NoError(t, err)
		var raw []byte
		for _, block := range region(newWorld(t, cfg), x, y) {
			raw = binary.LittleEndian.AppendUint16(raw, uint16(block))
		}
		assert.Equal(t, want, fmt.Sprintf("%x", sha256.Sum256(raw)), line)
	}
}

func TestSpawnPointsHaveAirGroundTreesAndOre(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 100 {
		w := newWorld(t, voxel.Config{Seed: random.Uint64()})
		for _, at := range []agentcmd.Vec{vec(0, 0, 70), vec(100, 100, 70)} {
			id := spawn(t, w, at)
			for name, least := range map[string]int{"Grass": 300, "Oak_Log": 16, "Stone": 300, "Coal_Ore": 1, "Iron_Ore": 1} {
				block, _ := w.Rulebook().BlockID(name)
				sight, err := w.NearbyBlocks(id, agentcmd.Query{Radius: 20, Only: []agentcmd.BlockID{block}, Limit: least})
				require.NoError(t, err)
				require.Len(t, sight.Blocks, least, "%s near %v on seed %d", name, at, w.Seed())
			}
			sight, err := w.NearbyBlocks(id, agentcmd.Query{Radius: 2.5})
			require.NoError(t, err)
			require.Empty(t, sight.Blocks)
		}
	}
}

func TestHillsHaveCavesAndOresInProportion(t *testing.T) {
	w := newWorld(t, voxel.Config{Seed: 3})
	deep, total := map[string]float64{}, 0.0
	for i, id := range region(w, 500, -500) {
		if z := i % voxel.Height; z >= 4 && z < 36 {
			block, _ := w.Rulebook().Block(id)
			deep[block.Name]++
			total++
		}
	}
	assert.InDelta(t, 0.03, deep["Air"]/total, 0.025)
	for ore, share := range map[string]float64{"Coal_Ore": 0.03, "Iron_Ore": 0.015, "Gold_Ore": 0.0049} {
		assert.InEpsilon(t, share, deep[ore]/total, 0.15, ore)
	}
	assert.InDelta(t, 13, deep["Diamond_Ore"], 10)
}

// An agent with nothing gets every ingredient by mining, and makes every recipe.
func TestEveryRecipeCanBeReached(t *testing.T) {
	w := newWorld(t, voxel.Config{})
	id, book := spawn(t, w, vec(0, 0, 70)), w.Rulebook()
	catalog := book.Catalog()
	do := func(cmd agentcmd.Command) {
		act(t, w, id, cmd)
		require.Empty(t, runUntilIdle(t, w, time.Second).Outcomes[0].Failure())
	}
	held := func(name string) int {
		item, _ := book.ItemID(name)
		return observe(t, w, id).Inventory.Count(item)
	}
	var craft func(agentcmd.Recipe)
	fetch := func(item string) {
		if i := slices.IndexFunc(catalog.Recipes, func(r agentcmd.Recipe) bool { return r.Result.Item == item }); i >= 0 {
			craft(catalog.Recipes[i])
			return
		}
		source, _ := book.BlockID(item)
		sight, err := w.NearbyBlocks(id, agentcmd.Query{Radius: 64, Only: []agentcmd.BlockID{source}, Limit: 1})
		require.NoError(t, err)
		do(agentcmd.Goto{To: sight.Blocks[0].At.Floor(), Dig: true, Reach: true})
		do(agentcmd.Mine{At: sight.Blocks[0].At})
	}
	craft = func(r agentcmd.Recipe) {
		for _, part := range slices.Repeat(r.Ingredients, 2) { // sticks use up planks
			for held(part.Item) < part.Quantity {
				fetch(part.Item)
			}
		}
		do(agentcmd.Craft{Recipe: r.ID})
	}
	for _, recipe := range catalog.Recipes {
		craft(recipe)
		assert.Positive(t, held(recipe.Result.Item), recipe.Name)
	}
}

func TestReadColumnAgreesWithBlock(t *testing.T) {
	rules := agentcmd.DefaultRules()
	rules.Min, rules.Max = cell(-20, -20, 3), cell(20, 20, 61)
	w := newWorld(t, voxel.Config{Agents: agentcmd.Config{Rules: &rules}})
	for _, from := range []agentcmd.Cell{cell(-1, -17, -5), cell(20, 0, 33), cell(21, 0, 0)} {
		column := slices.Repeat([]agentcmd.BlockID{99}, 300)
		w.ReadColumn(from, column)
		for up, block := range column {
			require.Equal(t, w.Block(from.Add(0, 0, up)), block)
		}
	}
	assert.Equal(t, agentcmd.Air, w.Block(cell(0, 0, 62)))
}

func TestTravelKeepsFewChunksAndAllEdits(t *testing.T) {
	w := newWorld(t, voxel.Config{MaxChunks: 64})
	require.NoError(t, w.SetBlock(cell(0, 0, 200), stoneBlock))
	id := spawn(t, w, vec(0, 0, 100))
	act(t, w, id, agentcmd.Move{To: vec(-100_000, 0, 100)})
	assert.Empty(t, runUntilIdle(t, w, time.Second).Outcomes[0].Failure())
	assert.Equal(t, voxel.Stats{Chunks: 64, Edits: 1}, w.Stats())
	assert.Equal(t, stoneBlock, w.Block(cell(0, 0, 200)))
	assert.Equal(t, agentcmd.Air, w.Block(cell(0, 0, 216)))
}

func TestTheDefaultChunkLimitFollowsTheCrew(t *testing.T) {
	w := flat(t)
	_, err := w.Despawn(spawn(t, w, vec(0, 0, 100)))
	require.NoError(t, err)
	spawn(t, w, vec(0, 0, 100))
	spawn(t, w, vec(0, 0, 100))
	for _, w := range []*voxel.World{w, w.Clone(), restore(t, voxel.Config{}, save(t, w))} {
		for x := range 5000 {
			w.Block(cell(16*x, 0, 100))
		}
		assert.Equal(t, 4096+2*4, w.Stats().Chunks)
	}
}

func TestGotoCrossesHills(t *testing.T) {
	for seed := range uint64(4) {
		w := newWorld(t, voxel.Config{Seed: seed})
		act(t, w, spawn(t, w, vec(0, 0, 64)),
			agentcmd.Goto{To: vec(100.5, 100.5, 64)}, agentcmd.Goto{To: vec(-300, 200, 20), Dig: true}, agentcmd.Goto{To: vec(0, 0, 70), Dig: true})
		for _, outcome := range runUntilIdle(t, w, time.Second).Outcomes {
			assert.Empty(t, outcome.Failure(), "seed %d", seed)
		}
	}
}

func TestVisionShowsAnEditAtOnce(t *testing.T) {
	w := flat(t)
	id := spawn(t, w, vec(0.5, 0.5, 64))
	look := func() []agentcmd.Sighting {
		sight, err := w.NearbyBlocks(id, agentcmd.Query{Radius: 1})
		require.NoError(t, err)
		return sight.Blocks
	}
	assert.Equal(t, []agentcmd.Sighting{{At: cell(0, 0, 63), Block: grassBlock}}, look())
	require.NoError(t, w.SetBlock(cell(0, 0, 63), agentcmd.Air))
	assert.Empty(t, look())
}

func TestSetBlockRefusals(t *testing.T) {
	w := newWorld(t, voxel.Config{Terrain: voxel.Flat, MaxEdits: 1})
	id := spawn(t, w, vec(0, 0, 64))
	assert.ErrorIs(t, w.SetBlock(cell(-1, -1, 65), stoneBlock), agentcmd.ErrBlocked)
	assert.ErrorIs(t, w.SetBlock(cell(0, 0, 256), stoneBlock), agentcmd.ErrBadInput)
	assert.ErrorIs(t, w.SetBlock(cell(5, 0, 64), 999), agentcmd.ErrBadInput)
	require.NoError(t, w.SetBlock(cell(5, 0, 64), stoneBlock))
	assert.ErrorIs(t, w.SetBlock(cell(6, 0, 64), stoneBlock), voxel.ErrTooManyEdits)

	act(t, w, id, agentcmd.Mine{At: cell(0, 0, 63)})
	assert.Equal(t, "Block cannot be broken: voxel: too many changed blocks: the limit is 1", runUntilIdle(t, w, time.Second).Outcomes[0].Failure())
	assert.Equal(t, voxel.Stats{Chunks: w.Stats().Chunks, Edits: 1}, w.Stats())
}

func TestConfigFaults(t *testing.T) {
	tall, bare := agentcmd.DefaultRules(), agentcmd.Catalog{Blocks: agentcmd.DefaultCatalog().Blocks[:1]}
	tall.Max.Z = 256
	for want, cfg := range map[string]voxel.Config{
		`terrain "hills/2"`: {Terrain: "hills/2"},
		"Speed is 0":        {Drops: &voxel.DropRules{}},
		"Max.Z must be":     {Agents: agentcmd.Config{Rules: &tall}},
		"needs block 5":     {Agents: agentcmd.Config{Catalog: &bare}},
		"Rules.Width is 0":  {Agents: agentcmd.Config{Rules: &agentcmd.Rules{}}},
	} {
		_, err := voxel.New(cfg)
		assert.ErrorIs(t, err, agentcmd.ErrBadConfig)
		assert.ErrorContains(t, err, want)
	}
}
