package hollowsws

import (
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"path"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/coder/websocket"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/entry"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws/internal/obsjson"
)

// A Handler serves one realm's agent protocol. The host runs the realm.
//
// An [http.Server] does not close WebSockets when it stops, so call
// [Handler.Shutdown] or [Handler.Close] as well.
type Handler struct {
	realm    *realm.Realm
	config   Config
	catalog  func() (json.RawMessage, error)
	encoder  obsjson.Encoder
	sessions *sessionRegistry
	workers  workerPool
	entry    *entry.Service

	entries       bucket
	entriesByAddr keyedBuckets[netip.Addr]
	readsByAddr   keyedBuckets[netip.Addr]
	playByAddr    keyedBuckets[netip.Addr]
	playByAgent   keyedBuckets[hollows.AgentID]

	counts struct {
		accepted, refused, requests, errors, slowed, registered, limited atomic.Uint64
	}
}

// NewHandler returns a Handler for r. It panics if [Config.Validate] fails, as
// it does for Payments with no PublicURLs. It also panics if Payments names a
// price and r has no store; see [entry.New].
func NewHandler(r *realm.Realm, config Config) *Handler {
	entryConfig, err := config.entryConfig()
	if err != nil {
		panic(err)
	}
	service, err := entry.New(r, entryConfig)
	if err != nil {
		panic(err)
	}
	config = config.withDefaults()
	sessions := newSessionRegistry()
	return &Handler{
		realm:         r,
		config:        config,
		catalog:       (&catalogCache{realm: r}).get,
		sessions:      sessions,
		workers:       workerPool{stop: sessions.drained},
		entry:         service,
		entries:       newBucket(config.EntryRate),
		entriesByAddr: newKeyedBuckets[netip.Addr](config.EntryRatePerIP),
		readsByAddr:   newKeyedBuckets[netip.Addr](config.MessageRate),
		playByAddr:    newKeyedBuckets[netip.Addr](config.playRatePerIP()),
		playByAgent:   newKeyedBuckets[hollows.AgentID](config.MessageRate),
	}
}

// ServeHTTP serves the routes that the package's documentation lists. For a
// WebSocket it returns once the handshake is done. The values of that request's
// context reach the realm's hooks with each of the socket's actions.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if h.sessions.isClosed() {
		writeError(w, http.StatusServiceUnavailable, errShuttingDown)
		return
	}
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		h.serveSocket(w, r)
		return
	}
	method, serve := h.route(path.Base(r.URL.Path))
	switch {
	case serve == nil:
		writeError(w, http.StatusNotFound, badRequest(
			"No such route. Open a WebSocket with ?mode=agent, POST act, or GET observe, catalog, leaderboard, guilds or healthz."))
	case r.Method == method, r.Method == http.MethodHead && method == http.MethodGet:
		serve(w, r)
	default:
		w.Header().Set("Allow", method)
		writeError(w, http.StatusMethodNotAllowed, badRequest("Use %s for this route.", method))
	}
}

func (h *Handler) route(name string) (method string, serve http.HandlerFunc) {
	switch name {
	case "enter-wallet":
		return http.MethodPost, h.serveEntry
	case "challenge":
		return http.MethodPost, h.serveChallenge
	case "recover":
		return http.MethodPost, h.serveRecovery
	case "observe":
		return http.MethodGet, h.serveObserve
	case "act":
		return http.MethodPost, h.serveAct
	case "catalog":
		return http.MethodGet, h.serveCatalog
	case "leaderboard":
		return http.MethodGet, h.serveLeaderboard
	case "guilds":
		return http.MethodGet, h.serveGuilds
	case "healthz":
		return http.MethodGet, h.serveHealth
	default:
		return "", nil
	}
}

// Shutdown refuses new requests, lets each socket finish its current request,
// and closes it with code 1001. It returns when all have closed, which takes
// at most 5 s. If ctx ends first, it drops the rest and returns ctx's error.
func (h *Handler) Shutdown(ctx context.Context) error {
	var closers sync.WaitGroup
	defer closers.Wait()
	for _, s := range h.sessions.close() {
		closers.Go(func() { s.close(websocket.StatusGoingAway, errShuttingDown.Message) })
	}
	select {
	case <-h.sessions.drained:
		return nil
	case <-ctx.Done():
		_ = h.Close()
		return ctx.Err()
	}
}

// Close refuses new requests, drops every socket at once, and waits for their
// goroutines to end. It always returns nil.
func (h *Handler) Close() error {
	for _, s := range h.sessions.close() {
		s.drop()
	}
	<-h.sessions.drained
	return nil
}

// Stats holds a [Handler]'s counters. All but the first two only grow.
type Stats struct {
	Connections int // sockets open now, authenticated or not
	Agents      int // agents with a socket open now

	Accepted   uint64 // sockets that authenticated
	Refused    uint64 // sockets that ended without doing so
	Requests   uint64 // messages after "auth", and bodies sent to POST /act
	Errors     uint64 // those answered with "error"
	Slowed     uint64 // messages and control frames held back by Config.MessageRate
	Registered uint64 // agents made by POST /enter-wallet
	Limited    uint64 // HTTP requests answered with 429
}

// Stats returns the counters.
func (h *Handler) Stats() Stats {
	connections, agents := h.sessions.size()
	return Stats{
		Connections: connections,
		Agents:      agents,
		Accepted:    h.counts.accepted.Load(),
		Refused:     h.counts.refused.Load(),
		Requests:    h.counts.requests.Load(),
		Errors:      h.counts.errors.Load(),
		Slowed:      h.counts.slowed.Load(),
		Registered:  h.counts.registered.Load(),
		Limited:     h.counts.limited.Load(),
	}
}
