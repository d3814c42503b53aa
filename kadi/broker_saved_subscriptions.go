package kadi

import (
	"maps"
	"slices"
	"time"
)

// savedSubscriptions are kept for a key's next session, because the TypeScript
// client does not subscribe again when it reconnects.
type savedSubscriptions struct {
	subscriptions []subscription
	at            time.Time
}

const (
	savedTTL = 5 * time.Minute
	maxSaved = 1024
)

func (e *endpoint) saveSubscriptions() {
	if len(e.subscriptions) > 0 && len(e.broker.byAgent[e.agentID]) == 1 {
		e.broker.save(e.agentID, savedSubscriptions{slices.Collect(maps.Keys(e.subscriptions)), time.Now()})
	}
}

func (b *Broker) save(agentID string, saved savedSubscriptions) {
	if _, replaces := b.saved[agentID]; !replaces && len(b.saved) >= maxSaved {
		for other := range b.saved {
			delete(b.saved, other) // evict an arbitrary entry
			break
		}
	}
	b.saved[agentID] = saved
}

// restoreSubscriptions gives a session that is about to join those of its key's newest or last session.
func (s *session) restoreSubscriptions() {
	b := s.broker
	var subscriptions []subscription
	if earlier := b.byAgent[s.agentID]; len(earlier) > 0 {
		newest := slices.MaxFunc(earlier, func(x, y *endpoint) int { return x.opened.compare(y.opened) })
		subscriptions = slices.Collect(maps.Keys(newest.subscriptions))
	} else if d := b.saved[s.agentID]; time.Since(d.at) < savedTTL {
		subscriptions = d.subscriptions
	}
	for _, sub := range subscriptions {
		s.subscriptions[sub] = true
	}
}
