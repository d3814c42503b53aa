package realm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// Fewer and larger commits cost much less CPU. So while steps are sharing
	// them, the writer rests for twice as long as it worked, unless that would
	// put more than maxCommitSpacing from the start of one to the next.
	maxCommitSpacing = 10 * time.Millisecond
	// stallAfter is how long a commit may take before deadlines stop.
	stallAfter = time.Second
	// timePerRecord is added to Config.StoreTimeout, so that no world is too big.
	timePerRecord = time.Millisecond
)

// A journal is a realm's way to its store. Steps join the open batch while one
// goroutine commits the batch before it. Without a store it stays zero.
type journal struct {
	epoch, seq int64 // seq is that of the last commit known to have succeeded

	open *batch // the one that steps are joining
	sent *batch // the one being committed
	lost *batch // the one that failed, until the realm has reloaded

	writing   bool
	writer    sync.WaitGroup
	clockHeld bool       // something fell due while a commit was stalled
	failures  int        // in a row
	failed    chan error // tells Run to reload
}

// A batch is the steps that share one commit.
type batch struct {
	steps  int
	sentAt time.Time // zero until it goes to the store
	news   []news
	done   chan struct{}
	err    error // set before done is closed
}

// latest returns the batch that holds the newest uncommitted step, if any does.
func (j *journal) latest() *batch { return cmp.Or(j.open, j.sent) }

// holdsClock reports whether game time must stand still: no one can answer a
// round that a stalled commit is keeping from them.
func (j *journal) holdsClock(s *state) bool {
	if j.sent != nil && s.now.Sub(j.sent.sentAt) >= stallAfter {
		due, ok := s.world.NextDue()
		j.clockHeld = j.clockHeld || ok && !due.After(s.now)
	}
	return j.clockHeld
}

// A receipt is what a step waits on.
type receipt struct {
	batch   *batch // nil if all that the step saw is committed
	changed bool   // whether the step's own request is in the batch
}

func (r receipt) await(ctx context.Context) error {
	if r.batch == nil {
		return nil
	}
	select {
	case <-r.batch.done:
	case <-ctx.Done():
		if r.changed {
			return fmt.Errorf("%w: %w", ErrResultUnknown, ctx.Err())
		}
		return ctx.Err()
	}
	switch b := r.batch; {
	case b.err == nil:
		return nil
	case r.changed && !b.sentAt.IsZero() && !errors.Is(b.err, ErrClaimSpent):
		return resultUnknown()
	default:
		return unavailable()
	}
}

// joinBatch has the state committed as it now stands. The caller holds r.mu.
func (r *Realm) joinBatch() {
	j := &r.journal
	if j.open == nil {
		j.open = &batch{done: make(chan struct{})}
	}
	j.open.steps++
	if !j.writing {
		j.writing = true
		j.writer.Go(r.write)
	}
}

// write commits batches until there is none.
func (r *Realm) write() {
	for {
		b, commit, err := r.seal()
		if b == nil {
			return
		}
		if err == nil {
			ctx, cancel := r.storeContext(context.Background(), len(commit.Records))
			err = r.store.Commit(ctx, commit)
			cancel()
		}
		if err != nil {
			r.abandon(b, err)
			return
		}
		r.confirm(b)
		if took := time.Since(b.sentAt); b.steps > 1 {
			time.Sleep(min(2*took, maxCommitSpacing-took))
		}
	}
}

func (r *Realm) storeContext(ctx context.Context, records int) (context.Context, context.CancelFunc) {
	if r.config.StoreTimeout < 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, r.config.StoreTimeout+time.Duration(records)*timePerRecord)
}

// seal closes the open batch, and returns it with its commit. If there is none,
// the writer's work is over.
func (r *Realm) seal() (*batch, Commit, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j, s := &r.journal, &r.state
	b := j.open
	if b == nil {
		j.writing = false
		return nil, Commit{}, nil
	}
	j.open, j.sent = nil, b
	b.sentAt, b.news = time.Now(), s.outbox
	records, err := s.records()
	commit := Commit{Epoch: j.epoch, Seq: j.seq + 1, Records: records, Claims: s.claims}
	s.unsaved = unsaved{}
	return b, commit, err
}

// confirm lets out all that waited for a batch.
func (r *Realm) confirm(b *batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j, s := &r.journal, &r.state
	j.seq, j.sent, j.failures = j.seq+1, nil, 0
	s.stats.Commits++
	s.stats.CommitTime += time.Since(b.sentAt)
	r.announce(b.news)
	close(b.done)
	if j.clockHeld && !r.stopped {
		r.resume()
	}
}

// abandon fails a batch, and the one built on it. Memory is now ahead of the
// store, so the realm is unavailable until Run has reloaded it.
func (r *Realm) abandon(b *batch, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j := &r.journal
	for _, failed := range []*batch{b, j.open} {
		if failed != nil {
			failed.err = err
			close(failed.done)
		}
	}
	j.open, j.sent, j.lost, j.writing = nil, nil, b, false
	j.failures++
	r.state.stats.StoreFailures++
	j.failed <- err // there is room: nothing is committed again until Run has taken it
}

// checkStore commits even if nothing has changed, so that an idle realm finds
// out that it has lost its store, or its place as the writer.
func (r *Realm) checkStore() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.journal.writing && r.journal.lost == nil {
		r.joinBatch()
	}
}
