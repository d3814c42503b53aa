package kadi

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/topic"
)

var errFull = errors.New("the broker has as many sessions as it allows")

// A Broker routes tool calls and events among its clients. It keeps nothing on
// disk, and has no goroutine but those of its connections.
type Broker struct {
	config   BrokerConfig
	serving  sync.WaitGroup
	lastCall atomic.Uint64

	// mu is never held across a wait for a client or a call of the host's code.
	mu       sync.Mutex
	closed   bool
	sessions map[*session]struct{}
	byAgent  map[string][]*session // those that have joined, oldest first
	routes   routes
	topics   topic.Index[topicEntry]
	saved    map[string]savedSubscriptions // by agent id
	reserved map[networkTool]reservation
	serial   uint64 // of the last session
	stats    BrokerStats
}

// NewBroker returns a broker with no clients.
func NewBroker(config BrokerConfig) *Broker {
	return &Broker{
		config:   config.withDefaults(),
		sessions: map[*session]struct{}{},
		byAgent:  map[string][]*session{},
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
	b.sessions[s] = struct{}{}
	b.serving.Add(1)
	return s, nil
}

// Close drops every client, refuses new ones, and waits for their connections
// to close. It always returns nil.
func (b *Broker) Close() error {
	b.mu.Lock()
	b.closed = true
	for s := range b.sessions {
		s.cancel(fmt.Errorf("the broker is %w", ErrClosed))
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
// has not yet been admitted has no networks.
func (b *Broker) Sessions() []Session {
	b.mu.Lock()
	defer b.mu.Unlock()
	var known []*session
	for s := range b.sessions {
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

// BrokerStats holds a [Broker]'s counters. All but the first two only grow.
type BrokerStats struct {
	Sessions int `json:"sessions"` // connections open now, authenticated or not
	Pending  int `json:"pending"`  // calls accepted and not yet ended

	Calls     uint64 `json:"calls"`     // calls accepted
	Failed    uint64 `json:"failed"`    // those that ended in an error
	Delayed   uint64 `json:"delayed"`   // those that the throttle held back
	Errors    uint64 `json:"errors"`    // messages answered with an error, refused calls among them
	Published uint64 `json:"published"` // events taken
	Delivered uint64 `json:"delivered"` // events queued for a subscriber
	Refused   uint64 `json:"refused"`   // clients turned away by their signature, Admit, an exclusive tool or MaxSessions
	Dropped   uint64 `json:"dropped"`   // clients cut off for silence or for not reading
}

// Stats returns the counters.
func (b *Broker) Stats() BrokerStats {
	b.mu.Lock()
	defer b.mu.Unlock()
	stats := b.stats
	stats.Sessions = len(b.sessions)
	return stats
}
