package mcpbridge

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	// statelessVersion is the first revision of MCP without sessions. Revisions are dates, so they sort as text.
	statelessVersion = "2026-07-28"
	// callerLinger is how long a stateless caller's connection to the broker outlasts its last call.
	callerLinger = time.Minute
)

// statelessKey marks the context of a request that belongs to no session. Its value is the remote address.
type statelessKey struct{}

func isStateless(r *http.Request) bool {
	return r.Header.Get(sessionHeader) == "" && r.Header.Get("Mcp-Protocol-Version") >= statelessVersion
}

// A callerKey tells stateless clients apart: by the name that their credential has
// or, if they are anonymous, by their machine and the name of their program.
type callerKey struct{ caller, host, program string }

func callerKeyOf(ctx context.Context, client *mcp.Implementation) callerKey {
	if caller := tool.CallerOf(ctx); caller != "" {
		return callerKey{caller: caller}
	}
	var key callerKey
	key.host, _, _ = net.SplitHostPort(ctx.Value(statelessKey{}).(string))
	if client != nil {
		key.program = fmt.Sprintf("%.64q %.64q", client.Name, client.Version)
	}
	return key
}

// A statelessCaller stands in for the session of those who call with one
// [callerKey], so that their calls share a connection to the broker, and its throttle.
type statelessCaller struct {
	session
	expiry *time.Timer
}

// acquireCaller returns a caller's stand-in for a session. Call release when the call has ended.
// Once there are limit of them, further anonymous clients share one, since they choose their own keys.
func (t *sessionTable) acquireCaller(server context.Context, key callerKey, limit int) (user *session, release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if key.caller == "" && t.callers[key] == nil && limit > 0 && len(t.callers) >= limit {
		key = callerKey{}
	}
	caller := t.callers[key]
	if caller == nil {
		ctx, cancel := context.WithCancel(server)
		caller = &statelessCaller{session: session{ctx: ctx}}
		caller.expiry = time.AfterFunc(callerLinger, func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			if caller.users == 0 && t.callers[key] == caller {
				delete(t.callers, key)
				cancel()
			}
		})
		t.callers[key] = caller
	}
	caller.users++
	return &caller.session, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		caller.users--
		caller.expiry.Reset(callerLinger)
	}
}
