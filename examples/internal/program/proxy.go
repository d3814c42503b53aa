package program

import (
	"net/http"
	"net/netip"
	"strings"
)

// ForwardedFor returns the last address in X-Forwarded-For, or the zero Addr.
// The nearest proxy wrote that one; a client can write all the others. The
// address may have a port, brackets or quotation marks.
func ForwardedFor(r *http.Request) netip.Addr {
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	last := hops[strings.LastIndexByte(hops, ',')+1:]
	addr := parseHost(last)
	// Some proxies add a port to an IPv6 address without brackets, which net.SplitHostPort refuses.
	if colon := strings.LastIndexByte(last, ':'); !addr.IsValid() && colon >= 0 {
		addr = parseHost(last[:colon])
	}
	return addr
}

func parseHost(text string) netip.Addr {
	addr, _ := netip.ParseAddr(strings.Trim(text, " \t\"[]"))
	return addr
}
