package hollowsws

import (
	"net/http"
	"net/netip"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/agentworlds/agentworlds/internal/ipcount"
)

// clientAddr returns the address that r's limits are kept under.
func (h *Handler) clientAddr(r *http.Request) netip.Addr {
	var addr netip.Addr
	if h.config.ClientAddr != nil {
		addr = h.config.ClientAddr(r)
	}
	if !addr.IsValid() {
		remote, _ := netip.ParseAddrPort(r.RemoteAddr) // the zero Addr on a Unix socket
		addr = remote.Addr()
	}
	return ipcount.Key(addr)
}

// atLimit reports whether count leaves no room under a limit that may be off.
func atLimit(count, limit int) bool { return limit > 0 && count >= limit }

// A bucket is a token bucket that enforces a [Rate]. Its zero value allows everything.
type bucket struct{ limiter *rate.Limiter }

func newBucket(r Rate) bucket {
	if r.PerSecond < 0 || r.Burst < 0 {
		return bucket{}
	}
	return bucket{rate.NewLimiter(rate.Limit(r.PerSecond), r.Burst)}
}

// take removes a token and returns 0, or else returns the wait for one.
func (b bucket) take() time.Duration {
	if b.limiter == nil || b.limiter.Allow() {
		return 0
	}
	seconds := (1 - b.limiter.Tokens()) / float64(b.limiter.Limit())
	return max(time.Duration(seconds*float64(time.Second)), time.Millisecond)
}

// maxBuckets bounds a [keyedBuckets] at a few megabytes.
const maxBuckets = 1 << 15

// keyedBuckets keeps a bucket for each of the most recently seen addresses or agents.
type keyedBuckets[K comparable] struct {
	rate    Rate
	buckets *lru.Cache[K, bucket]
}

func newKeyedBuckets[K comparable](r Rate) keyedBuckets[K] {
	buckets, _ := lru.New[K, bucket](maxBuckets) // fails only for a size below 1
	return keyedBuckets[K]{rate: r, buckets: buckets}
}

func (a keyedBuckets[K]) take(key K) time.Duration {
	b, ok := a.buckets.Get(key)
	if !ok {
		b = newBucket(a.rate)
		if existing, ok, _ := a.buckets.PeekOrAdd(key, b); ok {
			b = existing
		}
	}
	return b.take()
}
