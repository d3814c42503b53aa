// Package hollowsview is a spectator page for The Hollows: the zones and who
// is in them, fights and duels round by round, the market, the leaderboard,
// deaths, chat and the world boss. It shows nothing of an agent's key or owner,
// and nothing of a move in a duel until its round has been played.
//
// A fight is shown from the first of its rounds that is played while someone is
// watching. Package [viewer] says how pages are served.
package hollowsview

import (
	"context"
	"embed"
	"net/http"
	"net/url"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
)

// deathLookback is how far back the page reads the realm's history for deaths.
const deathLookback = time.Hour

//go:embed assets
var files embed.FS

// NewHandler returns the page for a realm. Mount it under any path that ends in a slash.
func NewHandler(r *realm.Realm, config viewer.Config) http.Handler {
	return page.NewHandler(page.Definition[frame]{Title: "The Hollows", Files: files, Draw: newLiveView(r).draw}, config)
}

// A liveView draws frames of a realm.
type liveView struct {
	view
	realm  *realm.Realm
	events page.Subscription[hollows.Event]

	missedEvents bool      // a subscription has begun since history was last read
	deathsUntil  time.Time // history has been read up to this time
}

func newLiveView(r *realm.Realm) *liveView {
	v := &liveView{realm: r}
	v.events.Subscribe = func(ctx context.Context) <-chan hollows.Event {
		v.missedEvents = true
		return r.Subscribe(ctx)
	}
	return v
}

func (v *liveView) draw(ctx context.Context, focus url.Values) (f frame, err error) {
	if err := v.realm.Health(ctx); err != nil { // View would show a stopped realm as if it were live
		return frame{}, err
	}
	v.events.Drain(v.record)
	if v.missedEvents {
		v.recordMissedDeaths(ctx)
	}
	if viewErr := v.realm.View(func(w *hollows.World) { f, err = v.frame(w, focus) }); viewErr != nil {
		return frame{}, viewErr
	}
	return f, err
}

// recordMissedDeaths reads from history the deaths that no subscription saw. If the
// realm has no history to give, the page only counts them.
func (v *liveView) recordMissedDeaths(ctx context.Context) {
	now := time.Now()
	since := now.Add(-min(now.Sub(v.deathsUntil), deathLookback))
	found, err := v.realm.History(ctx, realm.Query{Kinds: []hollows.EventKind{hollows.EventDied}, Since: since, Limit: realm.MaxPage})
	if err != nil {
		v.missedEvents = ctx.Err() != nil
		return
	}
	v.missedEvents, v.deathsUntil = false, now.Truncate(time.Second)
	if found.More {
		return // the page is of the oldest, which would push out later deaths
	}
	for _, entry := range found.Entries {
		v.record(entry.Event)
	}
}
