package mcpbridge

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/transport/internal/handshake"
)

const (
	sessionHeader = "Mcp-Session-Id"
	// postHeader links a call to its HTTP request, of which the SDK passes on only the header.
	postHeader = "Mcpbridge-Post"

	writeTimeout = 30 * time.Second
	// closingTimeout replaces it once the server is closed.
	closingTimeout = time.Second
)

// ServeHTTP serves streamable HTTP, or a WebSocket if one is asked for. It
// refuses pages from other origins, and requests that fail [Config.Token] or
// [Config.Authenticate].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isSocket := strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
	opensSession := isSocket || r.Method == http.MethodPost && r.Header.Get(sessionHeader) == ""
	switch r = s.admit(w, r); {
	case r == nil:
	case !handshake.OriginPolicy{TrustHost: true}.Check(w, r): // admit has checked the host or the token
	case s.ctx.Err() != nil:
		http.Error(w, "The server is shutting down.", http.StatusServiceUnavailable)
	case opensSession && !s.evictUntilRoom():
		http.Error(w, "The server has as many sessions as it allows.", http.StatusServiceUnavailable)
	case isSocket:
		s.serveSocket(w, r)
		return
	default:
		s.serveStreamable(w, r)
		return
	}
	s.refused.Add(1)
}

func (s *Server) serveStreamable(w http.ResponseWriter, r *http.Request) {
	if user := s.table.acquireID(r.Header.Get(sessionHeader)); user != nil {
		defer s.table.release(user)
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	key := rand.Text()
	s.posts.Store(key, ctx)
	defer s.posts.Delete(key)
	handler := s.streamable
	if isStateless(r) {
		handler, ctx = s.stateless, context.WithValue(ctx, statelessKey{}, r.RemoteAddr)
	}
	r = r.Clone(ctx)
	r.Header.Set(postHeader, key)
	withKeepAlive(handler).ServeHTTP(timedWriter{w, s.ctx}, r)
}

// post returns the context of the HTTP request that brought a call, if one did.
func (s *Server) post(extra *mcp.RequestExtra) (context.Context, bool) {
	if extra == nil || extra.Header == nil {
		return nil, false
	}
	if open, found := s.posts.Load(extra.Header.Get(postHeader)); found {
		return open.(context.Context), true
	}
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	return ended, true
}

// A timedWriter gives up on a client that stops reading. The time is for each
// write, since an event stream may be idle for hours.
type timedWriter struct {
	http.ResponseWriter
	server context.Context
}

func (w timedWriter) Write(text []byte) (int, error) {
	defer w.setDeadline()()
	return w.ResponseWriter.Write(text)
}

func (w timedWriter) Flush() {
	defer w.setDeadline()()
	_ = http.NewResponseController(w.ResponseWriter).Flush() // a failure ends the request
}

// setDeadline sets a write deadline, if the host's writer supports one, until reset is called.
func (w timedWriter) setDeadline() (reset func()) {
	control := http.NewResponseController(w.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
	shortened := make(chan struct{})
	stop := context.AfterFunc(w.server, func() {
		defer close(shortened)
		_ = control.SetWriteDeadline(time.Now().Add(closingTimeout))
	})
	return func() {
		if !stop() {
			<-shortened
		}
		_ = control.SetWriteDeadline(time.Time{})
	}
}
