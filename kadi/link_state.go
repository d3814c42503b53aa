package kadi

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

// Each broker holds a copy of the other brokers' sessions that have tools or
// subscriptions. A link begins with a snapshot of them, and then carries each change.

// confirmTimeout is the longest that a client waits for the other brokers to
// learn of its change, which happens when one of them has just died.
const confirmTimeout = time.Second

var errNoSession = errors.New("no such session")

// An announcement describes a session, and is repeated when it registers again.
type announcement struct {
	Serial       uint64          `json:"serial"`
	AgentID      string          `json:"agentId"`
	Opened       stamp           `json:"opened"`
	FirstOpened  stamp           `json:"firstOpened"`
	Registered   stamp           `json:"registered"`
	Registration json.RawMessage `json:"registration,omitempty"`
}

type subscriptionChange struct {
	Serial  uint64         `json:"serial"`
	Added   []subscription `json:"added,omitempty"`
	Removed []subscription `json:"removed,omitempty"`
}

type departure struct {
	Serial uint64 `json:"serial"`
}

// The next two give durations and not times, since the machines' clocks differ.

type sharedReservation struct {
	Network   string        `json:"network"`
	Tool      string        `json:"tool"`
	AgentID   string        `json:"agentId"`
	Remaining time.Duration `json:"remaining"`
}

type sharedSubscriptions struct {
	AgentID       string         `json:"agentId"`
	Subscriptions []subscription `json:"subscriptions"`
	Age           time.Duration  `json:"age"`
}

var (
	ping = notification(linkPing, struct{}{})
	pong = notification(linkPong, struct{}{})
)

// sendSnapshot needs the broker to be locked.
func (l *link) sendSnapshot() {
	b := l.broker
	for _, s := range b.sessions {
		if s.shared {
			s.introduce(l)
		}
	}
	for key, r := range b.reserved {
		if remaining := time.Until(r.until); remaining > 0 {
			l.send(notification(linkReserved, sharedReservation{key.network, key.tool, r.agentID, remaining}))
		}
	}
	for agentID, saved := range b.saved {
		if age := time.Since(saved.at); age < savedTTL {
			l.send(notification(linkSaved, sharedSubscriptions{agentID, saved.subscriptions, age}))
		}
	}
	l.send(notification(linkSynced, struct{}{}))
}

// announce returns the announcement of s, given the params that it registered with.
func (s *session) announce(registration []byte) []byte {
	params := wire.Object(marshal(announcement{s.serial, s.agentID, s.opened, s.firstOpened, s.profile.registered, nil}))
	return wire.Request(nil, linkSession, params.With("registration", wire.OrNull(registration)))
}

// introduce sends all that another broker must know of s. The broker must be locked.
func (s *session) introduce(l *link) {
	l.send(s.announcement)
	if len(s.subscriptions) > 0 {
		l.send(notification(linkSubscriptions, subscriptionChange{Serial: s.serial, Added: slices.Collect(maps.Keys(s.subscriptions))}))
	}
}

// share tells the other brokers of a change to s, or introduces s if it has just
// got its first tool or subscription. The broker must be locked.
func (s *session) share(change []byte) {
	switch {
	case s.shared:
		for l := range s.broker.links {
			l.send(change)
		}
	case !s.gone && len(s.profile.tools)+len(s.subscriptions) > 0:
		s.shared = true
		for l := range s.broker.links {
			s.introduce(l)
		}
	}
}

// shareDeparture needs the broker to be locked.
func (s *session) shareDeparture() {
	s.share(notification(linkLeft, departure{s.serial}))
	s.shared = false
}

// confirmed calls change, which replies to m, with the broker locked. The reply, and
// all that follows it, is held until the linked brokers know of the change. So a
// client that has its reply can be reached through any of them, and of two that
// register an exclusive tool at once, only one is told that it has succeeded.
func (s *session) confirmed(m wire.Message, change func() error) error {
	b := s.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	if s.gone {
		return nil
	}
	if len(b.links) == 0 {
		return change()
	}
	s.pauseWriting(true)
	defer s.pauseWriting(false)
	if err := change(); err != nil || !s.shared {
		return err
	}
	s.unconfirmed = wire.OrNull(m.ID)
	answers := b.pingLinks()
	b.mu.Unlock()
	awaitAll(s.ctx, answers)
	b.mu.Lock()
	s.unconfirmed = nil
	return nil
}

// pingLinks returns channels that close as each linked broker acts on all that it
// has been sent. The broker must be locked.
func (b *Broker) pingLinks() (answers []chan struct{}) {
	for l := range b.links {
		answered := make(chan struct{})
		l.pings, answers = append(l.pings, answered), append(answers, answered)
		l.send(ping)
	}
	return answers
}

func awaitAll(ctx context.Context, answers []chan struct{}) {
	ctx, cancel := context.WithTimeout(ctx, confirmTimeout)
	defer cancel()
	for _, answered := range answers {
		select {
		case <-answered:
		case <-ctx.Done():
		}
	}
}

func (l *link) pong(struct{}) error {
	if len(l.pings) == 0 {
		return errors.New("no ping was sent")
	}
	close(l.pings[0])
	l.pings = l.pings[1:]
	return nil
}

// handleSession compiles the session's schemas before it locks the broker.
func (l *link) handleSession(m wire.Message) error {
	if m.Err != nil {
		return m.Err
	}
	var a announcement
	if err := decodeParams(m.Params, &a); err != nil {
		return err
	}
	b, e := l.broker, l.sessions[a.Serial]
	if e == nil {
		e = &endpoint{
			queuedConn: l.queuedConn, link: l, broker: b, serving: l.serving,
			serial: a.Serial, id: remoteSessionID(a.Serial, l.peer), agentID: a.AgentID,
			opened: a.Opened, firstOpened: a.FirstOpened, profile: &profile{},
		}
	}
	p, err := newProfile(e, a.Registration, unlimited)
	if err != nil {
		return err
	}
	p.registered = a.Registered

	b.mu.Lock()
	defer b.mu.Unlock()
	if !l.gone {
		b.clock = max(b.clock, a.Registered.Time)
		l.sessions[a.Serial] = e
		e.setProfile(p)
		b.resolveConflicts(p)
	}
	return nil
}

func (l *link) changeSubscriptions(c subscriptionChange) error {
	e := l.sessions[c.Serial]
	if e == nil {
		return errNoSession
	}
	for _, sub := range c.Added {
		e.addSubscription(sub)
	}
	for _, sub := range c.Removed {
		e.removeSubscription(sub)
	}
	return nil
}

func (l *link) removeSession(d departure) error {
	e := l.sessions[d.Serial]
	if e == nil {
		return errNoSession
	}
	delete(l.sessions, d.Serial)
	e.withdraw()
	return nil
}

// addReservation takes a reservation unless the tool has a provider or a later one.
func (l *link) addReservation(r sharedReservation) error {
	b, key, until := l.broker, networkTool{r.Network, r.Tool}, time.Now().Add(r.Remaining)
	if len(b.routes[r.Network][r.Tool]) == 0 && until.After(b.reserved[key].until) {
		b.setReservation(key, reservation{r.AgentID, until})
	}
	return nil
}

// addSaved takes a key's subscriptions unless it has a session or left again later.
func (l *link) addSaved(s sharedSubscriptions) error {
	b, at := l.broker, time.Now().Add(-s.Age)
	if len(b.byAgent[s.AgentID]) == 0 && at.After(b.saved[s.AgentID].at) {
		b.save(s.AgentID, savedSubscriptions{s.Subscriptions, at})
	}
	return nil
}
