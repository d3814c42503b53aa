package hollowsws

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestWorkerPoolShrinksAfterABurst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p workerPool
		idle := func() int {
			synctest.Wait()
			p.mu.Lock()
			defer p.mu.Unlock()
			return len(p.idle)
		}
		var burst sync.WaitGroup
		for range 100 {
			burst.Go(func() { p.run(func() { time.Sleep(time.Minute) }) })
		}
		burst.Wait()
		assert.Equal(t, 100, idle())

		for range 200 {
			p.run(func() { time.Sleep(workerIdleTimeout / 100) })
		}
		assert.Equal(t, 1, idle())

		time.Sleep(workerIdleTimeout)
		assert.Zero(t, idle())
	})
}
