package simpleminer_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// BenchmarkTools times whole calls, from JSON through the schema check to JSON,
// for an agent 30 blocks underground.
func BenchmarkTools(b *testing.B) {
	game, err := simpleminer.New(simpleminer.Config{World: voxel.Config{Seed: 1}})
	require.NoError(b, err)
	r := rig{game, b, b.Context()}
	r.call("spawn_agent", `{"name":"Ada","x":0,"y":0,"z":70}`)
	r.queue("GOTO", `{"x":0.5,"y":0.5,"z":30,"dig":true}`)
	r.pass(6000 * agentcmd.Frame)

	for _, c := range []struct{ name, tool, input string }{
		{"vision", "get_nearby_blocks", `{"agent_id":1,"radius":20}`},
		{"nearest ore", "get_nearby_blocks", `{"agent_id":1,"radius":20,"names":["Iron_Ore"],"limit":10}`},
		{"status", "get_agent_status", `{"agent_id":1}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			input := []byte(c.input)
			for b.Loop() {
				if _, err := game.Tools().Call(b.Context(), "simpleminer_"+c.tool, input); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	b.Run("queue and cancel", func(b *testing.B) {
		for b.Loop() {
			r.queue("MOVE", `{"x":1,"y":2,"z":70}`)
			if _, err := game.ClearQueue(1); err != nil {
				b.Fatal(err)
			}
		}
	})
}
