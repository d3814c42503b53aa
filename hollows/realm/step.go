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
}

// step is the only way to the game's state, for reading as for writing. It
// brings the world up to the present, runs do, and announces what both
// recorded. So no call sees a deadline that has passed but not taken effect,
// and nothing leaves the realm, as a result or as news, until its step is over.
//
// do runs under the lock: it must not block, or call the host's code.
func step[T any](ctx context.Context, r *Realm, do func(*state) (T, error)) (T, error) {
	var zero T
	if err := ctx.Err(); err != nil {
		return zero, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stopped {
		return zero, ErrStopped
	}

	s := &r.state
	s.now = time.Now()
	s.record(nobody, s.world.Advance(s.now))
	result, err := do(s)
	if due, ok := s.world.NextDue(); ok {
		r.alarm.ringBy(due)
	}

	r.announce(s.outbox)
	clear(s.outbox)
	s.outbox = s.outbox[:0]
	return result, err
}

// record keeps events to be announced when the step is over.
func (s *state) record(cause hollows.AgentID, events []hollows.Event) {
	if len(events) > 0 {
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
