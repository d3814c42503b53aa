package keepalive

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAnUnansweredMessageDelaysNeitherTheNextNorStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent, returned atomic.Int64
		start := time.Now()
		timer := Start(func(ctx context.Context) error {
			sent.Add(1)
			defer returned.Add(1)
			<-ctx.Done()
			return ctx.Err()
		})
		time.Sleep(4*Interval + time.Second)
		timer.Stop()
		assert.Equal(t, 4*Interval+time.Second, time.Since(start))
		assert.EqualValues(t, 4, returned.Load())
		time.Sleep(time.Hour)
		assert.EqualValues(t, 4, sent.Load())
	})
}
