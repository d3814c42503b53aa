package mcpbridge

import (
	"context"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/kadi"
)

// A session is what the server keeps for one MCP client, beside the SDK's state.
type session struct {
	mcp *mcp.ServerSession
	ctx context.Context // ends with the session

	// The table's mutex guards these.
	users    int          // open HTTP requests and running handlers
	lastUsed uint64       // by the table's clock
	client   *kadi.Client // its connection to the broker, from its first call
}

// A sessionTable holds the sessions that have sent a message and not yet ended.
type sessionTable struct {
	mu      sync.Mutex
	all     map[*mcp.ServerSession]*session
	byID    map[string]*session // only HTTP sessions have ids
	callers map[callerKey]*statelessCaller
	clock   uint64
}

type trackedKey struct{}

// track is middleware that marks a session as in use, and puts it in the context.
func (s *Server) track(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		tracked := s.table.acquire(s.ctx, request.GetSession().(*mcp.ServerSession))
		defer s.table.release(tracked)
		return next(context.WithValue(ctx, trackedKey{}, tracked), method, request)
	}
}

// acquire marks a session as in use, and adds it if it is new.
func (t *sessionTable) acquire(server context.Context, sdk *mcp.ServerSession) *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.all[sdk] == nil {
		ctx, cancel := context.WithCancel(server)
		added := &session{mcp: sdk, ctx: ctx}
		t.all[sdk] = added
		if id := sdk.ID(); id != "" {
			t.byID[id] = added
		}
		go func() {
			defer cancel()
			_ = sdk.Wait() // how it ended is the transport's to report
			t.mu.Lock()
			defer t.mu.Unlock()
			delete(t.all, sdk)
			delete(t.byID, sdk.ID())
		}()
	}
	t.all[sdk].users++
	return t.all[sdk]
}

// acquireID is acquire for an HTTP request. It returns nil for an unknown id.
func (t *sessionTable) acquireID(id string) *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	found := t.byID[id]
	if found != nil {
		found.users++
	}
	return found
}

func (t *sessionTable) release(used *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.clock++
	used.users, used.lastUsed = used.users-1, t.clock
}

// takeIdle returns the least recently used HTTP session that is not in use, or nil.
// It never returns the same one twice.
func (t *sessionTable) takeIdle() (oldest *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, candidate := range t.byID {
		if candidate.users == 0 && (oldest == nil || candidate.lastUsed < oldest.lastUsed) {
			oldest = candidate
		}
	}
	if oldest != nil {
		delete(t.byID, oldest.mcp.ID())
	}
	return oldest
}

// evictUntilRoom reports whether a session may open, after ending idle ones if it must.
// An HTTP client can leave without closing its session, so idle sessions are not left to time out.
func (s *Server) evictUntilRoom() bool {
	for s.config.MaxSessions > 0 && s.sessions() >= s.config.MaxSessions {
		idle := s.table.takeIdle()
		if idle == nil {
			return false
		}
		_ = idle.mcp.Close() // it is gone either way
		s.evicted.Add(1)
	}
	return true
}

// brokerClient returns a session's own connection to the broker, and opens it if
// there is none. The broker's limits are for each connection.
func (s *Server) brokerClient(user *session, host *kadi.Client) (*kadi.Client, error) {
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	if err := user.ctx.Err(); err != nil || user.client != nil {
		return user.client, err
	}
	client, err := host.Sibling()
	if err != nil {
		return nil, err
	}
	user.client = client
	s.watching.Go(func() {
		_ = client.Run(user.ctx) // a refusal fails the waiting calls, and the next one tries again
		s.table.mu.Lock()
		defer s.table.mu.Unlock()
		user.client = nil
	})
	return client, nil
}
