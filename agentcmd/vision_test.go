package agentcmd_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
)

func TestVisionMatchesTestingEveryBlock(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	y := newTestWorld(t)
	kinds := []agentcmd.BlockID{water, water, water, stone, stone, dirt, coalOre}
	for range 2500 {
		y.blocks[cell(random.IntN(24)-12, random.IntN(24)-12, random.IntN(16))] = kinds[random.IntN(len(kinds))]
	}
	// Sixteenths make distances exact, and ties and blocks on the very edge common.
	sixteenths := func(lo, hi int) float64 {
		grain := 1 << random.IntN(5)
		return float64(lo) + float64(random.IntN((hi-lo)*grain))/float64(grain)
	}
	for looks := 0; looks < 300; {
		at := vec(sixteenths(-5, 5), sixteenths(-5, 5), sixteenths(0, 9))
		if y.Teleport(y.id, at) != nil {
			continue
		}
		looks++
		q := agentcmd.Query{Radius: sixteenths(0, 11), Limit: random.IntN(3) * random.IntN(40), Tally: true}
		q.Only = []agentcmd.BlockID{coalOre, dirt}[:random.IntN(3)]

		var want []agentcmd.Sighting
		counts := map[agentcmd.BlockID]int{}
		for c, block := range y.blocks {
			if c.Centre().Distance(at) <= q.Radius && (len(q.Only) == 0 || slices.Contains(q.Only, block)) {
				want = append(want, agentcmd.Sighting{At: c, Block: block})
				counts[block]++
			}
		}
		slices.SortFunc(want, func(a, b agentcmd.Sighting) int {
			return cmp.Or(cmp.Compare(a.At.Centre().Distance(at), b.At.Centre().Distance(at)), a.At.X-b.At.X, a.At.Y-b.At.Y, a.At.Z-b.At.Z)
		})
		limit := min(len(want), cmp.Or(q.Limit, len(want)))

		sight, err := y.NearbyBlocks(y.id, q)
		require.NoError(t, err)
		require.True(t, slices.Equal(want[:limit], sight.Blocks), "at %v with %+v", at, q)
		require.Equal(t, limit < len(want), sight.Truncated)
		require.Len(t, sight.Counts, len(counts))
		for _, c := range sight.Counts {
			require.Equal(t, counts[c.Block], c.Count)
		}
	}
}

func TestASightIsCutToMaxSightings(t *testing.T) {
	y := newTestWorld(t, func(cfg *agentcmd.Config) { cfg.Rules.MaxSightings = 1 })
	y.fill(cell(0, 0, 8), cell(0, 0, 9), stone)
	sight, err := y.NearbyBlocks(y.id, agentcmd.Query{Radius: 5, Limit: 3})
	require.NoError(t, err)
	assert.Equal(t, agentcmd.Sight{Blocks: []agentcmd.Sighting{{At: cell(0, 0, 9), Block: stone}}, Truncated: true}, sight)
}

func TestVisionRefusals(t *testing.T) {
	y := newTestWorld(t)
	for want, q := range map[string]agentcmd.Query{
		"radius is 1000: it must be from 0 to 64": {Radius: 1000},
		"radius is -1":  {Radius: -1},
		"radius is NaN": {Radius: math.NaN()},
		"limit is -1":   {Limit: -1},
		"no block 999":  {Only: []agentcmd.BlockID{strange}},
	} {
		_, err := y.NearbyBlocks(y.id, q)
		assert.ErrorIs(t, err, agentcmd.ErrBadInput)
		assert.ErrorContains(t, err, want)
	}
	_, err := y.NearbyEntities(y.id, 64.5)
	assert.ErrorIs(t, err, agentcmd.ErrBadInput)
}

func TestAgentsSeeEachOtherAsTheyMove(t *testing.T) {
	y := newTestWorld(t)
	far, nearer := y.spawn(vec(-9.5, 0.5, 10)), y.spawn(vec(0.5, 40, 10))
	y.spawn(vec(0.5, 0.5, 20.1))
	_, err := y.Act(nearer, agentcmd.Move{To: vec(0.5, 9, 10)})
	require.NoError(t, err)
	y.runUntilIdle(agentcmd.Frame)
	seen, err := y.NearbyEntities(y.id, 10)
	require.NoError(t, err)
	assert.Equal(t, []agentcmd.Entity{
		{Kind: agentcmd.AgentEntity, ID: uint64(nearer), Name: "Bot", Position: vec(0.5, 9, 10)},
		{Kind: agentcmd.AgentEntity, ID: uint64(far), Name: "Bot", Position: vec(-9.5, 0.5, 10)},
	}, seen)
}
