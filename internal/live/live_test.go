package live

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestALifecycleRunsOnce(t *testing.T) {
	var l Lifecycle
	assert.NoError(t, l.Start())
	assert.ErrorIs(t, l.Start(), ErrRunning)
	assert.NoError(t, l.Err())
	l.Stop()
	assert.ErrorIs(t, l.Start(), ErrStopped)
	assert.ErrorIs(t, l.Err(), ErrStopped)
}

func TestATimerFiresAtTheEarliestTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, timer := time.Now(), NewTimer()
		for _, d := range []time.Duration{time.Hour, time.Second, time.Minute} {
			timer.ResetIfEarlier(start.Add(d))
		}
		<-timer.C()
		assert.Equal(t, time.Second, time.Since(start))

		timer.Stop()
		timer.ResetIfEarlier(start.Add(time.Hour))
		<-timer.C()
		assert.Equal(t, time.Hour, time.Since(start))
	})
}

func TestSeed(t *testing.T) {
	assert.Equal(t, uint64(7), Seed(7))
	first, second := Seed(0), Seed(0)
	assert.NotEqual(t, first, second)
}
