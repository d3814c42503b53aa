package simpleminer

import (
	"context"
	"fmt"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// An Event is all that happened in one step, or in one call between steps.
// Movement makes none: see it with [Game.View]. Subscribers share its slices,
// and must not write to them.
type Event struct {
	// At is the game time.
	At time.Duration
	// Outcomes are those of the commands that ended, cancelled ones included.
	Outcomes []agentcmd.Outcome
	// Changes are those to the terrain and the drops. What a [Game.Edit] changes
	// comes with the next step.
	Changes []voxel.Event
	// Spawned and Despawned are the agent that came or went, or zero.
	Spawned, Despawned agentcmd.AgentID
}

// Subscribe returns a channel of every later event, in order. It is closed when
// ctx ends, when Run returns, or when [Config.EventBuffer] events are unread.
func (g *Game) Subscribe(ctx context.Context) <-chan Event {
	return g.events.Subscribe(ctx, g.eventBuffer)
}

// tell needs the lock.
func (g *Game) tell(event Event) {
	for _, outcome := range event.Outcomes {
		if outcome.Status == agentcmd.Completed {
			g.stats.Completed++
		} else {
			g.stats.Failed++
		}
		g.wake(outcome.Agent)
	}
	event.At = g.world.Now()
	g.events.Publish(event)
}

// PublishOutcomes calls publish for each command that ends, until ctx ends or
// Run returns. Pass it the Publish method of a KADI client. The channel is
// "simpleminer.command.<agent_id>", and the data encodes as agent_id and an entry
// of the status tool's "recent".
//
// An outcome is not published again if publish fails, and some are skipped if it
// falls [Config.EventBuffer] events behind. The status tool still has them.
func (g *Game) PublishOutcomes(ctx context.Context, publish func(channel string, data any) error) {
	type announcement struct {
		Agent agentcmd.AgentID `json:"agent_id"`
		toolwire.Outcome
	}
	for ctx.Err() == nil && !g.hasStopped() {
		for event := range g.Subscribe(ctx) {
			for _, o := range event.Outcomes {
				_ = publish(fmt.Sprint("simpleminer.command.", o.Agent), announcement{o.Agent, g.outcome(o)})
			}
		}
	}
}

func (g *Game) hasStopped() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.stopped
}
