package simpleminer_test

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"testing"
	"time"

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
	r := testGame{game, b, b.Context()}
	r.call("spawn_agent", `{"name":"Ada","x":0,"y":0,"z":70}`)
	r.queue("GOTO", `{"x":0.5,"y":0.5,"z":30,"dig":true}`)
	r.advance(6000 * agentcmd.Frame)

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

// BenchmarkRecording reports the throughput of a recorded game, and of one that is
// kept in a file, as a share of a plain game's. In a round, an agent queues a MOVE,
// one step passes, and the agent's status is read.
func BenchmarkRecording(b *testing.B) {
	b.Run("by tools", func(b *testing.B) {
		compareGames(b, func(r testGame) {
			r.queue("MOVE", `{"x":0.5,"y":0.5,"z":70}`)
			r.advance(agentcmd.Frame)
			r.call("get_agent_status", `{"agent_id":1,"since":1000000000}`)
		})
	})
	b.Run("from Go", func(b *testing.B) {
		compareGames(b, func(r testGame) {
			_, actErr := r.Act(1, agentcmd.Move{To: agentcmd.Vec{X: 0.5, Y: 0.5, Z: 70}})
			r.advance(agentcmd.Frame)
			_, err := r.Observe(1)
			require.NoError(b, errors.Join(actErr, err))
		})
	})
}

// compareGames plays the three games in turns, and compares their median times.
func compareGames(b *testing.B, round func(testGame)) {
	plain, recorded := newTestGame(b, simpleminer.Config{}), newTestGame(b, simpleminer.Config{Record: io.Discard})
	game, err := simpleminer.Open(b.Context(), filepath.Join(b.TempDir(), "world.json"), simpleminer.Config{})
	require.NoError(b, err)
	durable := testGame{game, b, b.Context()}
	durable.call("spawn_agent", `{"name":"Ada","x":0,"y":0,"z":70}`)

	var rounds [3][]time.Duration
	for b.Loop() {
		for i, r := range []testGame{plain, recorded, durable} {
			began := time.Now()
			round(r)
			rounds[i] = append(rounds[i], time.Since(began))
		}
	}
	median := func(times []time.Duration) float64 { slices.Sort(times); return float64(times[len(times)/2]) }
	b.ReportMetric(median(rounds[0])/median(rounds[1]), "recorded/plain")
	b.ReportMetric(median(rounds[0])/median(rounds[2]), "durable/plain")
	require.NoError(b, errors.Join(recorded.Close(), durable.Close()))
}
