package minertasks

import (
	"cmp"
	"context"
	"encoding/json"
	"io"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minertools"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A game is the world of one episode.
type game struct {
	task     *definition
	world    *voxel.World
	requests *minertools.RequestCache
	tools    tool.Caller
	endWait  context.CancelFunc // of the call that is under way

	met     uint64  // a bit for each milestone
	percent int     // from the milestones
	built   float64 // the highest share of the blueprint so far
	end     episode.End
}

func (d *definition) newGame(seed uint64) (episode.Game, error) {
	world := d.emptyWorld(seed)
	if _, err := world.Spawn("Player", start); err != nil {
		return nil, err
	}
	return game{task: d}.withWorld(world), nil
}

// withWorld returns a copy of g that plays in w, with an empty cache of requests.
func (g game) withWorld(w *voxel.World) *game {
	g.world, g.requests = w, &minertools.RequestCache{}
	g.tools = minertools.Rebind(g.task.tools, minertools.Simulated(w, g.step), minertools.Config{ShortReplies: true, Requests: g.requests})
	return &g
}

func (g *game) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	ctx, g.endWait = context.WithCancel(ctx)
	defer g.endWait()
	defer g.world.Trim(maxIdleChunks)
	return g.tools.Call(ctx, name, input)
}

// step passes a frame and scores it, so that the score does not depend on how commands
// are grouped into calls. Items and blocks change only in a frame that has events.
func (g *game) step() {
	if report := g.world.Advance(agentcmd.Frame); len(report.Events) > 0 && g.end == "" {
		g.score()
	}
	if g.world.Now() >= g.task.maxTime {
		g.end = cmp.Or(g.end, episode.OutOfTime)
		g.endWait()
	}
}

func (g *game) score() {
	agent, _ := g.world.Observe(player) // no tool removes it
	holds := func(name string) bool {
		item, known := g.world.Rulebook().ItemID(name)
		return known && agent.Inventory.Count(item) > 0
	}
	for i, m := range g.task.milestones {
		if g.met&(1<<i) == 0 && holds(m.item) {
			g.met, g.percent = g.met|1<<i, g.percent+m.percent
		}
	}
	if plan := g.task.blueprint; plan != nil {
		g.built = max(g.built, plan.built(g.world))
	}
	if g.built == 1 || holds(g.task.item) {
		g.end = episode.Goal
	}
}

func (g *game) Status() episode.Status {
	percent := float64(g.percent)
	switch {
	case g.end == episode.Goal:
		percent = 100
	case g.task.blueprint != nil:
		percent += float64(g.built * float64(g.task.blueprint.percent)) // converted, so that no CPU fuses the two operations
	}
	return episode.Status{Score: percent / 100, End: g.end}
}

func (g *game) Clone() (episode.Game, error) {
	clone := g.withWorld(g.world.Clone())
	return clone, clone.requests.Restore(g.requests.All())
}

func (g *game) Reseed(seed uint64) { g.world.Reseed(seed) }

func (g *game) Record(to io.Writer) (io.Closer, error) {
	recorder, err := g.world.Record(to)
	if err != nil {
		return nil, err
	}
	return recorder, nil
}
