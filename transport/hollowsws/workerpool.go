package hollowsws

import (
	"slices"
	"sync"
	"time"
)

// workerIdleTimeout is how long a worker waits for a job before it exits.
const workerIdleTimeout = time.Second

// A workerPool runs sessions' requests on goroutines whose stacks have already
// grown. Handling a request needs several times the stack that waiting for one
// does. Without the pool every idle socket would keep a large stack, and a
// server of 10,000 agents would need about 60% more memory.
//
// Idle workers are reused LIFO, so the extra ones from a burst time out. There
// is no queue: if no worker is idle, a new one starts.
type workerPool struct {
	stop <-chan struct{} // closed once every session has ended

	mu   sync.Mutex
	idle []*worker
}

type worker struct {
	jobs chan func()
	done chan struct{}
}

// run calls job on another goroutine, and waits for it.
func (p *workerPool) run(job func()) {
	w := p.take()
	w.jobs <- job
	<-w.done
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

func (p *workerPool) take() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		w := p.idle[last]
		p.idle = p.idle[:last]
		return w
	}
	w := &worker{jobs: make(chan func(), 1), done: make(chan struct{}, 1)}
	go p.work(w)
	return w
}

func (p *workerPool) work(w *worker) {
	timeout := time.NewTimer(workerIdleTimeout)
	for {
		select {
		case job := <-w.jobs:
			job()
			w.done <- struct{}{}
		case <-timeout.C:
			if p.removeIdle(w) {
				return
			}
		case <-p.stop:
			return
		}
		timeout.Reset(workerIdleTimeout)
	}
}

// removeIdle removes w from the pool, unless a session has just taken it.
func (p *workerPool) removeIdle(w *worker) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.Index(p.idle, w)
	if i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	return i >= 0
}
