package kadi

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/topic"
	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

// A subscription is a pattern in one of a session's networks or, with "", in all.
type subscription struct {
	Pattern string `json:"pattern"`
	Network string `json:"network,omitempty"`
}

// A topicEntry is a value of the broker's topic index. It includes the
// subscription's network, so that removing one of two overlapping subscriptions
// leaves the other.
type topicEntry struct {
	*endpoint
	scope string
}

// networksOf yields the networks in which sub applies to e.
func (e *endpoint) networksOf(sub subscription) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, network := range e.profile.networks {
			if (sub.Network == "" || sub.Network == network) && !yield(network) {
				return
			}
		}
	}
}

// indexSubscription only counts a subscription at a linked broker, which does its own matching.
func (e *endpoint) indexSubscription(sub subscription) {
	for network := range e.networksOf(sub) {
		if e.link == nil {
			e.broker.topics.Add(sub.Pattern, network, topicEntry{e, sub.Network})
		} else {
			e.link.listeners[network]++
		}
	}
}

func (e *endpoint) unindexSubscription(sub subscription) {
	for network := range e.networksOf(sub) {
		if e.link == nil {
			e.broker.topics.Remove(sub.Pattern, network, topicEntry{e, sub.Network})
		} else if e.link.listeners[network]--; e.link.listeners[network] == 0 {
			delete(e.link.listeners, network)
		}
	}
}

func (e *endpoint) addSubscription(sub subscription) {
	if _, has := e.subscriptions[sub]; !has {
		e.indexSubscription(sub)
	}
	if e.subscriptions == nil {
		e.subscriptions = map[subscription]bool{}
	}
	e.subscriptions[sub] = false
}

func (e *endpoint) removeSubscription(sub subscription) {
	if _, has := e.subscriptions[sub]; has {
		delete(e.subscriptions, sub)
		e.unindexSubscription(sub)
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
	return s.confirmed(m, func() error { return s.addSubscriptions(wanted, m) })
}

// addSubscriptions needs the broker to be locked.
func (s *session) addSubscriptions(wanted map[subscription]bool, m wire.Message) error {
	b := s.broker
	own := len(wanted)
	for sub, restored := range s.subscriptions {
		if _, again := wanted[sub]; !again && !restored {
			own++
		}
	}
	if own > b.config.MaxSubscriptions {
		return s.tooManySubscriptions()
	}
	change := subscriptionChange{Serial: s.serial, Added: slices.Collect(maps.Keys(wanted))}
	for sub := range wanted {
		s.addSubscription(sub)
	}
	for sub, restored := range s.subscriptions {
		if restored && len(s.subscriptions) > b.config.MaxSubscriptions {
			s.removeSubscription(sub)
			change.Removed = append(change.Removed, sub)
		}
	}
	s.share(notification(linkSubscriptions, change))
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
	s.share(notification(linkSubscriptions, subscriptionChange{Serial: s.serial, Removed: slices.Collect(maps.Keys(unwanted))}))
	s.reply(m, statusOK)
	return nil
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
	b.stats.Published++
	b.deliver(name, network, delivery)
	var listening []*link
	for l := range b.links {
		if l.listeners[network] > 0 {
			listening = append(listening, l)
		}
	}
	b.mu.Unlock()
	s.forwardEvent(delivery, listening)
	s.reply(m, statusOK)
	return nil
}

// deliver queues an event for this broker's subscribers. The broker must be locked.
func (b *Broker) deliver(channel, network string, delivery []byte) {
	b.events++
	b.topics.Match(channel, network, func(to topicEntry) {
		// Deliver once per session: the client passes it to every matching handler.
		if to.lastEvent != b.events {
			to.lastEvent = b.events
			b.stats.Delivered++
			to.send(delivery)
		}
	})
}
