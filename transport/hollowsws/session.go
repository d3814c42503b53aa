package hollowsws

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"log/slog"
	"math"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/agentworlds/agentworlds/internal/keepalive"
	"github.com/agentworlds/agentworlds/transport/internal/handshake"
)

// closeGrace is how long a closing socket has to finish its request and the handshake.
const closeGrace = 5 * time.Second

// writeBufferBytes lets an observation of a crowded zone go in one system call.
const writeBufferBytes = 6 << 10

// A session is one socket. One goroutine reads its requests and has a worker answer
// each in turn, and a second relays the realm's notices. It has no queue, and
// between messages it holds no buffer of its own.
type session struct {
	player // its agent is set by authenticate

	addr  netip.Addr
	conn  *websocket.Conn
	raw   net.Conn
	limit bucket

	cancel context.CancelFunc // ends ctx

	// sendMu is a one-slot channel used as a mutex. It is held from calling the realm
	// until the answer is written, so that observations reach the client in order.
	sendMu   chan struct{}
	received atomic.Uint64 // messages read
	closing  atomic.Bool
}

func (h *Handler) serveSocket(w http.ResponseWriter, r *http.Request) {
	if mode := r.URL.Query().Get("mode"); mode != "" && mode != "agent" {
		writeError(w, http.StatusBadRequest, badRequest("This server speaks only the agent protocol. Connect with ?mode=agent."))
		return
	}
	// DNS rebinding gains a page nothing here, since a socket needs an API key.
	if !(handshake.OriginPolicy{Patterns: h.config.Origins, TrustHost: true}).Check(w, r) {
		return
	}
	s := &session{player: player{handler: h}, addr: h.clientAddr(r), limit: newBucket(h.config.MessageRate), sendMu: make(chan struct{}, 1)}
	hijacker := &handshake.Hijacker{
		ResponseWriter: w,
		NewWriter:      func(conn net.Conn) *bufio.Writer { return bufio.NewWriterSize(conn, writeBufferBytes) },
	}
	conn, err := websocket.Accept(hijacker, r, &websocket.AcceptOptions{
		InsecureSkipVerify: true, // the origin is checked above
		OnPingReceived:     func(ctx context.Context, _ []byte) bool { s.throttle(ctx); return true },
		OnPongReceived:     func(ctx context.Context, _ []byte) { s.throttle(ctx) },
	})
	if err != nil { // Accept has answered
		level := slog.LevelDebug
		if errors.Is(err, http.ErrNotSupported) {
			level = slog.LevelError // the host's middleware hides http.Hijacker
		}
		h.config.Logger.Log(r.Context(), level, "hollowsws: handshake failed", "addr", s.addr, "err", err)
		return
	}
	conn.SetReadLimit(h.config.MaxMessageBytes)
	s.conn, s.raw = conn, hijacker.Conn
	s.ctx, s.cancel = context.WithCancel(context.WithoutCancel(r.Context()))

	joined, admitted := h.sessions.join(s, h.config.MaxConns, h.config.MaxConnsPerIP)
	if !joined {
		s.close(websocket.StatusGoingAway, errShuttingDown.Message)
		return
	}
	go s.run(admitted) // returning frees the request, and its goroutine's stack
}

func (s *session) run(admitted bool) {
	defer s.handler.sessions.leave(s)
	var relay sync.WaitGroup
	defer relay.Wait()

	var feed feed
	if admitted {
		s.handler.workers.run(func() { feed, admitted = s.authenticate() })
	} else {
		s.close(closeTooManyConns, "Too many connections from this address, or to this server. Close one, or try again later.")
	}
	if admitted {
		s.handler.counts.accepted.Add(1)
		relay.Go(func() { s.relay(feed) })
		s.serveRequests()
	} else {
		s.handler.counts.refused.Add(1)
	}
	<-s.ctx.Done() // another goroutine may be in the closing handshake
}

