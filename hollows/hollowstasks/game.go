package hollowstasks

import (
	"context"
	"encoding/json"
	"io"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/hollowstools"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

// A game is the world of one episode.
type game struct {
	task  *template
	world *hollows.World
	tools *hollowstools.Binding

	fight  hollows.CombatView // as of the last call
	status episode.Status
}

func (t *template) newGame(seed uint64) (episode.Game, error) {
	// The seed is inverted, so that a search which reseeds with the episode's own seed does not get its dice.
	return game{task: t, fight: t.start.Combat}.withWorld(t.world.CloneWithSeed(^seed))
}

// withWorld returns a copy of g that plays in w.
func (g game) withWorld(w *hollows.World) (_ episode.Game, err error) {
	g.world = w
	g.tools, err = hollowstools.Rebind(g.task.tools, w, hollowstools.WorldConfig{Agent: g.task.agent, Others: g.task.Others})
	return &g, err
}

func (g *game) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	reply, err := g.tools.Call(ctx, name, input)
	if err != nil {
		return nil, err
	}
	return reply, g.score(ctx)
}

// score updates the status after a call.
func (g *game) score(ctx context.Context) error {
	now, err := g.tools.Observe(ctx)
	if err != nil {
		return err
	}
	progress := Progress{Start: &g.task.start, Now: now}
	if g.fight.Active && !now.Combat.Active {
		progress.Ended, progress.Won = &g.fight, g.tools.Outcome() == "victory"
	}
	status := g.task.Goal.Score(progress)
	switch elapsed := g.world.Now().Sub(g.task.world.Now()); {
	case now.Agent.IsDead:
		status = episode.Status{End: episode.Died}
	case status.Score >= 1:
		status = reached
	case !status.Done() && g.task.MaxTime > 0 && elapsed >= g.task.MaxTime:
		status.End = episode.OutOfTime
	}
	g.fight, g.status = now.Combat, episode.Status{Score: max(g.status.Score, status.Score), End: status.End}
	return nil
}

func (g *game) Status() episode.Status       { return g.status }
func (g *game) Clone() (episode.Game, error) { return g.withWorld(g.world.Clone()) }
func (g *game) Reseed(seed uint64)           { g.world.Reseed(seed) }

func (g *game) Record(to io.Writer) (io.Closer, error) {
	recorder, err := g.world.Record(to)
	if err != nil {
		return nil, err
	}
	return recorder, nil
}
