package hollowsws

import (
	"slices"
	"sync"
	"time"
)

// handPatience is how long a hand waits for its next job.
const handPatience = time.Second

// A crew lends sessions a goroutine whose stack has already grown. An answer
// needs several times the stack that waiting does. If each of a crowd of mostly
// idle sockets kept its own, the garbage collector would shrink them all in
// every cycle, and they would all grow again.
//
// A job goes to the hand that finished last, so those that a rush brought in
// leave once it is over. There is no queue: if none is idle, one is hired.
type crew struct {
	dismissed <-chan struct{}

	mu   sync.Mutex
	idle []*hand
}

type hand struct {
	jobs chan func()
	done chan struct{}
}

// run calls do on another goroutine, and waits for it.
func (c *crew) run(do func()) {
	h := c.take()
	h.jobs <- do
	<-h.done
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, h)
}

func (c *crew) take() *hand {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.idle) - 1; last >= 0 {
		h := c.idle[last]
		c.idle = c.idle[:last]
		return h
	}
	h := &hand{jobs: make(chan func(), 1), done: make(chan struct{}, 1)}
	go c.work(h)
	return h
}

func (c *crew) work(h *hand) {
	patience := time.NewTimer(handPatience)
	for {
		select {
		case do := <-h.jobs:
			do()
			h.done <- struct{}{}
		case <-patience.C:
			if c.retire(h) {
				return
			}
		case <-c.dismissed: // every session has gone
			return
		}
		patience.Reset(handPatience)
	}
}

// retire takes h off the crew, unless a session has just taken it.
func (c *crew) retire(h *hand) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.Index(c.idle, h)
	if i >= 0 {
		c.idle = slices.Delete(c.idle, i, i+1)
	}
	return i >= 0
}
