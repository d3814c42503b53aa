package kadi

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

// linkVersion changes when a broker could no longer work with older ones.
const linkVersion = 1

// The methods between brokers, beside methodCall, methodCancel and methodDelivery.
const (
	linkHello         = "kadi.link.hello"
	linkSession       = "kadi.link.session"
	linkSubscriptions = "kadi.link.subscriptions"
	linkLeft          = "kadi.link.left"
	linkReserved      = "kadi.link.reserved"
	linkSaved         = "kadi.link.saved"
	linkSynced        = "kadi.link.synced"
	linkPing          = "kadi.link.ping"
	linkPong          = "kadi.link.pong"
)

var (
	errLinkReplaced = errors.New("a newer link leads to the same broker")
	errLinkProtocol = errors.New("the other broker broke the protocol")
)

// A link is this broker's side of a connection to another broker.
type link struct {
	*queuedConn
	broker *Broker

	// The reading goroutine writes these under the broker's lock.
	peer     uint64               // the other broker's id, once it has said hello
	sessions map[uint64]*endpoint // its sessions that have tools or subscriptions, by serial

	// The broker's lock guards these.
	gone      bool
	synced    bool              // the other broker has sent all that it knew when the link opened
	listeners map[string]int    // how many subscriptions it has in each network
	serving   map[uint64]*call  // calls sent to it
	relays    map[string]*relay // calls taken from it, by its id for them, as JSON
	pings     []chan struct{}   // unanswered, oldest first
}

// Link joins b to the broker that calls Link on the other end of conn, until conn
// fails, ctx ends or b is closed. It closes conn, and returns the reason. In a
// cluster every two brokers have a link; the kadinats package makes them.
//
// The brokers trust each other fully. Links have no heartbeat, so conn must fail
// if it loses a message or its other end dies. Calls that were crossing it then
// fail, and the other broker's sessions count as having left.
func (b *Broker) Link(ctx context.Context, conn Conn) error {
	l, err := b.openLink(ctx, conn)
	if err != nil {
		_ = conn.Close()
		return err
	}
	defer b.serving.Done()
	return l.run(func(m wire.Message) {
		if err := l.handle(m); err != nil {
			l.cancel(fmt.Errorf("%w: %.64s: %w", errLinkProtocol, m.Method, err))
		}
	}, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		l.drop()
	})
}

func (b *Broker) openLink(ctx context.Context, conn Conn) (*link, error) {
	l := &link{
		queuedConn: newQueuedConn(ctx, conn, connLimits{unlimited, defaultWriteTimeout, forever}),
		broker:     b,
		sessions:   map[uint64]*endpoint{},
		listeners:  map[string]int{},
		serving:    map[uint64]*call{},
		relays:     map[string]*relay{},
	}
	l.reader.MaxBytes, l.reader.MaxDepth = b.config.MaxMessageBytes+2*registrationBytes, 2*maxDepth

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		l.cancel(ErrClosed)
		return nil, fmt.Errorf("the broker is %w", ErrClosed)
	}
	b.links[l] = struct{}{}
	b.serving.Add(1)
	l.send(notification(linkHello, hello{linkVersion, b.id}))
	l.sendSnapshot()
	// The snapshot does not count against the limit, or a large one could never be sent.
	l.setQueueLimit(l.queued + max(b.config.MaxQueuedBytes, defaultQueuedBytes))
	return l, nil
}

// drop removes every trace of l. The broker must be locked.
func (l *link) drop() {
	if l.gone {
		return
	}
	b := l.broker
	l.gone = true
	delete(b.links, l)
	if l.synced {
		b.stats.LinksLost++
	}
	for _, e := range l.sessions {
		e.withdraw()
	}
	for _, c := range l.serving {
		b.fail(c, fmt.Errorf("%s: %w: its broker is out of reach", c.tool, ErrProviderGone))
	}
	for _, r := range l.relays {
		r.cancel()
	}
	for _, answered := range l.pings {
		close(answered)
	}
}

// handle acts on a message. An error ends the link.
func (l *link) handle(m wire.Message) error {
	switch method := string(m.Method); {
	case method == linkHello:
		return apply(l, m, l.greet)
	case l.peer == 0:
		return errors.New("it did not begin with hello")
	case method == "":
		l.broker.handleResponse(l.serving, m, func(err error) error { return err })
	case method == methodCall:
		l.handleCall(m)
	case method == methodCancel:
		l.handleCancel(m)
	case method == methodDelivery:
		l.handleEvent(m)
	case method == linkSession:
		return l.handleSession(m)
	case method == linkSubscriptions:
		return apply(l, m, l.changeSubscriptions)
	case method == linkLeft:
		return apply(l, m, l.removeSession)
	case method == linkReserved:
		return apply(l, m, l.addReservation)
	case method == linkSaved:
		return apply(l, m, l.addSaved)
	case method == linkSynced:
		return apply(l, m, func(struct{}) error { l.synced = true; return nil })
	case method == linkPing:
		l.send(pong)
	case method == linkPong:
		return apply(l, m, l.pong)
	default:
		return errMethod
	}
	return nil
}

// apply decodes the params of m, and calls change with the broker locked.
func apply[T any](l *link, m wire.Message, change func(T) error) error {
	if m.Err != nil {
		return m.Err
	}
	var params T
	if err := decodeParams(m.Params, &params); err != nil {
		return err
	}
	l.broker.mu.Lock()
	defer l.broker.mu.Unlock()
	if l.gone {
		return nil
	}
	return change(params)
}

func notification(method string, params any) []byte {
	return wire.Request(nil, method, marshal(params))
}

type hello struct {
	Version int    `json:"version"`
	Broker  uint64 `json:"broker"`
}

func (l *link) greet(h hello) error {
	switch {
	case h.Version != linkVersion:
		return fmt.Errorf("it speaks version %d, and this broker version %d", h.Version, linkVersion)
	case h.Broker == l.broker.id || l.peer != 0:
		return errors.New("it is this broker, or has said hello before")
	}
	for other := range l.broker.links {
		if other.peer == h.Broker {
			other.cancel(errLinkReplaced)
			other.drop()
		}
	}
	l.peer = h.Broker
	return nil
}

// sessionID returns the id of a session at its own broker.
func sessionID(serial uint64) string { return "s" + strconv.FormatUint(serial, 10) }

// remoteSessionID returns the id of a session at the other brokers.
func remoteSessionID(serial, broker uint64) string {
	return sessionID(serial) + "@" + strconv.FormatUint(broker, 36)
}
