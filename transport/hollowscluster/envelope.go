package hollowscluster

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
)

// A forwarded request keeps its method, host, headers and body. These two headers
// are added, in place of any that the client sent, and only [Node.Peer] reads them.
const (
	tokenHeader    = "Hollows-Peer-Token"
	envelopeHeader = "Hollows-Peer-Request" // the rest of the request, encoded as a query

	envelopeVersion = "1"
)

// wrap makes out, a copy of in, a request for a peer.
func wrap(out, in *http.Request, to destination, owner *peer) {
	envelope := url.Values{
		"version": {envelopeVersion},
		"realm":   {to.realm},
		"admin":   {strconv.FormatBool(to.admin)},
		"hops":    {strconv.Itoa(to.hops + 1)},
		"remote":  {in.RemoteAddr},
		"uri":     {in.RequestURI},
		"path":    {in.URL.Path},
		"rawPath": {in.URL.RawPath},
		"query":   {in.URL.RawQuery},
	}
	if local, ok := in.Context().Value(http.LocalAddrContextKey).(net.Addr); ok {
		envelope.Set("local", local.String())
	}
	out.URL, out.Host = new(*owner.url), in.Host
	// A proxy would drop the headers that Connection names. A client could then
	// hide X-Forwarded-For, and with it its address.
	out.Header = in.Header.Clone()
	out.Header.Set(tokenHeader, owner.token)
	out.Header.Set(envelopeHeader, envelope.Encode())
}

// unwrap returns the request as the first node received it.
func unwrap(r *http.Request) (*http.Request, destination, error) {
	envelope, err := url.ParseQuery(r.Header.Get(envelopeHeader))
	hops, hopsErr := strconv.Atoi(envelope.Get("hops"))
	if err != nil || hopsErr != nil || envelope.Get("version") != envelopeVersion {
		return nil, destination{}, fmt.Errorf("hollowscluster: the forwarded request is not of version %s", envelopeVersion)
	}
	local, _ := netip.ParseAddrPort(envelope.Get("local")) // the zero AddrPort on a Unix socket
	original := r.Clone(context.WithValue(r.Context(), http.LocalAddrContextKey, net.TCPAddrFromAddrPort(local)))
	original.RemoteAddr, original.RequestURI = envelope.Get("remote"), envelope.Get("uri")
	original.URL = &url.URL{Path: envelope.Get("path"), RawPath: envelope.Get("rawPath"), RawQuery: envelope.Get("query")}
	original.Header.Del(tokenHeader)
	original.Header.Del(envelopeHeader)
	return original, destination{realm: envelope.Get("realm"), admin: envelope.Get("admin") == "true", hops: hops}, nil
}
