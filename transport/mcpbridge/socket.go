package mcpbridge

import (
	"context"
	"io"
	"net/http"
	"sync"

	"github.com/coder/websocket"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/internal/keepalive"
)

// maxUnanswered limits the requests on one socket, and so the results that can
// pile up for a client that does not read. The SDK has no limit of its own.
const maxUnanswered = 64

// errBusy has the code that a KADI broker gives to the same refusal.
var errBusy = &jsonrpc.Error{Code: -32005, Message: "too many unanswered requests, or one with this id"}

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
	transport := &socket{ws: ws, writeMu: make(chan struct{}, 1), unanswered: map[jsonrpc.ID]bool{}}
	ctx := context.WithValue(context.WithoutCancel(r.Context()), socketTokenKey{}, bearerToken(r))
	if err := s.run(ctx, transport); err != nil {
		s.config.Logger.Debug("mcpbridge: closed", "addr", r.RemoteAddr, "reason", err)
	}
}

// A socket is an MCP transport with one message to a frame.
type socket struct {
	ws *websocket.Conn

	writeMu    chan struct{} // a cancellable mutex; a request counts as unanswered until its response holds it
	mu         sync.Mutex
	unanswered map[jsonrpc.ID]bool
}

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
		if len(text) > maxRequestBytes {
			err = s.write([]byte(tooLarge))
		} else if err != nil {
			err = s.write([]byte(notAMessage))
		} else if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && !s.admit(request.ID) {
			text, _ = jsonrpc.EncodeMessage(&jsonrpc.Response{ID: request.ID, Error: errBusy})
			err = s.write(text)
		} else {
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

func (s *socket) admit(id jsonrpc.ID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.unanswered) == maxUnanswered || s.unanswered[id] {
		return false
	}
	s.unanswered[id] = true
	return true
}

// Write ignores its context, whose end would close the socket for every call.
func (s *socket) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	s.writeMu <- struct{}{}
	defer func() { <-s.writeMu }()
	if response, ok := message.(*jsonrpc.Response); ok {
		s.mu.Lock()
		delete(s.unanswered, response.ID)
		s.mu.Unlock()
	}
	return s.write(text)
}

func (s *socket) write(text []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	return s.ws.Write(ctx, websocket.MessageText, text)
}
