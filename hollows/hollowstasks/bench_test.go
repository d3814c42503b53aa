package hollowstasks

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/episode"
)

// BenchmarkStock plays whole episodes. Its time includes the agent's own.
func BenchmarkStock(b *testing.B) {
	for _, task := range Tasks() {
		b.Run(task.ID, func(b *testing.B) {
			calls := 0
			for seed := uint64(0); b.Loop(); seed++ {
				e, err := task.Start(seed)
				require.NoError(b, err)
				require.ErrorIs(b, task.Stock(b.Context(), task.NewPlayer(seed, e)), episode.ErrEnded)
				calls += e.Calls()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(calls), "ns/call")
		})
	}
}
