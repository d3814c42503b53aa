package hollowsws

import (
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"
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
	if addr = addr.Unmap(); addr.Is6() {
		return netip.PrefixFrom(addr, 64).Masked().Addr() // one subscriber has a whole /64
	}
	return addr
}

// full reports whether count leaves no room under a limit that may be off.
func full(count, limit int) bool { return limit > 0 && count >= limit }

// A bucket enforces a [Rate]. Its zero value allows everything.
type bucket struct{ limiter *rate.Limiter }

func newBucket(r Rate) bucket {
	if r.PerSecond < 0 || r.Burst < 0 {
		return bucket{}
	}
	return bucket{rate.NewLimiter(rate.Limit(r.PerSecond), r.Burst)}
}

// take uses up one event and returns 0, or else returns the wait for the next.
func (b bucket) take() time.Duration {
	if b.limiter == nil || b.limiter.Allow() {
		return 0
	}
	seconds := (1 - b.limiter.Tokens()) / float64(b.limiter.Limit())
	return max(time.Duration(seconds*float64(time.Second)), time.Millisecond)
}

// bucketsPerGeneration bounds an [addrBuckets] at a few megabytes.
const bucketsPerGeneration = 1 << 14

// addrBuckets keeps a bucket for each recent address. An address is forgotten
// once two generations have filled without it.
type addrBuckets struct {
	rate Rate

	mu            sync.Mutex
	recent, older map[netip.Addr]bucket
}

func (a *addrBuckets) take(addr netip.Addr) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	b, ok := a.recent[addr]
	if !ok {
		if b, ok = a.older[addr]; !ok {
			b = newBucket(a.rate)
		}
		if a.recent == nil || len(a.recent) == bucketsPerGeneration {
			a.recent, a.older = map[netip.Addr]bucket{}, a.recent
		}
		a.recent[addr] = b
	}
	return b.take()
}
