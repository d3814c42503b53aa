package mcpbridge

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	// errBusy has the code that a KADI broker gives to the same refusal.
	errBusy    = &jsonrpc.Error{Code: -32005, Message: "too many unanswered requests"}
	errIDInUse = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "a request with this id is still unanswered; give each request its own id"}
)

// A requestLimiter is a transport for one connection. It refuses a request that is over
// a limit, and one whose id is in use, which the SDK would drop without an answer.
type requestLimiter struct {
	mcp.Connection
	transport mcp.Transport
	limit     int

	writeMu    chan struct{} // a mutex; a request counts as unanswered until its response holds it
	mu         sync.Mutex
	unanswered map[jsonrpc.ID]bool
}

func limitRequests(transport mcp.Transport, limit int) *requestLimiter {
	return &requestLimiter{transport: transport, limit: limit, writeMu: make(chan struct{}, 1), unanswered: map[jsonrpc.ID]bool{}}
}

func (l *requestLimiter) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	l.Connection, err = l.transport.Connect(ctx)
	return l, err
}

// Read replies to the requests that it refuses, and so blocks if the client does not read.
func (l *requestLimiter) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := l.Connection.Read(ctx)
		request, isRequest := message.(*jsonrpc.Request)
		if err != nil || !isRequest || !request.IsCall() {
			return message, err
		}
		refusal := l.admit(request.ID)
		if refusal == nil {
			return message, nil
		}
		if err := l.Connection.Write(ctx, &jsonrpc.Response{ID: request.ID, Error: refusal}); err != nil {
			return nil, err
		}
	}
}

func (l *requestLimiter) admit(id jsonrpc.ID) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.unanswered[id]:
		return errIDInUse
	case len(l.unanswered) == l.limit:
		return errBusy
	}
	l.unanswered[id] = true
	return nil
}

func (l *requestLimiter) Write(ctx context.Context, message jsonrpc.Message) error {
	l.writeMu <- struct{}{}
	defer func() { <-l.writeMu }()
	if response, ok := message.(*jsonrpc.Response); ok {
		l.mu.Lock()
		delete(l.unanswered, response.ID)
		l.mu.Unlock()
	}
	return l.Connection.Write(ctx, message)
}
