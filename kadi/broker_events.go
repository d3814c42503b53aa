package kadi

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/topic"
	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

// A subscription is a pattern in one of a session's networks or, with "", in all.
type subscription struct{ pattern, network string }

// A topicEntry is a value of the broker's topic index. It includes the
// subscription's network, so that removing one of two overlapping subscriptions
// leaves the other.
type topicEntry struct {
	*session
	scope string
}

// updateIndex calls change, which is Add or Remove, for each network of a subscription.
func (s *session) updateIndex(sub subscription, change func(pattern, network string, value topicEntry)) {
	for _, network := range s.profile.networks {
		if sub.network == "" || sub.network == network {
			change(sub.pattern, network, topicEntry{s, sub.network})
		}
	}
}

func (s *session) checkMember(network string) error {
	if network != "" && !slices.Contains(s.profile.networks, network) {
		return fmt.Errorf("%w: this session is not in the network %.128q", errParams, network)
	}
	return nil
}

// readSubscriptions reads the TypeScript client's "pattern" or the C++ client's "channels".
func (s *session) readSubscriptions(m wire.Message) (map[subscription]bool, error) {
	var params subscribeParams
	if err := decodeParams(m.Params, &params); err != nil {
		return nil, err
	}
	if params.Pattern != "" || params.Channels == nil {
		params.Channels = append(params.Channels, params.Pattern)
	}
	if len(params.Channels) > s.broker.config.MaxSubscriptions {
		return nil, s.tooManySubscriptions()
	}
	subscriptions := map[subscription]bool{}
	for _, pattern := range params.Channels {
		if err := topic.Check(pattern); err != nil {
			return nil, fmt.Errorf("%w: %w", errParams, err)
		}
		subscriptions[subscription{pattern, params.NetworkID}] = false
	}
	return subscriptions, s.checkMember(params.NetworkID)
}

func (s *session) tooManySubscriptions() error {
	return fmt.Errorf("%w: a session has at most %d subscriptions", errParams, s.broker.config.MaxSubscriptions)
}

func (s *session) subscribe(m wire.Message) error {
	wanted, err := s.readSubscriptions(m)
	if err != nil {
		return err
	}
	b := s.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.gone {
		return nil
	}
	own := len(wanted)
	for sub, restored := range s.subscriptions {
		if _, again := wanted[sub]; !again && !restored {
			own++
		}
	}
	if own > b.config.MaxSubscriptions {
		return s.tooManySubscriptions()
	}
	for sub := range wanted {
		s.subscriptions[sub] = false
		s.updateIndex(sub, b.topics.Add)
	}
	for sub, restored := range s.subscriptions {
		if restored && len(s.subscriptions) > b.config.MaxSubscriptions {
			s.removeSubscription(sub)
		}
	}
	s.reply(m, statusOK)
	return nil
}

func (s *session) unsubscribe(m wire.Message) error {
	unwanted, err := s.readSubscriptions(m)
	if err != nil {
		return err
	}
	s.broker.mu.Lock()
	defer s.broker.mu.Unlock()
	for sub := range unwanted {
		s.removeSubscription(sub)
	}
	s.reply(m, statusOK)
	return nil
}

func (s *session) removeSubscription(sub subscription) {
	delete(s.subscriptions, sub)
	s.updateIndex(sub, s.broker.topics.Remove)
}

func (s *session) publish(m wire.Message) error {
	var channel, data []byte
	network := s.profile.networks[0]
	for key, value := range wire.Members(m.Params) {
		switch string(key) {
		case "channel":
			channel = value
		case "data":
			data = value
		case "networkId":
			if name := wire.Text(value); len(name) > 0 {
				network = string(name)
			} else if !wire.IsString(value) && !wire.IsNull(value) {
				return fmt.Errorf("%w: networkId must be a string", errParams)
			}
		}
	}
	name := string(wire.Text(channel))
	if err := topic.Check(name); err != nil {
		return fmt.Errorf("%w: %w", errParams, err)
	}
	if err := s.checkMember(network); err != nil {
		return err
	}
	delivery := wire.Request(nil, methodDelivery, wire.NewObject().
		With("channel", channel).
		With("data", wire.OrNull(data)).
		With("networkId", wire.Quote(network)).
		With("source", wire.Quote(s.agentID)).
		With("timestamp", wire.Int(time.Now().UnixMilli())))

	b := s.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stats.Published++
	b.topics.Match(name, network, func(to topicEntry) {
		// Deliver once per session: the client passes it to every matching handler.
		if to.lastEvent != b.stats.Published {
			to.lastEvent = b.stats.Published
			b.stats.Delivered++
			to.send(delivery)
		}
	})
	s.reply(m, statusOK)
	return nil
}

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

func (s *session) saveSubscriptions() {
	b := s.broker
	if len(s.subscriptions) == 0 || len(b.byAgent[s.agentID]) > 1 {
		return
	}
	if len(b.saved) >= maxSaved {
		for agentID := range b.saved {
			delete(b.saved, agentID) // evict an arbitrary entry
			break
		}
	}
	b.saved[s.agentID] = savedSubscriptions{slices.Collect(maps.Keys(s.subscriptions)), time.Now()}
}

func (s *session) restoreSubscriptions() {
	b := s.broker
	var subscriptions []subscription
	if earlier := b.byAgent[s.agentID]; len(earlier) > 0 {
		subscriptions = slices.Collect(maps.Keys(earlier[len(earlier)-1].subscriptions))
	} else if d := b.saved[s.agentID]; time.Since(d.at) < savedTTL {
		subscriptions = d.subscriptions
	}
	delete(b.saved, s.agentID)
	for _, sub := range subscriptions {
		s.subscriptions[sub] = true
	}
}
