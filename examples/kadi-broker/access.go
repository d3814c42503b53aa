package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/internal/loopback"
	"github.com/agentworlds/agentworlds/kadi"
)

const howToOpen = "list the agents that may join with -allow, or let anyone in with -open"

var agentID = regexp.MustCompile(`^[0-9a-f]{16}$`)

// access decides which agents may join: those listed, anyone, or by default any
// on this machine.
type access struct {
	allowed []string
	open    bool
}

// newAccess checks the flags -addr, -allow and -open against each other.
func newAccess(addr, allow string, open bool) (access, error) {
	a := access{allowed: split(strings.ToLower(allow)), open: open}
	for _, id := range a.allowed {
		if !agentID.MatchString(id) {
			return a, fmt.Errorf("-allow: %q is not an agent id, which is 16 hex digits", id)
		}
	}
	if a.open && len(a.allowed) > 0 {
		return a, errors.New("give -allow or -open, not both")
	}
	resolved, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return a, fmt.Errorf("-addr: %w", err)
	}
	if a.localOnly() && !resolved.IP.IsLoopback() {
		return a, fmt.Errorf("other machines can reach -addr %q: %s", addr, howToOpen)
	}
	return a, nil
}

func (a access) localOnly() bool { return !a.open && len(a.allowed) == 0 }

// guard keeps a proxy on this machine from opening the broker to other machines.
func (a access) guard(agents http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if a.localOnly() && !loopback.Local(r) {
			http.Error(w, "This broker serves only its own machine. Its host can "+howToOpen+".", http.StatusForbidden)
			return
		}
		agents.ServeHTTP(w, r)
	})
}

// admit applies -allow to all but the MCP bridge, which has no address.
func (a access) admit(_ context.Context, s kadi.Session) error {
	if len(a.allowed) > 0 && s.Addr != "" && !slices.Contains(a.allowed, s.AgentID) {
		return fmt.Errorf("agent %s is not on this broker's -allow list", s.AgentID)
	}
	return nil
}
