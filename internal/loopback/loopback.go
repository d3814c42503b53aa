// Package loopback tells requests from this machine apart from those that only
// seem to be: ones relayed by a proxy, and ones from a web page whose host name
// has been pointed at 127.0.0.1.
package loopback

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/agentworlds/agentworlds/internal/bearer"
)

// Guard reports whether r bears the token or, if that is empty, is from this
// machine. If not, it has answered r.
func Guard(w http.ResponseWriter, r *http.Request, token string) bool {
	switch {
	case token == "" && !Local(r):
		http.Error(w, "This server has no bearer token set, so it serves only its own machine.", http.StatusForbidden)
	case token != "" && !bearer.Has(r, token):
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "Send the server's token, as Authorization: Bearer TOKEN.", http.StatusUnauthorized)
	default:
		return true
	}
	return false
}

// Local reports whether r came straight from this machine, and was meant for it.
func Local(r *http.Request) bool {
	proxied := r.Header.Get("Forwarded") != "" || r.Header.Get("X-Forwarded-For") != "" || r.Header.Get("X-Real-Ip") != ""
	return isLoopback(r.RemoteAddr) && isLoopback(r.Host) && !proxied
}

// Rebound reports whether r reached a loopback address under some other name.
func Rebound(r *http.Request) bool {
	local, known := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return known && isLoopback(local.String()) && !isLoopback(r.Host)
}

// isLoopback reports whether a host, with or without a port, is a loopback one.
func isLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}
