package retry

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestSleepEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		start := time.Now()
		assert.NoError(t, Sleep(ctx, time.Second))
		assert.ErrorIs(t, Sleep(ctx, time.Hour), context.DeadlineExceeded)
		assert.Equal(t, time.Minute, time.Since(start))
	})
}

func TestBackoffDoublesUpToItsLimit(t *testing.T) {
	for earlier, most := range map[int]time.Duration{0: 100, 1: 200, 3: 800, 4: 1000, 500: 1000} {
		delay := Backoff(100, 1000, earlier)
		assert.LessOrEqual(t, delay, most)
		assert.GreaterOrEqual(t, delay, most/2)
	}
}
