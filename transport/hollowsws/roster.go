package hollowsws

import (
	"maps"
	"net/netip"
	"slices"
	"sync"

	"github.com/agentworlds/agentworlds/hollows"
)

// A roster knows every open session, and counts them against the limits.
type roster struct {
	drained chan struct{} // closed once the roster is closed and empty

	mu       sync.Mutex
	closed   bool
	sessions map[*session]place
	admitted int
	byAddr   map[netip.Addr]int
	byAgent  map[hollows.AgentID][]*session
}

// A place is what a session holds in a roster.
type place struct {
	admitted bool            // false for one over a limit, which is only being told so
	agent    hollows.AgentID // 0 until it is seated
}

func newRoster() *roster {
	return &roster{
		drained:  make(chan struct{}),
		sessions: map[*session]place{},
		byAddr:   map[netip.Addr]int{},
		byAgent:  map[hollows.AgentID][]*session{},
	}
}

// join adds s, unless the roster is closed, and reports whether it is within
// the limits. A session that joined must leave.
func (r *roster) join(s *session, maxConns, maxPerAddr int) (joined, admitted bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return false, false
	}
	admitted = !full(r.admitted, maxConns) && !full(r.byAddr[s.addr], maxPerAddr)
	r.sessions[s] = place{admitted: admitted}
	if admitted {
		r.admitted++
		r.byAddr[s.addr]++
	}
	return true, admitted
}

// seat makes s one of the agent's connections and returns nil, or else returns
// the sessions that leave no room for it.
func (r *roster) seat(s *session, agent hollows.AgentID, limit int) (rivals []*session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if full(len(r.byAgent[agent]), limit) {
		return slices.Clone(r.byAgent[agent])
	}
	r.byAgent[agent] = append(r.byAgent[agent], s)
	r.sessions[s] = place{admitted: true, agent: agent}
	return nil
}

// unseat frees s's place among its agent's connections, if it has one.
func (r *roster) unseat(s *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	agent := r.sessions[s].agent
	r.byAgent[agent] = slices.DeleteFunc(r.byAgent[agent], func(other *session) bool { return other == s })
	if len(r.byAgent[agent]) == 0 {
		delete(r.byAgent, agent)
	}
}

func (r *roster) leave(s *session) {
	r.unseat(s)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sessions[s].admitted {
		r.admitted--
		if r.byAddr[s.addr]--; r.byAddr[s.addr] == 0 {
			delete(r.byAddr, s.addr)
		}
	}
	delete(r.sessions, s)
	if r.closed && len(r.sessions) == 0 {
		close(r.drained)
	}
}

// close lets no more sessions join, and returns those that have yet to leave.
func (r *roster) close() []*session {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed && len(r.sessions) == 0 {
		close(r.drained)
	}
	r.closed = true
	return slices.Collect(maps.Keys(r.sessions))
}

func (r *roster) isClosed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.closed
}

func (r *roster) size() (connections, agents int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.admitted, len(r.byAgent)
}
