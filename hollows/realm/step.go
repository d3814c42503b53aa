package realm

import (
	"context"

	"github.com/agentworlds/agentworlds/hollows"
)

// noAgent is the cause of events that come from the clock. Agent ids start at 1.
const noAgent hollows.AgentID = 0

// An eventBatch is what one step has to tell subscribers and watchers.
type eventBatch struct {
	cause   hollows.AgentID // whose request it was
	events  []hollows.Event
	rekeyed hollows.AgentID // whose key was replaced, if anyone's
	resumed bool            // whether play has just resumed, or the content has changed
}

// step is the only access to the state, for reads and writes. It updates game
// time, runs do, and waits until everything that do could have seen is
// committed. So no call sees an overdue deadline, and no result or event leaves
// the realm that a crash could undo.
//
// do runs under the mutex, so it must not block.
func step[T any](ctx context.Context, r *Realm, do func(*state) (T, error)) (T, error) {
	var result, zero T
	if err := ctx.Err(); err != nil {
		return zero, err
	}
	var doErr error
	pending, err := r.runStep(func(s *state) { result, doErr = do(s) })
	if err == nil {
		err = pending.wait(ctx)
	}
	if err != nil {
		return zero, err
	}
	return result, doErr
}

// do is a step with no result.
func (r *Realm) do(ctx context.Context, f func(*state) error) error {
	_, err := step(ctx, r, func(s *state) (struct{}, error) { return struct{}{}, f(s) })
	return err
}

// runStep is the part of a step that holds the mutex.
func (r *Realm) runStep(do func(*state)) (pendingCommit, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.life.Err() != nil:
		return pendingCommit{}, ErrStopped
	case r.commits.failed != nil:
		return pendingCommit{}, unavailable()
	}

	s := &r.state
	s.now, s.changed = r.clock.now(), false
	r.syncClock()
	timePassed := s.changed
	s.changed = false
	do(s)
	return pendingCommit{batch: r.finishStep(timePassed || s.changed), changed: s.changed}, nil
}

// finishStep sets the timer, and publishes the step or adds it to a batch. It
// returns the batch that the step must wait for, if any.
func (r *Realm) finishStep(changed bool) *batch {
	s := &r.state
	r.setTimer()
	if r.store == nil {
		r.commitHistoryInMemory()
		r.publish(s.outbox)
		s.clearUncommitted()
		if changed {
			r.scheduleRecordWrite()
		}
		return nil
	}
	if changed {
		r.joinBatch()
	}
	return r.commits.latest()
}

// commitHistoryInMemory stands in for a commit in a realm with no store.
func (r *Realm) commitHistoryInMemory() {
	change, err := r.state.historyChange(r.config.Retention)
	if err != nil {
		panic(err) // every event has a JSON form
	}
	if len(change.Append) > 0 || len(change.Replace) > 0 || change.DeleteBefore > 0 {
		r.memory.Apply(change)
		r.wakeFollowers()
	}
}

// uncommitted holds the changes for the next commit, other than the world's records.
type uncommitted struct {
	outbox  []eventBatch
	rekeyed []*account // those whose record has changed
	claims  []Claim

	entries  []Entry       // new in history
	replaced []StoredEntry // rewritten by an erasure
}

func (u *uncommitted) clearUncommitted() {
	clear(u.outbox)
	*u = uncommitted{outbox: u.outbox[:0]}
}

// queueEvents holds events until they are committed.
func (s *state) queueEvents(cause hollows.AgentID, events []hollows.Event) {
	if len(events) > 0 {
		s.changed = true
		s.stats.countEvents(events)
		s.logEvents(events)
		s.outbox = append(s.outbox, eventBatch{cause: cause, events: events})
	}
}

// publish sends events to subscribers and notices to watchers, without blocking.
func (r *Realm) publish(outbox []eventBatch) {
	for _, n := range outbox {
		r.events.Publish(n.events...)
		r.watchers.notify(n)
	}
}
