package hollowsws

import (
	"sync/atomic"
	"time"
)

const (
	// maxIdleHands covers the requests that wait together for one commit.
	maxIdleHands = 256
	// handPatience is how long a hand waits for its next job.
	handPatience = time.Second
)

// A crew lends sessions a goroutine whose stack has already grown. An answer
// needs several times the stack that waiting does. If each of a crowd of mostly
// idle sockets kept its own, the garbage collector would shrink them all in
// every cycle, and they would all grow again. There is no queue: a job that
// finds no idle hand gets a new one.
type crew struct {
	jobs      chan job
	dismissed <-chan struct{}
	idle      atomic.Int32
}

type job struct {
	do   func()
	done chan struct{}
}

func newCrew(dismissed <-chan struct{}) *crew {
	return &crew{jobs: make(chan job), dismissed: dismissed}
}

// run calls do on another goroutine, and waits for it.
func (c *crew) run(do func()) {
	j := job{do, make(chan struct{})}
	select {
	case c.jobs <- j:
	default:
		go c.work(j)
	}
	<-j.done
}

func (c *crew) work(j job) {
	patience := time.NewTimer(handPatience)
	for hired := true; hired; j, hired = c.next(patience.C) {
		j.do()
		close(j.done)
		patience.Reset(handPatience)
	}
}

func (c *crew) next(giveUp <-chan time.Time) (job, bool) {
	defer c.idle.Add(-1)
	if c.idle.Add(1) > maxIdleHands {
		return job{}, false
	}
	select {
	case j := <-c.jobs:
		return j, true
	case <-giveUp:
	case <-c.dismissed:
	}
	return job{}, false
}
