package hollows_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestSearchWithTheWorldsOwnSeedHasOtherDice(t *testing.T) {
	world, err := hollows.New(hollows.Config{Seed: 7})
	require.NoError(t, err)
	actual, err := world.Hash()
	require.NoError(t, err)
	searched, err := world.CloneWithSeed(7).Hash()
	require.NoError(t, err)
	assert.NotEqual(t, actual, searched)
}
