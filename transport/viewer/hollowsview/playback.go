package hollowsview

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/playback"
)

// longestAdvance is the longest that a playback plays. A longer one is taken as a change of the clock.
const longestAdvance = 365 * 24 * time.Hour

// NewPlayback returns the page for a finished game, as [viewer.Recording] describes.
// It takes the host's code as [hollows.NewReplay] does. ctx bounds only this call.
func NewPlayback(ctx context.Context, r viewer.Recording, host hollows.Config, config viewer.Config) (http.Handler, error) {
	open := func(from io.Reader) (playback.Game[frame], error) {
		replay, err := hollows.NewReplay(from, host)
		return &recordedGame{replay: replay}, err
	}
	return playback.NewHandler(ctx, playback.Definition[frame]{Title: "The Hollows", Files: files, Open: open}, r, config)
}

// A recordedGame is a [playback.Game].
type recordedGame struct {
	view   view
	replay *hollows.Replay
}

func (g *recordedGame) Next(span time.Duration) (_ playback.Step, err error) {
	before := g.replay.World().Now()
	var step hollows.Step
	if span == playback.Unlimited {
		step, err = g.replay.Next()
	} else {
		step, err = g.replay.NextBy(before.Add(span))
	}
	if err != nil {
		return playback.Step{}, err
	}
	for _, event := range step.Result.Events {
		g.view.record(event)
	}
	passed := g.replay.World().Now().Sub(before)
	clockSet := passed != 0 && step.Input.Kind != hollows.InputAdvance || passed > longestAdvance
	if step.NewSegment {
		g.view.fights = nil
		// The new world may be another one, or an earlier save of the same.
		g.view.deaths = slices.DeleteFunc(g.view.deaths, func(d hollows.Died) bool {
			seen, err := g.replay.World().Observe(d.Agent.ID)
			return err != nil || !seen.Agent.IsDead
		})
	}
	return playback.Step{Line: step.Line, HasEvents: len(step.Result.Events) > 0, Passed: passed, NewSegment: step.NewSegment, ClockSet: clockSet}, nil
}

func (g *recordedGame) Clone(file io.ReaderAt) playback.Game[frame] {
	return &recordedGame{g.cloneView(), g.replay.Clone(file)}
}

func (g *recordedGame) Frame(focus url.Values) (frame, error) {
	v := g.cloneView()
	return v.frame(g.replay.World(), focus)
}

func (g *recordedGame) Save(to io.Writer) error { return g.replay.World().Save(to) }

func (g *recordedGame) cloneView() view {
	clone := view{fights: make(fightHistory, len(g.view.fights)), deaths: slices.Clone(g.view.deaths)}
	for id, f := range g.view.fights {
		clone.fights[id] = new(*f)
		clone.fights[id].rounds = slices.Clone(f.rounds)
	}
	return clone
}
