// Package zappyview is a spectator page for Zappy: the map with its resources,
// eggs and players, rituals and broadcasts as they happen, and each team's
// progress. Clicking a tile or a player shows its contents.
//
// A large map is shown through a window, beside an overview of
// the whole. The page shows all that GRAPHIC does, so a player who can reach it
// sees more than the rules allow. Package [viewer] says how pages are served.
package zappyview

import (
	"context"
	"embed"
	"net/http"
	"net/url"

	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

//go:embed assets
var files embed.FS

// NewHandler returns the page for an arena, which follows it from game to game.
// Mount it under any path that ends in a slash.
func NewHandler(a *arena.Arena, config viewer.Config) http.Handler {
	v := &liveView{arena: a, events: page.Subscription[arena.Event]{Subscribe: a.Subscribe}}
	return page.NewHandler(page.Definition[frame]{Title: "Zappy", Files: files, Draw: v.draw}, config)
}

// A liveView draws frames of an arena.
type liveView struct {
	view
	game   uint64 // the one that view remembers
	arena  *arena.Arena
	events page.Subscription[arena.Event]
}

func (v *liveView) draw(_ context.Context, query url.Values) (frame, error) {
	v.events.Drain(func(e arena.Event) { v.record(e.Event) })
	if game := v.arena.Stats().Games; game != v.game {
		v.view, v.game = view{}, game
	}
	var s snapshot
	v.arena.View(func(w *zappy.World) { s = takeSnapshot(w, parseFocus(query)) })

	f := v.frame(&s)
	f.Game, f.Frequency, f.PreviousWinner = v.game, v.arena.Frequency(), v.arena.PreviousWinner()
	return f, nil
}
