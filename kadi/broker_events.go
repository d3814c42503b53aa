package kadi

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/topic"
	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

// An interest is a pattern in one of a session's networks or, with "", in all.
type interest struct{ pattern, network string }

// A subscriber is filed apart for each scope, so that ending one of two
// overlapping interests leaves the other.
type subscriber struct {
	*session
	scope string
}

// file adds an interest to the broker's index, or removes it.
func (s *session) file(i interest, change func(pattern, network string, value subscriber)) {
	for _, network := range s.profile.networks {
		if i.network == "" || i.network == network {
			change(i.pattern, network, subscriber{s, i.network})
		}
	}
}

func (s *session) checkMember(network string) error {
	if network != "" && !slices.Contains(s.profile.networks, network) {
		return fmt.Errorf("%w: this session is not in the network %.128q", errParams, network)
	}
	return nil
}

// readInterests reads the TypeScript client's "pattern" or the C++ client's "channels".
func (s *session) readInterests(m wire.Message) (map[interest]bool, error) {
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
	interests := map[interest]bool{}
	for _, pattern := range params.Channels {
		if err := topic.Check(pattern); err != nil {
			return nil, fmt.Errorf("%w: %w", errParams, err)
		}
		interests[interest{pattern, params.NetworkID}] = false
	}
	return interests, s.checkMember(params.NetworkID)
}

func (s *session) tooManySubscriptions() error {
	return fmt.Errorf("%w: a session has at most %d subscriptions", errParams, s.broker.config.MaxSubscriptions)
}

func (s *session) subscribe(m wire.Message) error {
	wanted, err := s.readInterests(m)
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
	for i, inherited := range s.interests {
		if _, again := wanted[i]; !again && !inherited {
			own++
		}
	}
	if own > b.config.MaxSubscriptions {
		return s.tooManySubscriptions()
	}
	for i := range wanted {
		s.interests[i] = false
		s.file(i, b.topics.Add)
	}
	for i, inherited := range s.interests {
		if inherited && len(s.interests) > b.config.MaxSubscriptions {
			s.forget(i)
		}
	}
	s.reply(m, statusOK)
	return nil
}

func (s *session) unsubscribe(m wire.Message) error {
	unwanted, err := s.readInterests(m)
	if err != nil {
		return err
	}
	s.broker.mu.Lock()
	defer s.broker.mu.Unlock()
	for i := range unwanted {
		s.forget(i)
	}
	s.reply(m, statusOK)
	return nil
}

func (s *session) forget(i interest) {
	delete(s.interests, i)
	s.file(i, s.broker.topics.Remove)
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
	delivery := wire.Request(nil, methodDelivery, []byte(`{"channel":`), channel, []byte(`,"data":`), wire.OrNull(data),
		s.profile.eventStamps[network], strconv.AppendInt(make([]byte, 0, 20), time.Now().UnixMilli(), 10), []byte(`}`))

	b := s.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stats.Published++
	b.topics.Match(name, network, func(to subscriber) {
		// Once a session: a client hands a delivery to all its matching handlers.
		if to.lastEvent != b.stats.Published {
			to.lastEvent = b.stats.Published
			b.stats.Delivered++
			to.send(delivery)
		}
	})
	s.reply(m, statusOK)
	return nil
}

// A departure keeps a key's subscriptions for its next session, because the
// TypeScript client does not subscribe again when it reconnects.
type departure struct {
	interests []interest
	at        time.Time
}

const (
	departureLife = 5 * time.Minute
	maxDepartures = 1024
)

func (s *session) bequeath() {
	b := s.broker
	if len(s.interests) == 0 || len(b.byAgent[s.agentID]) > 1 {
		return
	}
	if len(b.departed) >= maxDepartures {
		for agentID := range b.departed {
			delete(b.departed, agentID) // any one, at random
			break
		}
	}
	b.departed[s.agentID] = departure{slices.Collect(maps.Keys(s.interests)), time.Now()}
}

func (s *session) inherit() {
	b := s.broker
	var interests []interest
	if earlier := b.byAgent[s.agentID]; len(earlier) > 0 {
		interests = slices.Collect(maps.Keys(earlier[len(earlier)-1].interests))
	} else if d := b.departed[s.agentID]; time.Since(d.at) < departureLife {
		interests = d.interests
	}
	delete(b.departed, s.agentID)
	for _, i := range interests {
		s.interests[i] = true
	}
}
