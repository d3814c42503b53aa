package realm_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
)

// benchmarkSizes runs bench in one zone of 1,000 agents and one of 10,000, each agent
// with a watcher. Only chat should cost more in the larger.
func benchmarkSizes(b *testing.B, bench func(*testing.B, *game, []hollows.AgentID, []<-chan realm.Notice)) {
	for _, size := range []int{1000, 10_000} {
		b.Run(fmt.Sprintf("agents=%d", size), func(b *testing.B) {
			content := testContent()
			content.Rules.Start.HP = 100_000
			g := start(b, realm.Config{Content: content, Cooldown: off})
			ids, notices := make([]hollows.AgentID, size), make([]<-chan realm.Notice, size)
			for i := range ids {
				ids[i] = g.enrolRich(fmt.Sprint("Agent ", i))
				notices[i] = g.watch(ids[i])
			}
			b.ReportAllocs()
			bench(b, g, ids, notices)
		})
	}
}

func (g *game) must(id hollows.AgentID, action hollows.Action) hollows.Observation {
	reply, err := g.Act(g.ctx, id, action)
	if err != nil {
		g.tb.Fatal(err)
	}
	return reply.Observation
}

// One operation is two actions: out of the zone and back.
func BenchmarkMove(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, g *game, ids []hollows.AgentID, _ []<-chan realm.Notice) {
		for _, id := range ids[:100] { // so that both zones show a full list of players
			g.must(id, goDown)
		}
		ids = ids[100:]
		for i := 0; b.Loop(); i++ {
			g.must(ids[i%len(ids)], goDown)
			g.must(ids[i%len(ids)], goUp)
		}
	})
}

// One operation is two actions: an offer to a watched agent, and its withdrawal.
func BenchmarkTrade(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, g *game, ids []hollows.AgentID, _ []<-chan realm.Notice) {
		for i := 0; b.Loop(); i++ {
			g.must(ids[i%len(ids)], gift(ids[(i+1)%len(ids)]))
			g.must(ids[i%len(ids)], cancel)
		}
	})
}

// Every agent is in a fight, with a deadline pending.
func BenchmarkCombatRound(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, g *game, ids []hollows.AgentID, _ []<-chan realm.Notice) {
		moves := make([]hollows.Action, len(ids))
		for i, id := range ids {
			moves[i] = strike(g.must(id, attack("post")).Combat.CombatID)
		}
		for i := 0; b.Loop(); i++ {
			g.must(ids[i%len(ids)], moves[i%len(ids)])
		}
	})
}

// One operation is a message, sent and read by the whole zone.
func BenchmarkChat(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, g *game, ids []hollows.AgentID, notices []<-chan realm.Notice) {
		for i := 0; b.Loop(); i++ {
			g.must(ids[i%len(ids)], say("hello"))
			for _, ch := range notices {
				<-ch
			}
		}
	})
}

// One operation is a combat round, the cheapest input, among 1,000 agents.
func BenchmarkRecording(b *testing.B) {
	for _, mode := range []string{"off", "on"} {
		b.Run(mode, func(b *testing.B) {
			config := realm.Config{Content: testContent(), Cooldown: off}
			config.Content.Rules.Start.HP = 100_000
			if mode == "on" {
				file, err := os.Create(filepath.Join(b.TempDir(), "game.jsonl"))
				require.NoError(b, err)
				b.Cleanup(func() { file.Close() })
				config.Record = file
			}
			g := start(b, config)
			ids, moves := make([]hollows.AgentID, 1000), make([]hollows.Action, 1000)
			for i := range ids {
				ids[i] = g.enrol(fmt.Sprint("Agent ", i))
				moves[i] = strike(g.must(ids[i], attack("post")).Combat.CombatID)
			}
			for i := 0; b.Loop(); i++ {
				g.must(ids[i%len(ids)], moves[i%len(ids)])
			}
		})
	}
}
