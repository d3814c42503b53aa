package zappy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/zappy"
)

func TestPreviewJoinForetellsTakeoversAndHatchings(t *testing.T) {
	for _, dialect := range []zappy.Dialect{zappy.Square, zappy.Classic} {
		world, err := zappy.New(zappy.Config{Slots: 5, Dialect: dialect})
		require.NoError(t, err)
		for range 2 {
			_, _, err := world.Join("team1")
			require.NoError(t, err)
		}
		world.DetachAll()

		joining := world.Clone()
		for ahead := range 6 {
			want, _, wantErr := joining.Join("team1")
			want.Player = 0
			got, err := world.PreviewJoin("team1", ahead)
			assert.Equal(t, want, got, "%v, %d ahead", dialect, ahead)
			assert.Equal(t, wantErr, err)
		}
	}
}
