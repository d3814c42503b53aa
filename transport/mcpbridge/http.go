package mcpbridge

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/internal/loopback"
)

// ServeHTTP serves streamable HTTP, or a WebSocket if one is asked for. It
// refuses pages from other origins, and whomever [Config.Token] keeps out.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isSocket := strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
	opensSession := isSocket || r.Header.Get("Mcp-Session-Id") == ""
	switch {
	case !loopback.Guard(w, r, s.config.Token):
	case !sameOrigin(r):
		http.Error(w, "Pages from this origin may not connect.", http.StatusForbidden)
	case s.ctx.Err() != nil:
		http.Error(w, "The server is shutting down.", http.StatusServiceUnavailable)
	case opensSession && s.config.MaxSessions > 0 && s.sessions() >= s.config.MaxSessions:
		http.Error(w, "The server has as many sessions as it allows.", http.StatusServiceUnavailable)
	case isSocket:
		s.serveSocket(w, r)
		return
	default:
		s.streamable.ServeHTTP(w, r)
		return
	}
	s.refused.Add(1)
}

func sameOrigin(r *http.Request) bool {
	origin, err := url.Parse(r.Header.Get("Origin"))
	return r.Header.Get("Origin") == "" || err == nil && strings.EqualFold(origin.Host, r.Host)
}

// serveSocket is for the stdio-to-WebSocket bridges that other KADI brokers are
// reached through.
func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"mcp"}})
	if err != nil {
		return // Accept has answered
	}
	ws.SetReadLimit(maxRequestBytes)
	if err := s.run(context.WithoutCancel(r.Context()), socket{ws}); err != nil {
		s.config.Logger.Debug("mcpbridge: closed", "addr", r.RemoteAddr, "reason", err)
	}
}

// A socket is an MCP transport with one message to a frame.
type socket struct{ ws *websocket.Conn }

const socketWriteTimeout = 30 * time.Second

func (s socket) Connect(context.Context) (mcp.Connection, error) { return s, nil }
func (s socket) SessionID() string                               { return "" }
func (s socket) Close() error                                    { return s.ws.CloseNow() }

func (s socket) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		_, text, err := s.ws.Read(ctx)
		if err != nil {
			return nil, err
		}
		if message, err := jsonrpc.DecodeMessage(text); err == nil {
			return message, nil
		}
		if err := s.write([]byte(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"not a JSON-RPC 2.0 message"}}`)); err != nil {
			return nil, err
		}
	}
}

// Write ignores its context, whose end would close the socket for every call.
func (s socket) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return s.write(text)
}

func (s socket) write(text []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), socketWriteTimeout)
	defer cancel()
	return s.ws.Write(ctx, websocket.MessageText, text)
}
