package hollowsbot_test

import (
	"testing"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
)

// BenchmarkLife times a careful bot's whole life: first the bot's part alone,
// replaying what it saw, and then as a baseline with the world's part too.
func BenchmarkLife(b *testing.B) {
	content := hollows.DefaultContent()
	var seen []hollows.Observation
	recorded := newLife(b, content, 1, hollowsbot.Config{})
	recorded.playUntil(func() bool {
		seen = append(seen, recorded.obs)
		return recorded.complete(&content)()
	})
	perDecision := func(b *testing.B) {
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(seen)), "ns/decision")
	}

	b.Run("bot", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			bot := hollowsbot.New(content, hollowsbot.Config{})
			for i := range seen {
				bot.Decide(seen[i])
			}
		}
		perDecision(b)
	})
	b.Run("bot and world", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			l := newLife(b, content, 1, hollowsbot.Config{})
			l.playUntil(l.complete(&content))
		}
		perDecision(b)
	})
}
