// Package kadiws carries KADI over WebSocket: a [Handler] puts a broker in an
// HTTP server, and [NewDialer] connects a client to one.
//
// Each message is one uncompressed text frame, since the C++ client can take
// nothing else. A client that offers compression, as that one does not, is pinged
// every 25 s so that proxies keep its socket open; the others rely on their own
// heartbeats. Limits on messages, calls and sessions are the broker's: see
// [kadi.BrokerConfig].
package kadiws

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"

	"github.com/coder/websocket"

	"github.com/agentworlds/agentworlds/internal/keepalive"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/transport/internal/handshake"
)

var errShuttingDown = errors.New("the broker is shutting down")

// Config configures a [Handler]. The zero Config works.
type Config struct {
	// Origins lists the other sites whose pages may connect, as [path.Match]
	// patterns of hosts, such as "*.example.com". Behind a proxy on the same
	// machine, list the site's own host too. Clients that send no Origin header
	// need none.
	Origins []string
	// Logger receives, at debug level, the reason for each close. Nil discards.
	Logger *slog.Logger
}

// A Handler serves a broker at whatever path it is mounted on.
//
// An [http.Server] does not close WebSockets when it stops, so call
// [Handler.Shutdown] or [Handler.Close] as well. Neither closes the broker.
type Handler struct {
	broker *kadi.Broker
	config Config

	mu      sync.Mutex
	closed  bool
	conns   map[*conn]context.CancelCauseFunc
	serving sync.WaitGroup
	stats   Stats
}

// NewHandler returns a Handler for b.
func NewHandler(b *kadi.Broker, config Config) *Handler {
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	return &Handler{broker: b, config: config, conns: map[*conn]context.CancelCauseFunc{}}
}

// ServeHTTP returns once the WebSocket handshake is done. The values of the
// request's context reach [kadi.BrokerConfig.Admit].
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c := h.accept(w, r)
	h.mu.Lock()
	defer h.mu.Unlock()
	if c == nil || h.closed {
		h.stats.Refused++
		if c != nil {
			c.drop()
		}
		return
	}
	h.stats.Accepted++
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(r.Context()))
	h.conns[c] = cancel
	// Node.js and browsers offer compression, and the C++ client does not.
	peer := kadi.Peer{Addr: r.RemoteAddr, Unpaced: r.Header.Get("Sec-WebSocket-Extensions") != ""}
	h.serving.Go(func() {
		defer cancel(nil)
		if peer.Unpaced {
			defer keepalive.Start(c.ws.Ping).Stop()
		}
		err := h.broker.Serve(ctx, c, peer)
		h.config.Logger.Debug("kadiws: closed", "addr", peer.Addr, "reason", err)
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.conns, c)
	})
}

// accept returns nil if it has answered with an error.
func (h *Handler) accept(w http.ResponseWriter, r *http.Request) *conn {
	h.mu.Lock()
	closed := h.closed
	h.mu.Unlock()
	switch {
	case closed:
		http.Error(w, errShuttingDown.Error(), http.StatusServiceUnavailable)
	case r.Header.Get("Upgrade") == "":
		w.Header().Set("Upgrade", "websocket")
		http.Error(w, "This is a KADI broker. Connect with a WebSocket.", http.StatusUpgradeRequired)
	case !handshake.OriginPolicy{Patterns: h.config.Origins}.Check(w, r):
	default:
		hijacker := &handshake.Hijacker{ResponseWriter: w}
		ws, err := websocket.Accept(hijacker, r, &websocket.AcceptOptions{InsecureSkipVerify: true}) // the origin is checked above
		if err == nil {
			return newConn(ws, hijacker.Conn)
		}
		h.config.Logger.Debug("kadiws: no handshake", "addr", r.RemoteAddr, "reason", err)
	}
	return nil
}

// Shutdown refuses new sockets, and closes the open ones with code 1001. It
// returns when all have gone, which takes at most a second. If ctx ends first,
// it drops the rest and returns ctx's error. Pending calls fail.
func (h *Handler) Shutdown(ctx context.Context) error {
	h.closeAll(func(*conn) {})
	stop := context.AfterFunc(ctx, func() { h.closeAll((*conn).drop) })
	h.serving.Wait()
	if !stop() {
		return ctx.Err()
	}
	return nil
}

// Close refuses new sockets, drops the open ones at once, and waits for them to
// go. It always returns nil.
func (h *Handler) Close() error {
	h.closeAll((*conn).drop)
	h.serving.Wait()
	return nil
}

func (h *Handler) closeAll(also func(*conn)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.closed = true
	for c, cancel := range h.conns {
		cancel(errShuttingDown)
		also(c)
	}
}

// Stats holds a [Handler]'s counters. [kadi.Broker.Stats] has the rest.
type Stats struct {
	Connections int    // sockets open now
	Accepted    uint64 // sockets ever opened
	Refused     uint64 // requests that opened none
}

// Stats returns the counters.
func (h *Handler) Stats() Stats {
	h.mu.Lock()
	defer h.mu.Unlock()
	stats := h.stats
	stats.Connections = len(h.conns)
	return stats
}
