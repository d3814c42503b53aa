package minerview

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/playback"
)

// NewPlayback returns the page for a finished game, as [viewer.Recording] describes.
// It takes the host's code as [voxel.NewReplay] does. ctx bounds only this call.
func NewPlayback(ctx context.Context, r viewer.Recording, host voxel.Config, config viewer.Config) (http.Handler, error) {
	open := func(from io.Reader) (playback.Game[frame], error) {
		replay, err := voxel.NewReplay(from, host)
		if err != nil {
			return nil, err
		}
		return &recordedGame{replay: replay, agents: replay.World().Agents()}, nil
	}
	world := playback.Definition[frame]{Title: "SimpleMiner", Files: files, Open: open, CheckpointSpan: time.Second}
	return playback.NewHandler(ctx, world, r, config)
}

// A recordedGame is a [playback.Game].
type recordedGame struct {
	view   view
	replay *voxel.Replay
	agents []agentcmd.Summary // as of the last advance, to tell where one was when it is despawned
}

func (g *recordedGame) Next(span time.Duration) (playback.Step, error) {
	before := g.replay.World().Now()
	step, err := g.replay.NextBy(before + min(span, playback.Unlimited-before))
	if err != nil {
		return playback.Step{}, err
	}
	world := g.replay.World()
	if step.NewSegment {
		g.view = view{}
	}
	for _, event := range step.Report.Events {
		g.view.record(event, world.Rulebook())
		g.follow(event)
	}
	if step.NewSegment || step.Input.Kind == voxel.InputAdvance {
		g.agents = world.Agents()
	}
	return playback.Step{Line: step.Line, HasEvents: len(step.Report.Events) > 0, Passed: world.Now() - before, NewSegment: step.NewSegment}, nil
}

// follow tells the follower what a live page learns by drawing: whom to show by
// default, and where an agent that has gone was last.
func (g *recordedGame) follow(event voxel.Event) {
	switch event.Kind {
	case voxel.Spawned:
		g.agents = append(g.agents, agentcmd.Summary{ID: event.Agent, Name: event.Name, Position: event.Position})
	case voxel.Despawned:
		if i := slices.IndexFunc(g.agents, func(s agentcmd.Summary) bool { return s.ID == event.Agent }); i >= 0 {
			g.view.follower.chooseDefault(g.agents, event.At)
			g.view.follower.see(g.agents[i], event.At)
			g.agents = slices.Delete(g.agents, i, i+1)
		}
	default:
	}
}

func (g *recordedGame) Clone(file io.ReaderAt) playback.Game[frame] {
	return &recordedGame{g.cloneView(), g.replay.Clone(file), slices.Clone(g.agents)}
}

func (g *recordedGame) Frame(focus url.Values) (frame, error) {
	v := g.cloneView()
	return v.frame(g.replay.World(), focus)
}

func (g *recordedGame) Save(to io.Writer) error { return g.replay.World().Save(to) }

func (g *recordedGame) cloneView() view {
	clone := g.view
	clone.dug, clone.follower.sightings = slices.Clone(clone.dug), slices.Clone(clone.follower.sightings)
	return clone
}
