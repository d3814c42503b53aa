package zappyview

import (
	"context"
	"io"
	"math"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/playback"
	"github.com/agentworlds/agentworlds/zappy"
)

// A recording has ticks and no frequency, so its normal speed is the protocol's default.
const (
	playbackFrequency = 100
	playbackTick      = time.Second / playbackFrequency
)

// NewPlayback returns the page for finished games, as [viewer.Recording] describes.
// At normal speed it plays 100 ticks a second. ctx bounds only this call.
func NewPlayback(ctx context.Context, r viewer.Recording, config viewer.Config) (http.Handler, error) {
	open := func(from io.Reader) (playback.Game[frame], error) {
		replay, err := zappy.NewReplay(from)
		return &recordedGame{replay: replay, number: 1}, err
	}
	return playback.NewHandler(ctx, playback.Definition[frame]{Title: "Zappy", Files: files, Open: open}, r, config)
}

// A recordedGame is a [playback.Game].
type recordedGame struct {
	view           view
	replay         *zappy.Replay
	number         uint64
	previousWinner string
}

func (g *recordedGame) Next(span time.Duration) (playback.Step, error) {
	world := g.replay.World()
	before, limit := world.Now(), zappy.Tick(math.MaxInt64)
	if span != playback.Unlimited {
		limit = before + zappy.Tick(span/playbackTick)
	}
	step, err := g.replay.NextBy(limit)
	if err != nil {
		return playback.Step{}, err
	}
	now := g.replay.World().Now()
	if step.NewSegment {
		g.view = view{}
		if now == 0 { // otherwise the same game goes on after a restart
			g.number++
			g.previousWinner, _ = world.Winner()
		}
	}
	for _, event := range step.Report.Events {
		g.view.record(event)
	}
	return playback.Step{
		Line: step.Line, HasEvents: len(step.Report.Events) > 0, Passed: time.Duration(now-before) * playbackTick, NewSegment: step.NewSegment,
	}, nil
}

func (g *recordedGame) Clone(file io.ReaderAt) playback.Game[frame] {
	clone := new(*g)
	clone.view = view{broadcasts: slices.Clone(g.view.broadcasts), news: slices.Clone(g.view.news)}
	clone.replay = g.replay.Clone(file)
	return clone
}

func (g *recordedGame) Frame(focus url.Values) (frame, error) {
	f := g.view.frame(new(takeSnapshot(g.replay.World(), parseFocus(focus))))
	f.Game, f.Frequency, f.PreviousWinner = g.number, playbackFrequency, g.previousWinner
	return f, nil
}

func (g *recordedGame) Save(to io.Writer) error { return g.replay.World().Save(to) }
