package kadi

import (
	"fmt"
	"maps"
	"time"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

// maxReservations bounds the memory kept for providers that have left.
const maxReservations = 1 << 16

type networkTool struct{ network, tool string }

// A reservation keeps an exclusive tool for a key while its provider is away.
type reservation struct {
	agentID string
	until   time.Time
}

// sameProvider reports whether two tools come from one run of one program,
// which has two sessions if it reconnects before the first is seen to be dead.
func sameProvider(x, y *providedTool) bool {
	return x.session.agentID == y.session.agentID && x.instance == y.instance
}

// compatible reports whether two registrations of a tool may share a network.
func compatible(x, y *providedTool) bool {
	return x.spec.Exclusive == y.spec.Exclusive && (!x.spec.Exclusive || sameProvider(x, y))
}

// checkExclusive returns an error if p would share a tool that it or another
// provider has made exclusive. The broker must be locked.
func (s *session) checkExclusive(p *profile) error {
	for _, name := range p.toolNames {
		o := p.tools[name]
		for _, network := range o.networks {
			if reason := s.broker.conflict(o, network); reason != "" {
				return errExclusive(name, network, reason)
			}
		}
	}
	return nil
}

func errExclusive(name, network, reason string) error {
	return fmt.Errorf("%w: the tool %q is exclusive in the network %q, and %s", ErrRefused, name, network, reason)
}

// conflict says why o cannot be offered in a network, or returns "".
func (b *Broker) conflict(o *providedTool, network string) string {
	// A tool's entries are all shared, or all from one provider, so checking one is enough.
	for _, other := range b.routes[network][o.spec.Name] {
		switch {
		case other.session == o.session:
			continue
		case compatible(o, other):
			return ""
		case other.session.agentID == o.session.agentID:
			return "another program with this key offers it; stop that one, or use other networks"
		default:
			return fmt.Sprintf("agent %s (%q) offers it; use other networks", other.session.agentID, other.provider)
		}
	}
	if r, ok := b.reservedAgainst(o, network); ok {
		return fmt.Sprintf("it is reserved for agent %s for another %v; use other networks", r.agentID, time.Until(r.until).Round(time.Second))
	}
	return ""
}

// resolveConflicts evicts each provider at this broker that shares an exclusive tool
// with p, an older registration at another broker. If p is the younger, its own broker
// evicts it. The broker must be locked.
func (b *Broker) resolveConflicts(p *profile) {
	losers := map[*session]error{}
	for name, o := range p.tools {
		for _, network := range o.networks {
			delete(b.reserved, networkTool{network, name}) // it may date from a lost link
			for _, other := range b.routes[network][name] {
				if !o.spec.Exclusive && !other.spec.Exclusive {
					break // exclusive entries come first
				}
				if e := other.session; e.link == nil && !compatible(o, other) && p.registered.compare(e.profile.registered) < 0 {
					reason := fmt.Sprintf("agent %s (%q) registered it first, at another broker", o.session.agentID, o.provider)
					losers[b.sessions[e.serial]] = errExclusive(name, network, reason)
				}
			}
		}
	}
	for s, reason := range losers {
		s.evict(reason)
	}
}

// evict tells s why it has lost its tools, and ends its connection. The broker must be locked.
func (s *session) evict(reason error) {
	s.broker.stats.Evicted++
	s.withdraw()
	s.shareDeparture()
	if s.unconfirmed != nil {
		s.discardQueue() // it holds the reply that reports success
	}
	s.send(errorReply(s.unconfirmed, reason))
	s.closeAfterFlush(reason)
}

// reservedAgainst returns the reservation of o's tool, if another key holds one.
func (b *Broker) reservedAgainst(o *providedTool, network string) (reservation, bool) {
	r, ok := b.reserved[networkTool{network, o.spec.Name}]
	return r, ok && r.agentID != o.session.agentID && time.Now().Before(r.until)
}

// checkUnambiguous refuses a call that names no provider if the caller's
// networks have several, and one is exclusive. Otherwise the caller would move
// from one's state to another's whenever a provider restarted.
func (s *session) checkUnambiguous(chosen *providedTool) error {
	for _, network := range s.profile.networks {
		_, ambiguous := s.broker.reservedAgainst(chosen, network)
		if tools := s.broker.routes[network][chosen.spec.Name]; len(tools) > 0 {
			ambiguous = (chosen.spec.Exclusive || tools[0].spec.Exclusive) && !sameProvider(chosen, tools[0])
		}
		if ambiguous {
			return fmt.Errorf("%w %q: the networks %q have different providers of it; name one, or join fewer networks",
				tool.ErrUnknown, chosen.spec.Name, s.profile.networks)
		}
	}
	return nil
}

// reserve reserves a departing session's exclusive tools for its key, if it
// asked for that. The broker must be locked.
func (e *endpoint) reserve() {
	b := e.broker
	if !e.profile.reserve {
		return
	}
	now := time.Now()
	if len(b.reserved) >= maxReservations {
		maps.DeleteFunc(b.reserved, func(_ networkTool, r reservation) bool { return !now.Before(r.until) })
	}
	for name, o := range e.profile.tools {
		for _, network := range o.networks {
			others := b.routes[network][name]
			if lost := len(others) > 0 && !compatible(o, others[0]); o.spec.Exclusive && !lost {
				b.setReservation(networkTool{network, name}, reservation{e.agentID, now.Add(b.config.ReserveTime)})
			}
		}
	}
}

func (b *Broker) setReservation(key networkTool, r reservation) {
	if _, renewed := b.reserved[key]; renewed || len(b.reserved) < maxReservations {
		b.reserved[key] = r
	}
}
