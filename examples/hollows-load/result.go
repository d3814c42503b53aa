package main

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// A result is the replies to a load.
type result struct {
	latencies []time.Duration // in order, once merged
	failures  int             // replies that were errors or refusals
	elapsed   time.Duration
}

func (r *result) add(latency time.Duration, succeeded bool) {
	r.latencies = append(r.latencies, latency)
	if !succeeded {
		r.failures++
	}
}

func merge(results []result, elapsed time.Duration) result {
	all := result{elapsed: elapsed}
	for _, r := range results {
		all.latencies = append(all.latencies, r.latencies...)
		all.failures += r.failures
	}
	slices.Sort(all.latencies)
	return all
}

// millis returns the time within which a percentage of the replies came.
func (r result) millis(percent float64) float64 {
	rank := int(math.Ceil(percent * float64(len(r.latencies)) / 100))
	return r.latencies[rank-1].Seconds() * 1000
}

func (r result) perSecond() float64 { return float64(len(r.latencies)) / r.elapsed.Seconds() }

func (r result) String() string {
	return fmt.Sprintf("%d replies, %.0f a second, of which %d were errors or refusals.\n"+
		"50%% within %.1f ms, 99%% within %.1f ms, 99.9%% within %.1f ms, all within %.1f ms.\n",
		len(r.latencies), r.perSecond(), r.failures, r.millis(50), r.millis(99), r.millis(99.9), r.millis(100))
}
