package zappytasks

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/zappytools"
)

// A game is the world of one episode.
type game struct {
	task  *definition
	world *zappy.World
	tools *zappytools.Tools

	joined  int    // players, living or not
	met     uint64 // a bit for each milestone
	percent int
	end     episode.End
}

func (d *definition) newGame(seed uint64) (episode.Game, error) {
	world, err := d.newWorld(seed)
	if err != nil {
		return nil, err
	}
	tools, err := d.tools.CloneFor(world)
	if err != nil {
		return nil, err
	}
	if _, err := tools.Set().Call(context.Background(), joinTool, nil); err != nil {
		return nil, err
	}
	g := &game{task: d, world: world, tools: tools, joined: 1}
	return g, tools.StopWhen(g.score)
}

func (g *game) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	if !g.task.offers(name) {
		return nil, fmt.Errorf("%w %q: you have already joined, as %s", tool.ErrUnknown, name, firstPlayer)
	}
	return g.tools.Set().Call(ctx, name, input)
}

// score runs after each change of the world, so that the score does not depend on how
// commands are grouped into calls. It returns why the game is over, if it is.
func (g *game) score() string {
	now, players := g.world.Now(), g.world.Players()
	g.joined = max(g.joined, len(players))
	switch {
	case now > g.task.maxTicks: // what has just happened came too late
	case playersAtLevel(g.task.players, g.task.level)(g.world, players):
		g.percent, g.end = 100, episode.Goal
		return "You have reached the goal."
	case len(players) < g.joined:
		g.end = episode.Died
		return "A player has starved."
	default:
		for i, m := range g.task.milestones {
			if g.met&(1<<i) == 0 && m.holds(g.world, players) {
				g.met, g.percent = g.met|1<<i, g.percent+m.percent
			}
		}
	}
	if now >= g.task.maxTicks {
		g.end = episode.OutOfTime
		return "Your ticks are used up."
	}
	return ""
}

func (g *game) Status() episode.Status {
	return episode.Status{Score: float64(g.percent) / 100, End: g.end}
}

func (g *game) Clone() (_ episode.Game, err error) {
	clone := new(*g)
	clone.world = g.world.Clone()
	if clone.tools, err = g.tools.CloneFor(clone.world); err != nil {
		return nil, err
	}
	return clone, clone.tools.StopWhen(clone.score)
}

func (g *game) Reseed(seed uint64) { g.world.Reseed(seed) }

func (g *game) Record(to io.Writer) (io.Closer, error) {
	recorder, err := g.world.Record(to)
	if err != nil {
		return nil, err
	}
	return recorder, nil
}
