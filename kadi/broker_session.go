package kadi

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

const (
	// handshakeBytes limits a message from a client that has not authenticated,
	// and the replies that wait for it.
	handshakeBytes = 16 << 10
	// pacedGap suits the C++ client, which keeps only the first frame of each
	// read of its socket, and needs 25 ms between them.
	pacedGap = 30 * time.Millisecond
	// That client reads pacedReadBytes at a time, every 10 ms or, with the timers
	// of Windows, every 16. pacedReadTime allows for one such read.
	pacedReadBytes = 4 << 10
	pacedReadTime  = 20 * time.Millisecond
	// frameHeaderBytes is the most that a WebSocket server adds to a message.
	frameHeaderBytes = 10
)

// gapAfter is how long the C++ client needs to read all of a message.
func gapAfter(size int) time.Duration {
	return pacedGap + time.Duration((size+frameHeaderBytes)/pacedReadBytes)*pacedReadTime
}

// A session is the broker's side of one connection.
type session struct {
	endpoint
	peer      Peer
	connected time.Time

	// Only the reading goroutine uses these.
	callerJSON       []byte // its callerInfo, once authenticated
	remoteCallerJSON []byte // the same for providers at other brokers, once needed
	nonce            string
	authTimer        *time.Timer
	rejected         bool

	// The reading goroutine writes this under the broker's lock.
	key ed25519.PublicKey // nil until authenticated

	// The broker's lock guards these.
	calls        map[string]*call
	relays       map[uint64]*relay
	throttle     *rate.Limiter // nil if off
	delayed      []*call       // calls waiting for the throttle, in order
	delayedBytes int
	announcement []byte // describes it to linked brokers
	shared       bool   // linked brokers know of it
	unconfirmed  []byte // the id, as JSON, of the request that waits for them
}

// newSession needs the broker to be locked.
func newSession(ctx context.Context, b *Broker, conn Conn, peer Peer) *session {
	s := &session{
		endpoint: endpoint{
			queuedConn:    newQueuedConn(ctx, conn, connLimits{handshakeBytes, b.config.WriteTimeout, b.config.IdleTimeout}),
			broker:        b,
			serial:        b.serial,
			id:            sessionID(b.serial),
			opened:        b.newStamp(),
			profile:       &profile{},
			serving:       map[uint64]*call{},
			subscriptions: map[subscription]bool{},
		},
		peer:      peer,
		connected: time.Now(),
		calls:     map[string]*call{},
		relays:    map[uint64]*relay{},
	}
	s.reader.MaxBytes, s.reader.MaxDepth = handshakeBytes, maxDepth
	if b.config.CallRate > 0 {
		s.throttle = rate.NewLimiter(rate.Limit(b.config.CallRate), b.config.CallBurst)
	}
	return s
}

func (s *session) serve() error {
	b := s.broker
	defer b.serving.Done()
	s.authTimer = time.AfterFunc(b.config.AuthTimeout, func() {
		cause := fmt.Errorf("%w within %v", errUnauthenticated, b.config.AuthTimeout)
		s.send(errorReply(nil, cause))
		s.closeAfterFlush(cause)
	})
	defer s.authTimer.Stop()
	err := s.run(s.handle, s.leave)
	if s.joined() {
		b.config.Logger.Info("kadi: left", "session", s.id, "name", s.profile.name, "reason", err)
	}
	return err
}

// leave removes every trace of s, and fails the calls that it was to answer.
func (s *session) leave() {
	b := s.broker
	b.mu.Lock()
	defer b.mu.Unlock()
	if cause := context.Cause(s.ctx); errors.Is(cause, errSilent) || errors.Is(cause, errStalled) {
		b.stats.Dropped++
	}
	delete(b.sessions, s.serial)
	s.withdraw()
	s.shareDeparture()
	for _, r := range s.relays {
		r.remove()
		r.link.send(errorReply(r.id, fmt.Errorf("%s: %w", r.tool, ErrProviderGone)))
	}
	for _, c := range s.serving {
		b.fail(c, fmt.Errorf("%s: %w", c.tool, ErrProviderGone))
	}
	for _, c := range s.calls {
		b.abandon(c, context.Canceled)
	}
}

