package mcpbridge

import (
	"context"
	"net/http"
	"time"
)

const (
	// statelessVersion is the first revision of MCP without sessions. Revisions are dates, so they sort as text.
	statelessVersion = "2026-07-28"
	// callerLinger is how long a stateless caller's connection to the broker outlasts its last call.
	callerLinger = time.Minute
)

// statelessKey marks the context of a request that belongs to no session.
type statelessKey struct{}

func isStateless(r *http.Request) bool {
	return r.Header.Get(sessionHeader) == "" && r.Header.Get("Mcp-Protocol-Version") >= statelessVersion
}

// A statelessCaller stands in for the session of those who call with one
// credential, so that their calls share a connection to the broker, and its throttle.
type statelessCaller struct {
	session
	expiry *time.Timer
}

// acquireCaller returns a caller's stand-in for a session. Call release when the call has ended.
func (t *sessionTable) acquireCaller(server context.Context, name string) (user *session, release func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	caller := t.callers[name]
	if caller == nil {
		ctx, cancel := context.WithCancel(server)
		caller = &statelessCaller{session: session{ctx: ctx}}
		caller.expiry = time.AfterFunc(callerLinger, func() {
			t.mu.Lock()
			defer t.mu.Unlock()
			if caller.users == 0 && t.callers[name] == caller {
				delete(t.callers, name)
				cancel()
			}
		})
		t.callers[name] = caller
	}
	caller.users++
	return &caller.session, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		caller.users--
		caller.expiry.Reset(callerLinger)
	}
}
