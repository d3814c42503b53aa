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
	// Larger commits cost less CPU. So after a commit that several steps shared, the
	// writer sleeps four times as long as it took, up to this time between two starts.
	maxCommitSpacing = 10 * time.Millisecond
	// stallAfter is how long a commit may take before deadlines stop.
	stallAfter = time.Second
	// timePerRecord is added to Config.StoreTimeout, so that a large world can load.
	timePerRecord = time.Millisecond
)

// groupCommit lets concurrent steps share a commit. Steps join the open batch
// while one goroutine commits the batch before it. It is unused without a store.
type groupCommit struct {
	epoch, seq int64 // seq is that of the last commit known to have succeeded

	open   *batch // the one that steps are joining
	sent   *batch // the one being committed
	failed *batch // the one that failed, until the realm has reloaded

	writing     bool
	writer      sync.WaitGroup
	clockPaused bool       // something fell due while a commit was stalled
	failures    int        // in a row
	reloadCause chan error // tells Run to reload
}

// A batch is the steps that share one commit.
type batch struct {
	steps  int
	sentAt time.Time // zero until it goes to the store
	outbox []eventBatch
	lines  []byte // of the recording
	done   chan struct{}
	err    error // set before done is closed
}

// latest returns the batch that holds the newest uncommitted step, if any does.
func (g *groupCommit) latest() *batch { return cmp.Or(g.open, g.sent) }

// pausesClock reports whether game time must stop because a commit has stalled.
// Players cannot see a round until it is committed, so it must not time out.
func (g *groupCommit) pausesClock(s *state) bool {
	if g.sent != nil && time.Since(g.sent.sentAt) >= stallAfter {
		due, ok := s.world.NextDue()
		g.clockPaused = g.clockPaused || ok && !due.After(s.now)
	}
	return g.clockPaused
}

// A pendingCommit is the commit that a step must wait for before it returns.
type pendingCommit struct {
	batch   *batch // nil if all that the step saw is committed
	changed bool   // whether the step's own request is in the batch
}

func (r pendingCommit) wait(ctx context.Context) error {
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

// joinBatch adds the current step to the open batch. The caller holds r.mu.
func (r *Realm) joinBatch() {
	g := &r.commits
	if g.open == nil {
		g.open = &batch{done: make(chan struct{})}
	}
	g.open.steps++
	if !g.writing {
		g.writing = true
		g.writer.Go(r.commitLoop)
	}
}

// commitLoop commits batches until none is open.
func (r *Realm) commitLoop() {
	for {
		b, commit, err := r.takeBatch()
		if b == nil {
			return
		}
		if err == nil {
			ctx, cancel := r.storeContext(context.Background(), len(commit.Records)+len(commit.History.Append)+len(commit.History.Replace))
			err = r.store.Commit(ctx, commit)
			cancel()
		}
		if err != nil {
			r.markFailed(b, err)
			return
		}
		r.markCommitted(b)
		if took := time.Since(b.sentAt); b.steps > 1 {
			time.Sleep(min(4*took, maxCommitSpacing-took))
		}
	}
}

func (r *Realm) storeContext(ctx context.Context, records int) (context.Context, context.CancelFunc) {
	if r.config.StoreTimeout < 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, r.config.StoreTimeout+time.Duration(records)*timePerRecord)
}

// takeBatch closes the open batch and returns it with its commit. If none is
// open, it returns nil and the commit loop must end.
func (r *Realm) takeBatch() (*batch, Commit, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	g, s := &r.commits, &r.state
	b := g.open
	if b == nil {
		g.writing = false
		return nil, Commit{}, nil
	}
	g.open, g.sent = nil, b
	b.sentAt, b.outbox, b.lines = time.Now(), s.outbox, r.takeLines()
	history, historyErr := s.historyChange(r.config.Retention)
	records, err := s.records()
	commit := Commit{Epoch: g.epoch, Seq: g.seq + 1, Records: records, Claims: s.claims, History: history}
	s.uncommitted = uncommitted{}
	return b, commit, cmp.Or(historyErr, err)
}

// markCommitted publishes the events of b and unblocks its callers.
func (r *Realm) markCommitted(b *batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	g, s := &r.commits, &r.state
	g.seq, g.sent, g.failures = g.seq+1, nil, 0
	s.stats.Commits++
	s.stats.CommitTime += time.Since(b.sentAt)
	r.publish(b.outbox)
	r.wakeFollowers()
	r.releaseLines(b.lines)
	close(b.done)
	if g.clockPaused && r.life.Err() == nil {
		r.resume()
	}
}

// markFailed fails b and the open batch, which depends on it. Memory is now
// ahead of the store, so the realm is unavailable until Run has reloaded it.
func (r *Realm) markFailed(b *batch, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	g := &r.commits
	for _, failed := range []*batch{b, g.open} {
		if failed != nil {
			failed.err = err
			close(failed.done)
		}
	}
	g.open, g.sent, g.failed, g.writing = nil, nil, b, false
	g.failures++
	r.state.stats.StoreFailures++
	g.reloadCause <- err // never blocks: there is no further commit until Run has received it
}

// checkStore commits even if nothing has changed, so that an idle realm notices
// a failed store or another writer.
func (r *Realm) checkStore() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.commits.writing && r.commits.failed == nil {
		r.joinBatch()
	}
}
