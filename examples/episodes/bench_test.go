package main

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi/episode"
)

func BenchmarkReset(b *testing.B) {
	for _, task := range allTasks() {
		b.Run(task.ID, func(b *testing.B) {
			for seed := uint64(0); b.Loop(); seed++ {
				_, err := task.Start(seed)
				require.NoError(b, err)
			}
		})
	}
}

// BenchmarkOpenEpisodes reports the memory that each episode holds once its stock agent
// has played.
func BenchmarkOpenEpisodes(b *testing.B) {
	for _, task := range allTasks() {
		b.Run(task.ID, func(b *testing.B) {
			var open []*episode.Episode
			before := heapInUse()
			for seed := uint64(0); b.Loop(); seed++ {
				e, err := task.Start(seed)
				require.NoError(b, err)
				if err := task.Stock(b.Context(), task.NewPlayer(seed, e)); err != nil {
					require.ErrorIs(b, err, episode.ErrEnded)
				}
				open = append(open, e)
			}
			b.ReportMetric((heapInUse()-before)/1e3/float64(len(open)), "kB/episode")
			runtime.KeepAlive(open)
		})
	}
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapInuse)
}