func (s *session) serveRequests() {
	timeout := s.handler.config.IdleTimeout
	idle := s.closeAfter(timeout, "Idle for too long. Send a ping now and then.")
	defer idle.Stop()
	pings := keepalive.Start(s.conn.Ping)
	defer pings.Stop()
	// Reading goes on while a move waits, so that pings are answered and a broken
	// socket is noticed. The next request waits its turn.
	var moves sync.WaitGroup
	for {
		message, ok := s.read()
		moves.Wait()
		if !ok {
			return
		}
		if timeout > 0 {
			idle.Reset(timeout)
		}
		pings.Postpone() // the answer keeps the connection alive
		s.throttle(s.ctx)
		s.handler.workers.run(func() { s.serve(message) })
		if move := s.move; move != nil {
			s.move = nil
			idle.Stop()
			moves.Go(func() {
				s.sendMoveAnswer(move)
				if timeout > 0 {
					idle.Reset(timeout)
				}
			})
		}
	}
}

func (s *session) serve(message *bytes.Buffer) {
	s.send(func() *bytes.Buffer {
		out, _ := s.answer(message.Bytes())
		return out
	})
	inbound.put(message)
}

// closeAfter returns a timer that closes the socket: never, if timeout is off.
func (s *session) closeAfter(timeout time.Duration, reason string) *time.Timer {
	if timeout < 0 {
		timeout = math.MaxInt64
	}
	return time.AfterFunc(timeout, func() { s.close(closeTimeout, reason) })
}

// read returns the next message, in an inbound buffer, or false once the
// socket is closing. It takes no context: one that ended would drop the socket
// without a close code.
func (s *session) read() (*bytes.Buffer, bool) {
	_, reader, err := s.conn.Reader(context.Background())
	message := inbound.get()
	if err == nil {
		_, err = message.ReadFrom(reader)
	}
	if err != nil || s.closing.Load() {
		inbound.put(message)
		// This code reaches only a peer that broke the framing. Any other has been
		// sent a close frame already, or has disconnected.
		s.close(websocket.StatusProtocolError, "No more can be read.")
		return nil, false
	}
	s.received.Add(1)
	return message, true
}

// throttle delays a socket that sends too fast. Its messages wait in the network.
func (s *session) throttle(ctx context.Context) {
	if s.limit.take() > 0 {
		s.handler.counts.slowed.Add(1)
		_ = s.limit.limiter.Wait(ctx) // if ctx has ended, the next read or write fails
	}
}

// send locks sendMu and writes the outbound buffer that build returns, unless
// that is nil. Once the socket is closing, build is not called.
func (s *session) send(build func() *bytes.Buffer) {
	s.sendMu <- struct{}{}
	defer func() { <-s.sendMu }()
	if s.closing.Load() {
		return
	}
	if out := build(); out != nil {
		defer outbound.put(out)
		if s.write(out.Bytes()) != nil {
			s.drop()
		}
	}
}

// write uses the connection's deadline, which costs much less than a context's.
func (s *session) write(message []byte) error {
	if timeout := s.handler.config.WriteTimeout; timeout > 0 {
		_ = s.raw.SetWriteDeadline(time.Now().Add(timeout)) // on a dead connection Write fails too
		defer func() { _ = s.raw.SetWriteDeadline(time.Time{}) }()
	}
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

// close waits for the current request to be answered, tells the peer why the socket
// ends, and drops it. Only the first call counts; the rest return at once. The
// reason must fit a close frame's 123 bytes.
func (s *session) close(code websocket.StatusCode, reason string) {
	if s.closing.Swap(true) {
		return
	}
	s.handler.sessions.unbindAgent(s)
	s.handler.config.Logger.DebugContext(s.ctx, "hollowsws: closing", "addr", s.addr, "code", int(code), "reason", reason)
	defer time.AfterFunc(closeGrace, s.drop).Stop()
	s.sendMu <- struct{}{}
	<-s.sendMu
	_ = s.conn.Close(code, reason) // the peer need not answer
	s.drop()
}

// drop ends the socket with no handshake, and unblocks its readers and writers.
func (s *session) drop() {
	s.cancel()
	_ = s.raw.Close()
}
