package simpleminer

import (
	"context"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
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
	// Changes are those to the terrain and the drops.
	Changes []voxel.Event
	// Spawned and Despawned are the agent that came or went, or zero.
	Spawned, Despawned agentcmd.AgentID
}

// Subscribe returns a channel of every later event, in order. It is closed when
// ctx ends, when the game stops, or when [Config.EventBuffer] events are unread.
func (g *Game) Subscribe(ctx context.Context) <-chan Event {
	return g.events.Subscribe(ctx, g.config.EventBuffer)
}

// publishLocked groups the world's events, and publishes them. An [Event] names at
// most one agent that came or went, so each of those ends a group.
func (g *Game) publishLocked(events []voxel.Event) {
	group := Event{At: g.world.Now()}
	for _, e := range events {
		switch e.Kind {
		case voxel.Ended:
			group.Outcomes = append(group.Outcomes, *e.Outcome)
			g.commandEndedLocked(*e.Outcome)
		case voxel.BlockChanged, voxel.Dropped, voxel.Collected, voxel.Expired, voxel.Reseeded:
			group.Changes = append(group.Changes, e)
		case voxel.Spawned:
			group.Spawned = e.Agent
		case voxel.Despawned:
			group.Despawned = e.Agent
			g.owners.Forget(e.Agent)
			g.wakeLocked(nextStep)
		}
		if group.Spawned != 0 || group.Despawned != 0 {
			g.events.Publish(group)
			group = Event{At: group.At}
		}
	}
	if len(group.Outcomes)+len(group.Changes) > 0 {
		g.events.Publish(group)
	}
}

func (g *Game) commandEndedLocked(outcome agentcmd.Outcome) {
	if outcome.Status == agentcmd.Completed {
		g.stats.Completed++
	} else {
		g.stats.Failed++
	}
	g.wakeLocked(outcome.Agent)
}
