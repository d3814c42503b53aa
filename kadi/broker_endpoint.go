package kadi

import (
	"cmp"
	"slices"
	"time"
)

// An endpoint is a session as the broker's tables know it. It may be at this
// broker or at a linked one.
type endpoint struct {
	*queuedConn       // to its client or, if link is set, to its broker
	link        *link // nil for a session of this broker
	broker      *Broker
	serial      uint64 // at its own broker
	id          string
	opened      stamp

	// The reading goroutine writes these under the broker's lock.
	agentID string
	profile *profile // empty until admitted

	// The broker's lock guards these.
	gone          bool
	firstOpened   stamp                 // that of its key's oldest session when it joined
	serving       map[uint64]*call      // the endpoints of one link share this
	subscriptions map[subscription]bool // true if restored from an earlier session
	lastEvent     uint64
}

func (e *endpoint) joined() bool { return e.profile.networks != nil }

// setProfile enters e in the broker's tables, or replaces its entries. The broker must be locked.
func (e *endpoint) setProfile(p *profile) {
	b := e.broker
	if e.joined() {
		e.unindex()
	} else {
		b.byAgent[e.agentID] = append(b.byAgent[e.agentID], e)
		delete(b.saved, e.agentID)
	}
	e.profile = p
	for _, o := range p.tools {
		b.routes.add(o)
	}
	for sub := range e.subscriptions {
		e.indexSubscription(sub)
	}
}

func (e *endpoint) unindex() {
	for _, o := range e.profile.tools {
		e.broker.routes.remove(o)
	}
	for sub := range e.subscriptions {
		e.unindexSubscription(sub)
	}
}

// withdraw takes e out of the broker's tables, and keeps what its key may come
// back for. The broker must be locked.
func (e *endpoint) withdraw() {
	b, present := e.broker, e.joined() && !e.gone
	e.gone = true
	if !present {
		return
	}
	e.unindex()
	e.reserve()
	e.saveSubscriptions()
	b.byAgent[e.agentID] = slices.DeleteFunc(b.byAgent[e.agentID], func(other *endpoint) bool { return other == e })
	if len(b.byAgent[e.agentID]) == 0 {
		delete(b.byAgent, e.agentID)
	}
}

// A stamp is a reading of a hybrid logical clock. No two in a cluster are equal,
// and one is later than every stamp that its broker had heard of, whatever the
// machines' clocks say.
type stamp struct {
	Time   int64  `json:"time"` // Unix nanoseconds
	Broker uint64 `json:"broker"`
}

func (s stamp) compare(other stamp) int {
	return cmp.Or(cmp.Compare(s.Time, other.Time), cmp.Compare(s.Broker, other.Broker))
}

// newStamp needs the broker to be locked.
func (b *Broker) newStamp() stamp {
	b.clock = max(b.clock+1, time.Now().UnixNano())
	return stamp{b.clock, b.id}
}
