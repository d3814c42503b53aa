package realm

import (
	"context"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
)

// nobody is the cause of what the clock brings about. Agents' ids start at 1.
const nobody hollows.AgentID = 0

// news is a run of events, and the agent whose request caused them.
type news struct {
	cause   hollows.AgentID
	events  []hollows.Event
	rekeyed hollows.AgentID // whose key was replaced, if anyone's
	resumed bool            // whether play has just resumed
}

// step is the only way to the game's state, for reading as for writing. It
// brings the world up to the present, runs do, and waits until all that do
// could have seen is committed. So no call sees a deadline that has passed but
// not taken effect, and nothing leaves the realm, as a result or as news, that
// a crash could take back.
//
// do runs under the lock: it must not block, or call the host's code.
func step[T any](ctx context.Context, r *Realm, do func(*state) (T, error)) (T, error) {
	var result, zero T
	if err := ctx.Err(); err != nil {
		return zero, err
	}
	var refusal error
	receipt, err := r.apply(func(s *state) { result, refusal = do(s) })
	if err == nil {
		err = receipt.await(ctx)
	}
	if err != nil {
		return zero, err
	}
	return result, refusal
}

// do is a step with no result.
func (r *Realm) do(ctx context.Context, f func(*state) error) error {
	_, err := step(ctx, r, func(s *state) (struct{}, error) { return struct{}{}, f(s) })
	return err
}

// apply is the part of a step that holds the lock.
func (r *Realm) apply(do func(*state)) (receipt, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.stopped:
		return receipt{}, ErrStopped
	case r.journal.lost != nil:
		return receipt{}, unavailable()
	}

	s := &r.state
	s.now, s.changed = time.Now(), false
	r.catchUp()
	timePassed := s.changed
	s.changed = false
	do(s)
	return receipt{batch: r.settle(timePassed || s.changed), changed: s.changed}, nil
}

// settle ends a step. It returns the batch that the step must wait for, if any.
func (r *Realm) settle(changed bool) *batch {
	s := &r.state
	if due, ok := s.world.NextDue(); ok && !r.journal.clockHeld {
		r.alarm.ringBy(due)
		if s.world.HasDeadlines() {
			r.alarm.ringBy(s.world.Now().Add(r.stallCheckInterval()))
		}
	}
	if r.store == nil {
		r.announce(s.outbox)
		s.clearUnsaved()
		return nil
	}
	if changed {
		r.joinBatch()
	}
	return r.journal.latest()
}

// unsaved is what steps have done, beyond the world's own records, that no
// commit has taken yet.
type unsaved struct {
	outbox   []news
	reissued []*account // those with a new key
	claims   []Claim
}

func (u *unsaved) clearUnsaved() {
	clear(u.outbox)
	*u = unsaved{outbox: u.outbox[:0]}
}

// record keeps events to be announced once they are committed.
func (s *state) record(cause hollows.AgentID, events []hollows.Event) {
	if len(events) > 0 {
		s.changed = true
		s.stats.countEvents(events)
		s.outbox = append(s.outbox, news{cause: cause, events: events})
	}
}

// announce tells subscribers and watchers. It waits for neither.
func (r *Realm) announce(outbox []news) {
	for _, n := range outbox {
		r.events.Publish(n.events...)
		r.watchers.tell(n)
	}
}
