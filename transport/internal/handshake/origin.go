// Package handshake holds what the adapters share of accepting a connection:
// the policy on browser origins, and the hijacking of a WebSocket's connection.
package handshake

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/internal/loopback"
)

// An OriginPolicy decides which web pages may connect. It always allows a request
// with no Origin header, which is not from a page. The zero value allows only
// the server's own pages.
type OriginPolicy struct {
	// Patterns lists other sites to allow, as [path.Match] patterns for the host,
	// such as "*.example.com", or for the scheme and host if they contain "://".
	Patterns []string
	// TrustHost turns off the check for DNS rebinding, which also refuses the
	// server's own pages behind a proxy on the same machine. Set it only if
	// clients must present a secret, or the Host header is checked elsewhere.
	TrustHost bool
}

// Check reports whether r's origin is allowed. If not, it has answered with 403.
func (p OriginPolicy) Check(w http.ResponseWriter, r *http.Request) bool {
	allowed := p.allows(r)
	if !allowed {
		http.Error(w, "Pages from this origin may not connect.", http.StatusForbidden)
	}
	return allowed
}

func (p OriginPolicy) allows(r *http.Request) bool {
	header := r.Header.Get("Origin")
	if header == "" {
		return true
	}
	origin, err := url.Parse(strings.ToLower(header))
	if err != nil || origin.Host == "" {
		return false
	}
	if strings.EqualFold(origin.Host, r.Host) && (p.TrustHost || !loopback.Rebound(r)) {
		return true
	}
	return slices.ContainsFunc(p.Patterns, func(pattern string) bool {
		name := origin.Host
		if strings.Contains(pattern, "://") {
			name = origin.Scheme + "://" + name
		}
		matched, _ := path.Match(strings.ToLower(pattern), name) // a malformed pattern matches nothing
		return matched
	})
}
