package balance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/agentworlds/agentworlds/internal/panics"
)

// worker is one goroutine's part in a sample.
type worker struct {
	play  func(seed uint64) error
	merge func() // adds what it saw to the total, while no other worker does
}

const batchSize = 1024

// sample divides cfg.Fights seeds among workers. Its error is that of the
// earliest fight to fail, whatever the number of workers.
func sample(ctx context.Context, cfg Config, newWorker func() worker) error {
	if cfg.Fights < 0 || cfg.Workers < 0 {
		return fmt.Errorf("%w: %d fights on %d workers: neither can be negative", ErrInvalid, cfg.Fights, cfg.Workers)
	}
	// An odd multiplier sets the fights of neighbouring seeds far apart.
	s := sampler{first: cfg.Seed * 0x9e3779b97f4a7c15, total: cmp.Or(cfg.Fights, defaultFights), progress: cfg.Progress}
	var wg sync.WaitGroup
	for range min(cmp.Or(cfg.Workers, runtime.GOMAXPROCS(0)), s.total/batchSize+1) {
		wg.Go(func() { s.work(ctx, newWorker()) })
	}
	wg.Wait()
	return s.err
}

type sampler struct {
	first    uint64
	total    int
	progress func(done, total int)

	mu         sync.Mutex
	next, done int
	err        error
	failedAt   int
}

func (s *sampler) work(ctx context.Context, w worker) {
	var from, to int
	var seed uint64
	err := panics.Catch(func() error {
		for from, to = s.take(); from < to; from, to = s.take() {
			if err := ctx.Err(); err != nil {
				return err
			}
			for i := from; i < to; i++ {
				seed = s.first + uint64(i)
				if err := w.play(seed); err != nil {
					return err
				}
			}
			s.finish(to - from)
		}
		return nil
	})
	if _, panicked := errors.AsType[*panics.Error](err); panicked {
		err = fmt.Errorf("balance: with seed %d: %w", seed, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil && (s.err == nil || from < s.failedAt) {
		s.err, s.failedAt = err, from
	}
	w.merge()
}

// take returns the next batch of fights, which is empty at the end.
func (s *sampler) take() (from, to int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	from = s.next
	if s.err == nil {
		s.next += min(batchSize, s.total-s.next)
	}
	return from, s.next
}

func (s *sampler) finish(fights int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.done += fights; s.err == nil && s.progress != nil {
		s.progress(s.done, s.total)
	}
}