func (s *session) handle(m wire.Message) {
	if s.rejected {
		return
	}
	err := m.Err
	// A response to no pending call is dropped, unless it is malformed too.
	if m.Method == nil && (s.broker.handleResponse(s.serving, m, fromProvider) || s.relayResponse(m) || err == nil) {
		return
	}
	if err == nil {
		err = s.request(m)
	}
	if err == nil {
		return
	}
	b := s.broker
	b.mu.Lock()
	b.stats.Errors++
	if errors.Is(err, ErrRefused) {
		b.stats.Refused++
		s.rejected = !s.joined()
	}
	b.mu.Unlock()
	if m.ID != nil || m.Err != nil {
		s.send(errorReply(m.ID, err))
	}
	if s.rejected {
		b.config.Logger.Warn("kadi: refused", "addr", s.peer.Addr, "agent", s.agentID, "reason", err)
		s.closeAfterFlush(err)
	}
}

// request acts on m. It replies to it, or returns an error.
func (s *session) request(m wire.Message) error {
	if m.Params != nil && !wire.IsObject(m.Params) {
		return fmt.Errorf("%w: they must be an object", errParams)
	}
	switch method := string(m.Method); {
	case s.key == nil && method == methodHello:
		s.nonce = rand.Text()
		s.reply(m, marshal(challenge{s.nonce}))
		return nil
	case s.key == nil && method == methodAuthenticate:
		return s.authenticate(m)
	case s.key == nil:
		return fmt.Errorf("%w: send %s and %s first", errUnauthenticated, methodHello, methodAuthenticate)
	case method == methodHello, method == methodAuthenticate:
		return fmt.Errorf("%w: this connection has authenticated already", errParams)
	case method == methodRegister:
		return s.register(m)
	case !s.joined():
		// The C++ client does not register unless it has tools.
		if err := s.join(&profile{networks: []string{defaultNetwork}}, wire.Message{}); err != nil {
			return err
		}
	}
	switch string(m.Method) {
	case methodCall:
		return s.call(m)
	case methodCancel:
		s.cancelCall(m)
	case methodList:
		return s.list(m)
	case methodPublish:
		return s.publish(m)
	case methodSubscribe:
		return s.subscribe(m)
	case methodUnsubscribe:
		return s.unsubscribe(m)
	case methodHeartbeat:
		s.reply(m, statusOK)
	case methodPing:
		s.reply(m, []byte(`"pong"`)) // the C++ client takes nothing else as a reply to its ping
	default:
		return fmt.Errorf("%w %.128q", errMethod, m.Method)
	}
	return nil
}

var statusOK = []byte(`{"status":"ok"}`)

func (s *session) reply(m wire.Message, result []byte) {
	if m.ID != nil {
		s.send(wire.Result(m.ID, result))
	}
}

func (s *session) authenticate(m wire.Message) error {
	var c credentials
	if err := decodeParams(m.Params, &c); err != nil {
		return err
	}
	key, err := c.verify(s.nonce)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	s.authTimer.Stop()
	s.callerJSON = marshal(callerInfo{s.id, encodeKey(key)})
	s.reader.MaxBytes = s.broker.config.MaxMessageBytes
	s.setQueueLimit(s.broker.config.MaxQueuedBytes)
	if c.WantNewID && !s.peer.Unpaced {
		s.paced.Store(true)
	}
	s.broker.mu.Lock()
	s.key, s.agentID = key, AgentID(key)
	s.broker.mu.Unlock()
	s.reply(m, fmt.Appendf(nil, `{"agentId":%q}`, s.agentID))
	return nil
}

func (s *session) describe(p *profile) Session {
	return Session{
		ID:        s.id,
		AgentID:   s.agentID,
		Key:       slices.Clone(s.key),
		Name:      p.name,
		Networks:  append([]string{}, p.networks...),
		Tools:     append([]string{}, p.toolNames...),
		Addr:      s.peer.Addr,
		Connected: s.connected,
	}
}
