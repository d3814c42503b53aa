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
)

// Local reports whether r came straight from this machine, and was meant for it.
func Local(r *http.Request) bool {
	proxied := r.Header.Get("Forwarded") != "" || r.Header.Get("X-Forwarded-For") != "" || r.Header.Get("X-Real-Ip") != ""
	return Is(r.RemoteAddr) && Is(r.Host) && !proxied
}

// Rebound reports whether r reached a loopback address under some other name.
func Rebound(r *http.Request) bool {
	local, known := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return known && Is(local.String()) && !Is(r.Host)
}

// Is reports whether a host, with or without a port, is a loopback one.
func Is(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}
