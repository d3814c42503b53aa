package mcpbridge

import (
	"context"
	"io"
	"net/http"

	"github.com/coder/websocket"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/internal/bearer"
	"github.com/agentworlds/agentworlds/internal/keepalive"
)

// maxUnanswered limits the requests on one socket, and so the results that can
// pile up for a client that does not read. The SDK has no limit of its own.
const maxUnanswered = 64

// serveSocket serves MCP over a WebSocket, for the stdio-to-WebSocket bridges
// that are used with other KADI brokers.
func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"mcp"}})
	if err != nil {
		return // Accept has answered
	}
	ws.SetReadLimit(-1) // next has a limit that keeps the connection
	defer keepalive.Start(ws.Ping).Stop()
	// The SDK waits for its writes before it closes a transport.
	defer context.AfterFunc(s.ctx, func() { _ = ws.CloseNow() })()
	transport := limitRequests(&socket{ws}, maxUnanswered)
	ctx := context.WithValue(context.WithoutCancel(r.Context()), socketTokenKey{}, bearer.Token(r))
	if err := s.run(ctx, transport); err != nil {
		s.config.Logger.Debug("mcpbridge: closed", "addr", r.RemoteAddr, "reason", err)
	}
}

// A socket is an MCP transport with one message to a frame.
type socket struct{ ws *websocket.Conn }

func (s *socket) Connect(context.Context) (mcp.Connection, error) { return s, nil }
func (s *socket) SessionID() string                               { return "" }
func (s *socket) Close() error                                    { return s.ws.CloseNow() }

// Read replies to the messages that it refuses, and so blocks if the client does not read.
func (s *socket) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		text, err := s.next(ctx)
		if err != nil {
			return nil, err
		}
		message, err := jsonrpc.DecodeMessage(text)
		switch {
		case len(text) > maxRequestBytes:
			err = s.write([]byte(tooLarge))
		case err != nil:
			err = s.write([]byte(notAMessage))
		default:
			return message, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// next returns a message, or enough of it to show that it is too long.
func (s *socket) next(ctx context.Context) ([]byte, error) {
	_, message, err := s.ws.Reader(ctx)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(message, maxRequestBytes+1))
	if len(text) > maxRequestBytes {
		_, err = io.Copy(io.Discard, message)
	}
	return text, err
}

// Write ignores its context, whose end would close the socket for every call.
func (s *socket) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return s.write(text)
}

func (s *socket) write(text []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	return s.ws.Write(ctx, websocket.MessageText, text)
}
