package realm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/retry"
)

// The first reload is immediate. Later ones back off exponentially.
const (
	minReloadDelay = 50 * time.Millisecond
	maxReloadDelay = 2 * time.Second
)

// Open returns the realm that store holds, or a new one if it holds none. Fights
// in progress resume, each with a whole new deadline. ctx covers only the loading.
//
// From then on no reply, event or notice leaves the realm until all that it
// reflects is committed. If a commit fails, requests fail with
// [ErrResultUnknown] or [ErrUnavailable], and no round times out, until
// [Realm.Run] has reloaded the realm. Close the store after Run returns.
//
// Open fails with [ErrInUse] while another server has the realm. If the stored
// world is from a newer version, or names something that the content lacks, it
// fails with [hollows.ErrBadSave] and leaves every record as it was.
func Open(ctx context.Context, store Store, config Config) (*Realm, error) {
	r, err := newRealm(config)
	if err != nil {
		return nil, err
	}
	r.store, r.commits.reloadCause = store, make(chan error, 1)
	r.history, _ = store.(HistoryStore)
	r.config.Content = new(r.Content()) // the host's may change before a reload

	first, err := r.load(ctx)
	if err != nil {
		return nil, err
	}
	<-first.done
	if first.err != nil {
		return nil, fmt.Errorf("realm: committing: %w", first.err)
	}
	return r, nil
}

// load replaces the state with the store's, and returns the first batch of the
// new epoch.
func (r *Realm) load(ctx context.Context) (*batch, error) {
	snapshot, err := r.store.Load(ctx)
	if err != nil {
		return nil, err
	}
	loaded, err := restoreState(r.config, snapshot.Records)
	if err != nil {
		return nil, err
	}

	r.logLiveContent(ctx, loaded.world)

	r.mu.Lock()
	defer r.mu.Unlock()
	g := &r.commits
	switch {
	case g.failed == nil: // the first load
		r.clock.start = loaded.world.Now()
	case snapshot.Seq < g.seq: // acknowledged commits are lost
		return nil, fmt.Errorf("%w: the store has gone back from commit %d to %d", ErrStale, g.seq, snapshot.Seq)
	case snapshot.Epoch != g.epoch+1:
		// Another writer may have made changes, whose events are unknown.
		r.events.DropAll()
		r.watchers.close()
	case snapshot.Seq > g.seq: // the commit that seemed to fail took effect
		r.publish(g.failed.outbox)
		r.releaseLines(g.failed.lines)
	}
	g.epoch, g.seq, g.failed = snapshot.Epoch, snapshot.Seq, nil
	loaded.stats = r.state.stats
	r.state = loaded
	r.contentVersion++
	if r.history == nil {
		r.state.startHistory(false)
	}
	// These come before any opening balances, which already include them.
	r.state.queueEvents(noAgent, r.state.world.RestoreEvents())
	r.state.startHistory(r.history != nil)
	r.startSegment()
	r.resume()
	return g.open, nil
}

// resume restarts game time after a pause, and sends every watcher a
// NoticeChanged. The caller holds r.mu.
func (r *Realm) resume() {
	s := &r.state
	r.commits.clockPaused = false
	s.queueEvents(noAgent, s.world.Resume(r.clock.now()))
	s.outbox = append(s.outbox, eventBatch{resumed: true})
	r.finishStep(true)
}

// reload brings the realm back after a commit failed, trying until ctx ends. It
// returns an error only if trying again cannot help.
func (r *Realm) reload(ctx context.Context, cause error) error {
	for cause != nil {
		if errors.Is(cause, ErrStale) || errors.Is(cause, hollows.ErrBadSave) {
			return cause
		}
		delay, records := r.planReload()
		r.config.Logger.ErrorContext(ctx, "realm: the store failed; play is paused", "err", cause, "retryIn", delay)
		if retry.Sleep(ctx, delay) != nil {
			return nil
		}
		attempt, cancel := r.storeContext(ctx, records)
		_, cause = r.load(attempt)
		cancel()
		if cause != nil {
			r.countFailedLoad()
		}
	}
	r.config.Logger.InfoContext(ctx, "realm: reloaded from the store")
	return nil
}

// planReload returns how long to wait, and about how many records to expect.
func (r *Realm) planReload() (delay time.Duration, records int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if again := r.commits.failures - 1; again > 0 {
		delay = retry.Backoff(minReloadDelay, maxReloadDelay, again-1)
	}
	return delay, 2 * len(r.state.accounts)
}

func (r *Realm) countFailedLoad() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.commits.failures++
	r.state.stats.StoreFailures++
}
