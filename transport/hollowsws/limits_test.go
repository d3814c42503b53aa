package hollowsws

import (
	"net/http"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClientAddrIgnoresThePortAndProxyHeaders(t *testing.T) {
	for remote, want := range map[string]string{"192.0.2.1:5000": "192.0.2.1", "[2001:db8::7%eth0]:80": "2001:db8::"} {
		request := &http.Request{RemoteAddr: remote, Header: http.Header{"X-Forwarded-For": {"192.0.2.9"}}}
		assert.Equal(t, want, new(Handler).clientAddr(request).String())
	}
}

func TestAddrBucketsStayBoundedAndRememberABusyAddress(t *testing.T) {
	buckets := newKeyedBuckets[netip.Addr](Rate{PerSecond: 1e-6, Burst: 1})
	busy := netip.MustParseAddr("192.0.2.1")
	require.Zero(t, buckets.take(busy))

	addr := netip.MustParseAddr("2001:db8::")
	for i := range 2 * maxBuckets {
		addr = addr.Next()
		require.Zero(t, buckets.take(addr))
		if i%1000 == 0 {
			require.Positive(t, buckets.take(busy))
		}
	}
	assert.LessOrEqual(t, buckets.buckets.Len(), maxBuckets)
}
