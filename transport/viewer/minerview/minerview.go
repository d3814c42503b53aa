// Package minerview is a spectator page for SimpleMiner: the terrain around a
// chosen agent, cut away so that digging can be seen, with what the agent is
// doing, its queue, its recent outcomes and its inventory.
//
// The page follows an agent by name, so it stays with a bot that spawns a new
// agent for each job. Package [viewer] says how pages are served.
package minerview

import (
	"context"
	"embed"
	"net/http"
	"net/url"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
)

//go:embed assets
var files embed.FS

// NewHandler returns the page for a game. Mount it under any path that ends in a slash.
func NewHandler(game *simpleminer.Game, config viewer.Config) http.Handler {
	v := &liveView{game: game, events: page.Subscription[simpleminer.Event]{Subscribe: game.Subscribe}}
	return page.NewHandler(page.Definition[frame]{Title: "SimpleMiner", Files: files, Draw: v.draw}, config)
}

// A liveView draws frames of a game.
type liveView struct {
	view
	game   *simpleminer.Game
	events page.Subscription[simpleminer.Event]
}

func (v *liveView) draw(_ context.Context, focus url.Values) (f frame, err error) {
	book := v.game.Rulebook()
	v.events.Drain(func(event simpleminer.Event) {
		for _, change := range event.Changes {
			v.record(change, book)
		}
	})
	v.game.View(func(w *voxel.World) { f, err = v.frame(w, focus) })
	return f, err
}
