package kadi

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A relay is a call that a linked broker has sent to a session of this one. The
// caller's broker has checked and throttled it, and cancels it if it times out.
// While pending, it is in the relays of both its link and its provider.
type relay struct {
	link     *link
	id       []byte // its id towards the link, as JSON
	serial   uint64 // its id towards the provider
	tool     string
	provider *session
}

// relayParams wraps the params of a call for the broker of its provider.
func relayParams(provider *endpoint, name string, params []byte) []byte {
	return wire.NewObject().With("session", strconv.AppendUint(nil, provider.serial, 10)).With("tool", wire.Quote(name)).With("params", params)
}

func (l *link) handleCall(m wire.Message) {
	if m.Err != nil {
		l.send(errorReply(m.ID, m.Err))
		return
	}
	b := l.broker
	r := &relay{link: l, id: bytes.Clone(m.ID), serial: b.lastCall.Add(1)}
	var session uint64
	var params []byte
	for key, value := range wire.Members(m.Params) {
		switch string(key) {
		case "session":
			session, _ = strconv.ParseUint(string(value), 10, 64) // no session has the serial 0
		case "tool":
			r.tool = string(wire.Text(value))
		case "params":
			params = value
		}
	}
	request := wire.Request(callID(r.serial), methodCall, wire.OrNull(params))

	b.mu.Lock()
	defer b.mu.Unlock()
	switch r.provider = b.sessions[session]; {
	case l.gone:
	case r.provider == nil || r.provider.gone || r.provider.profile.tools[r.tool] == nil:
		l.send(errorReply(r.id, errJustLeft(r.tool)))
	case !r.provider.trySend(request):
		l.send(errorReply(r.id, errNotKeepingUp(r.tool)))
	default:
		b.stats.CallsRelayed++
		l.relays[string(r.id)], r.provider.relays[r.serial] = r, r
	}
}

func (l *link) handleCancel(m wire.Message) {
	l.broker.mu.Lock()
	defer l.broker.mu.Unlock()
	if r := l.relays[string(wire.Member(m.Params, "requestId"))]; r != nil {
		r.cancel()
	}
}

// remove needs the broker to be locked.
func (r *relay) remove() {
	delete(r.link.relays, string(r.id))
	delete(r.provider.relays, r.serial)
}

// cancel needs the broker to be locked.
func (r *relay) cancel() {
	r.remove()
	r.provider.sendCancel(r.serial)
}

// relayResponse passes a response to the caller's broker, and reports whether it
// answered a pending relay.
func (s *session) relayResponse(m wire.Message) bool {
	s.broker.mu.Lock()
	r := s.relays[callSerial(m.ID)]
	if r != nil {
		r.remove()
	}
	s.broker.mu.Unlock()
	if r == nil {
		return false
	}
	if err := responseError(m, r.tool); err != nil {
		r.link.send(errorReply(r.id, fromProvider(err)))
	} else if !r.link.trySend(wire.Result(r.id, wire.OrNull(m.Result))) {
		r.link.send(errorReply(r.id, fmt.Errorf("%w: %s ran, but too many results are waiting to cross to the caller's broker", ErrTooLarge, r.tool)))
	}
	return true
}

func errJustLeft(name string) error {
	return fmt.Errorf("%w %q: its provider has just left", tool.ErrUnknown, name)
}

func errNotKeepingUp(name string) error {
	return fmt.Errorf("%w: the provider of %s is not keeping up", tool.ErrBusy, name)
}

// forwardEvent sends an event to the linked brokers that have subscribers in its
// network. It waits for room, so a publisher that outruns a link is slowed, and
// leaves the rest of the link's queue to calls.
func (s *session) forwardEvent(delivery []byte, links []*link) {
	for _, l := range links {
		l.sendWhenBelow(s.ctx, delivery, defaultQueuedBytes/16)
	}
}

func (l *link) handleEvent(m wire.Message) {
	if m.Err != nil {
		l.broker.config.Logger.Warn("kadi: dropped an event from another broker", "reason", m.Err)
		return
	}
	var channel, network string
	for key, value := range wire.Members(m.Params) {
		switch string(key) {
		case "channel":
			channel = string(wire.Text(value))
		case "networkId":
			network = string(wire.Text(value))
		}
	}
	delivery := wire.Request(nil, methodDelivery, m.Params)
	l.broker.mu.Lock()
	defer l.broker.mu.Unlock()
	l.broker.stats.EventsRelayed++
	l.broker.deliver(channel, network, delivery)
}
