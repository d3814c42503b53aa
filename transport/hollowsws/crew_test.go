package hollowsws

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestACrewShrinksToWhatTheWorkNeeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c crew
		idle := func() int {
			synctest.Wait()
			c.mu.Lock()
			defer c.mu.Unlock()
			return len(c.idle)
		}
		var rush sync.WaitGroup
		for range 100 {
			rush.Go(func() { c.run(func() { time.Sleep(time.Minute) }) })
		}
		rush.Wait()
		assert.Equal(t, 100, idle())

		for range 200 {
			c.run(func() { time.Sleep(handPatience / 100) })
		}
		assert.Equal(t, 1, idle())

		time.Sleep(handPatience)
		assert.Zero(t, idle())
	})
}
