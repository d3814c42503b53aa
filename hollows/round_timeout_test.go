package hollows_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
)

func TestAnAgentHasItsOwnRoundTimeout(t *testing.T) {
	for _, test := range []struct {
		name             string
		world, own, want time.Duration
	}{
		{"longer", 0, 5 * time.Minute, 5 * time.Minute},
		{"shorter", 0, time.Second, time.Second},
		{"the world's", 0, 0, 15 * time.Second},
		{"for ever", 0, -time.Second, -1},
		{"in a world with none", -1, time.Minute, time.Minute},
	} {
		t.Run(test.name, func(t *testing.T) {
			g := newGameWith(t, hollows.Config{Content: smallWorld(t), RoundTimeout: test.world})
			g.do(ann, "attack")
			require.NoError(t, g.SetRoundTimeout(ann, test.own))
			g.restore(g.saved())

			timeout, own := g.RoundTimeout(ann)
			assert.Equal(t, test.want, timeout)
			assert.Equal(t, test.own != 0, own)
			assert.Equal(t, test.want > 0, g.HasDeadlines())
			if test.want < 0 {
				assert.Empty(t, g.wait(time.Hour))
				return
			}
			for range 2 {
				assert.Empty(t, g.wait(test.want-time.Millisecond))
				assert.NotEmpty(t, g.wait(time.Millisecond))
			}
		})
	}
}

func TestOtherAgentsKeepTheWorldsRoundTimeout(t *testing.T) {
	g := newGame(t)
	require.NoError(t, g.SetRoundTimeout(ann, time.Hour))
	g.do(ann, "attack")
	g.do(bob, "attack")
	assert.Equal(t, bob, eventOf[hollows.RoundPlayed](t, g.wait(15*time.Second)).Agent.ID)
	require.ErrorIs(t, g.SetRoundTimeout(99, time.Hour), hollows.ErrUnknownAgent)
}
