package hollowstools_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
)

func TestABindingPlaysAsForWorldDoes(t *testing.T) {
	calls := []struct{ name, input string }{
		{"act", `{"action":"attack","target":"Gate Rat"}`},
		{"act", `{"action":"rest"}`},
		{"act", `{"action":"move","target":"nowhere"}`},
		{"combat", basicAttack},
		{"combat", basicAttack},
		{"wait", `{"seconds":20}`},
		{"observe", `{}`},
	}
	plain, world := barePlayer(t, hollows.Config{Seed: 1})
	config, clone := hollowstools.WorldConfig{Agent: 1}, world.Clone()
	tools, err := hollowstools.ForWorld(world.Clone(), config)
	require.NoError(t, err)
	binding, err := hollowstools.Rebind(tools, clone, config)
	require.NoError(t, err)

	random, victories := rand.New(rand.NewPCG(1, 2)), 0
	for step := range uint64(300) {
		call := calls[random.IntN(len(calls))]
		text, err := binding.Call(t.Context(), "hollows_"+call.name, json.RawMessage(call.input))
		require.NoError(t, err)
		require.Equal(t, plain.text(call.name, call.input), string(text), "step %d", step)

		var reply hollowstools.Reply
		require.NoError(t, json.Unmarshal(text, &reply))
		require.Equal(t, reply.Outcome, binding.Outcome(), "step %d", step)
		if reply.Outcome == "victory" {
			victories++
		}

		world.Reseed(step)
		clone.Reseed(step)
		want, err := world.Observe(1)
		require.NoError(t, err)
		got, err := binding.Observe(t.Context())
		require.NoError(t, err)
		require.Equal(t, &want, got, "step %d", step)
	}
	assert.Positive(t, victories)
}
