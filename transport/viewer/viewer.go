// Package viewer holds what the spectator pages have in common. Each world's
// page is in a package of its own, so that using one does not link in the
// others: hollowsview, zappyview and minerview.
//
// A page is an [net/http.Handler] that can be mounted under any path that ends
// in a slash. It is read-only, and fetches nothing from another host. The
// browser asks for a frame, a snapshot of what it shows, a few times a second.
// So a handler has no goroutine and needs no closing, a page recovers when the
// server restarts, and a view that no one watches costs nothing.
//
// Spectators who look at the same thing share one frame, and drawing frames
// takes about 3% of the time at most: past that, pages update less often.
//
// Each package also has NewPlayback, which shows a [Recording] in the same page.
package viewer

import (
	"log/slog"
	"time"
)

// Config sets up a spectator page. The zero value works.
type Config struct {
	// Interval is the time between a page's updates. Zero or less is 250 ms.
	Interval time.Duration
	// MaxRequests is how many requests for frames may be under way; more get
	// status 503, and their pages try again. Zero is 1,024, and a negative
	// value is no limit.
	MaxRequests int
	// Home, if set, is a URL that the page links back to.
	Home string
	// Logger is told of faults. Nil discards.
	Logger *slog.Logger
}
