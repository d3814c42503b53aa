package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

func TestTheBuilderSkipsLakesAndBeaches(t *testing.T) {
	longestGap := 0
	for seed := uint64(1); seed <= 40; seed++ {
		game, err := simpleminer.New(simpleminer.Config{World: voxel.Config{Seed: seed}})
		require.NoError(t, err)
		grass, _ := game.Rulebook().BlockID("Grass")
		x := firstSiteX
		for range 5 {
			site := findSite(game, x, builderLane)
			game.View(func(w *voxel.World) {
				assert.Equal(t, grass, topBlock(w, site.X+3, site.Y+3), "seed %d at %v", seed, site)
			})
			longestGap, x = max(longestGap, site.X-x), site.X+siteSpacing
		}
	}
	assert.Greater(t, longestGap, 30, "some lane crosses a lake")
}
