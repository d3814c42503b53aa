package program

import (
	"net/http"
	"net/netip"
	"strings"
)

// ForwardedFor returns the last address in X-Forwarded-For, or the zero Addr.
// The nearest proxy wrote that one; a client can write all the others.
func ForwardedFor(r *http.Request) netip.Addr {
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	addr, _ := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndexByte(hops, ',')+1:]))
	return addr
}
