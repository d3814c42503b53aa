package hollowsws

import (
	"maps"
	"slices"
	"sync"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/ipcount"
)

// A sessionRegistry tracks every open session, and counts them against the limits.
type sessionRegistry struct {
	drained chan struct{} // closed once the registry is closed and empty

	mu       sync.Mutex
	closed   bool
	sessions map[*session]sessionState
	admitted int
	byAddr   ipcount.Counter
	byAgent  map[hollows.AgentID][]*session
}

// A sessionState says which limits a session counts against.
type sessionState struct {
	admitted bool            // false if it is over a limit, and is being closed
	agent    hollows.AgentID // 0 until bindAgent succeeds
}

func newSessionRegistry() *sessionRegistry {
	return &sessionRegistry{
		drained:  make(chan struct{}),
		sessions: map[*session]sessionState{},
		byAgent:  map[hollows.AgentID][]*session{},
	}
}

// join adds s, unless the registry is closed, and reports whether it is within
// the limits. A session that joined must leave.
func (r *sessionRegistry) join(s *session, maxConns, maxPerAddr int) (joined, admitted bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return false, false
	}
	admitted = !atLimit(r.admitted, maxConns) && r.byAddr.Add(s.addr, maxPerAddr)
	r.sessions[s] = sessionState{admitted: admitted}
	if admitted {
		r.admitted++
	}
	return true, admitted
}

// bindAgent makes s one of the agent's connections and returns nil, or else returns
// the agent's connections, which are at the limit.
func (r *sessionRegistry) bindAgent(s *session, agent hollows.AgentID, limit int) (others []*session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if atLimit(len(r.byAgent[agent]), limit) {
		return slices.Clone(r.byAgent[agent])
	}
	r.byAgent[agent] = append(r.byAgent[agent], s)
	r.sessions[s] = sessionState{admitted: true, agent: agent}
	return nil
}

// unbindAgent removes s from its agent's connections, if it is one.
func (r *sessionRegistry) unbindAgent(s *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	agent := r.sessions[s].agent
	r.byAgent[agent] = slices.DeleteFunc(r.byAgent[agent], func(other *session) bool { return other == s })
	if len(r.byAgent[agent]) == 0 {
		delete(r.byAgent, agent)
	}
}

func (r *sessionRegistry) leave(s *session) {
	r.unbindAgent(s)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sessions[s].admitted {
		r.admitted--
		r.byAddr.Remove(s.addr)
	}
	delete(r.sessions, s)
	if r.closed && len(r.sessions) == 0 {
		close(r.drained)
	}
}

// close lets no more sessions join, and returns those that have yet to leave.
func (r *sessionRegistry) close() []*session {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed && len(r.sessions) == 0 {
		close(r.drained)
	}
	r.closed = true
	return slices.Collect(maps.Keys(r.sessions))
}

func (r *sessionRegistry) isClosed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.closed
}

func (r *sessionRegistry) size() (connections, agents int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.admitted, len(r.byAgent)
}
