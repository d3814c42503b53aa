package kadi

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/topic"
)

var errFull = errors.New("the broker has as many sessions as it allows")

// A Broker routes tool calls and events among its clients. It keeps nothing on
// disk, and has no goroutine but those of its connections. [Broker.Link] joins
// brokers into a cluster.
type Broker struct {
	config   BrokerConfig
	id       uint64 // random and not 0, to tell it from the others in a cluster
	serving  sync.WaitGroup
	lastCall atomic.Uint64

	// mu is never held across a wait for a client or a call of the host's code.
	mu       sync.Mutex
	closed   bool
	sessions map[uint64]*session // by serial
	links    map[*link]struct{}
	byAgent  map[string][]*endpoint // those that have joined, here or at a linked broker
	routes   routes
	topics   topic.Index[topicEntry]
	saved    map[string]savedSubscriptions // by agent id
	reserved map[networkTool]reservation
	serial   uint64 // of the last session
	clock    int64  // the time of the latest stamp
	events   uint64 // how many have been matched against topics
	stats    BrokerStats
}

// NewBroker returns a broker with no clients.
func NewBroker(config BrokerConfig) *Broker {
	return &Broker{
		config:   config.withDefaults(),
		id:       rand.Uint64() | 1,
		sessions: map[uint64]*session{},
		links:    map[*link]struct{}{},
		byAgent:  map[string][]*endpoint{},
		routes:   routes{},
		saved:    map[string]savedSubscriptions{},
		reserved: map[networkTool]reservation{},
	}
}

// A Peer is what a transport knows of a client.
type Peer struct {
	// Addr is the client's address, for [BrokerConfig.Admit] and logs.
	Addr string
	// Unpaced says that the client cannot be the C++ one, which loses messages
	// that arrive together. Otherwise a client that authenticates as that one
	// does, with "wantNewId", is given time to read each message before the next.
	Unpaced bool
}

// Serve talks to one client until it leaves or is dropped, ctx ends, or the
// broker is closed. It closes conn, and returns the reason.
func (b *Broker) Serve(ctx context.Context, conn Conn, peer Peer) error {
	s, err := b.open(ctx, conn, peer)
	if err != nil {
		reject(conn, err)
		return err
	}
	return s.serve()
}

// reject sends the reason to a client that gets no session, and closes conn within a second.
func reject(conn Conn, reason error) {
	closeConn := sync.OnceFunc(func() { _ = conn.Close() })
	defer closeConn()
	defer time.AfterFunc(time.Second, closeConn).Stop()
	_ = conn.Send(errorReply(nil, reason))
}

// Dial connects to b in memory. It is a [Dialer]. The values of ctx reach
// [BrokerConfig.Admit].
func (b *Broker) Dial(ctx context.Context) (Conn, error) {
	near, far := pipe()
	s, err := b.open(context.WithoutCancel(ctx), far, Peer{})
	if err != nil {
		return nil, err
	}
	go func() { _ = s.serve() }() // which logs the reason
	return near, nil
}

func (b *Broker) open(ctx context.Context, conn Conn, peer Peer) (*session, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, fmt.Errorf("the broker is %w", ErrClosed)
	}
	if len(b.sessions) >= b.config.MaxSessions {
		b.stats.Refused++
		return nil, errFull
	}
	b.serial++
	s := newSession(ctx, b, conn, peer)
	b.sessions[s.serial] = s
	b.serving.Add(1)
	return s, nil
}

// Close drops every client and link, refuses new ones, and waits for their connections
// to close. It always returns nil.
func (b *Broker) Close() error {
	b.mu.Lock()
	b.closed = true
	for _, s := range b.sessions {
		s.cancel(fmt.Errorf("the broker is %w", ErrClosed))
	}
	for l := range b.links {
		l.cancel(fmt.Errorf("the broker is %w", ErrClosed))
	}
	b.mu.Unlock()
	b.serving.Wait()
	return nil
}

// A Session describes one authenticated connection.
type Session struct {
	ID        string            `json:"sessionId"`
	AgentID   string            `json:"agentId"`
	Key       ed25519.PublicKey `json:"-"`
	Name      string            `json:"name"` // the client's own choice, and not unique
	Networks  []string          `json:"networks"`
	Tools     []string          `json:"tools"`
	Addr      string            `json:"addr"` // empty in memory
	Connected time.Time         `json:"connected"`
}

// Sessions returns a copy of the authenticated sessions, oldest first. One that
// has not yet been admitted has no networks. Those of linked brokers are left out.
func (b *Broker) Sessions() []Session {
	b.mu.Lock()
	defer b.mu.Unlock()
	var known []*session
	for _, s := range b.sessions {
		if s.key != nil {
			known = append(known, s)
		}
	}
	slices.SortFunc(known, func(x, y *session) int { return cmp.Compare(x.serial, y.serial) })
	list := make([]Session, len(known))
	for i, s := range known {
		list[i] = s.describe(s.profile)
	}
	return list
}

// BrokerStats holds a [Broker]'s counters. All but the first four only grow.
// In a cluster, a call counts at its caller's broker, and an event at its publisher's.
type BrokerStats struct {
	Sessions       int `json:"sessions"`       // connections open now, authenticated or not
	Pending        int `json:"pending"`        // calls accepted and not yet ended
	Links          int `json:"links"`          // linked brokers whose sessions are known
	RemoteSessions int `json:"remoteSessions"` // their sessions that have had tools or subscriptions

	Calls     uint64 `json:"calls"`     // calls accepted
	Failed    uint64 `json:"failed"`    // those that ended in an error
	Delayed   uint64 `json:"delayed"`   // those that the throttle held back
	Errors    uint64 `json:"errors"`    // messages answered with an error, refused calls among them
	Published uint64 `json:"published"` // events taken
	Delivered uint64 `json:"delivered"` // events queued for a subscriber
	Refused   uint64 `json:"refused"`   // clients turned away by their signature, Admit, an exclusive tool or MaxSessions
	Dropped   uint64 `json:"dropped"`   // clients cut off for silence or for not reading

	CallsRelayed  uint64 `json:"callsRelayed"`  // calls that linked brokers sent to providers here
	EventsRelayed uint64 `json:"eventsRelayed"` // events that linked brokers sent here
	LinksLost     uint64 `json:"linksLost"`     // links that ended
	Evicted       uint64 `json:"evicted"`       // providers that lost an exclusive tool to an older registration
}

// Stats returns the counters.
func (b *Broker) Stats() BrokerStats {
	b.mu.Lock()
	defer b.mu.Unlock()
	stats := b.stats
	stats.Sessions = len(b.sessions)
	for l := range b.links {
		stats.RemoteSessions += len(l.sessions)
		if l.synced {
			stats.Links++
		}
	}
	return stats
}
