package hollowsws

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestIdleHandsAreFewAndGoAway(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrew(nil)
		var callers sync.WaitGroup
		for range 2 * maxIdleHands {
			callers.Go(func() { c.run(func() { time.Sleep(time.Minute) }) })
		}
		callers.Wait()
		synctest.Wait()
		assert.EqualValues(t, maxIdleHands, c.idle.Load())

		time.Sleep(handPatience)
		synctest.Wait()
		assert.Zero(t, c.idle.Load())
	})
}
