// Package retry has a cancellable sleep, and exponential backoff.
package retry

import (
	"context"
	"math/rand/v2"
	"time"
)

// Sleep waits for d, or returns ctx's error if ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Backoff returns the delay before the next attempt, after some earlier delays.
// It starts at first and doubles up to limit. Up to half is taken off at random,
// so that clients that failed together do not all retry together.
func Backoff(first, limit time.Duration, earlier int) time.Duration {
	delay := limit
	if first <= limit>>earlier {
		delay = first << earlier
	}
	return delay - rand.N(delay/2+1)
}
