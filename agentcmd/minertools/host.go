package minertools

import (
	"context"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// MaxRealWait is the longest that a [Host] should hold a call in real time. It is well
// inside the minute after which MCP and KADI clients give up.
const MaxRealWait = 30 * time.Second

// A Host gives the tools access to a world. It must be safe for concurrent use.
// [RealTime] and [Simulated] make one of any engine.
type Host interface {
	// View calls read between two steps, and returns its error.
	View(read func(Agents) error) error
	// Update calls change between two steps, and returns its error. No two calls of
	// change may overlap. The caller is told of success once Update returns nil.
	Update(change func(Agents) error) error
	// AwaitIdle returns an agent once it is not busy, limit has passed on the host's
	// clock, or ctx has ended. None of those is an error.
	AwaitIdle(ctx context.Context, id agentcmd.AgentID, limit time.Duration) (agentcmd.Agent, error)
}

// Agents is the methods of [agentcmd.Crew] that the tools call. The built-in
// voxel world has them too.
type Agents interface {
	Spawn(name string, at agentcmd.Vec) (agentcmd.AgentID, error)
	Despawn(id agentcmd.AgentID) ([]agentcmd.Outcome, error)
	Act(id agentcmd.AgentID, cmd agentcmd.Command) (agentcmd.CommandID, error)
	Chain(id agentcmd.AgentID, cmd agentcmd.Command) (agentcmd.CommandID, error)
	ClearQueue(id agentcmd.AgentID) ([]agentcmd.Outcome, error)
	Agents() []agentcmd.Summary
	Observe(id agentcmd.AgentID) (agentcmd.Agent, error)
	Busy(id agentcmd.AgentID) bool
	NearbyBlocks(id agentcmd.AgentID, q agentcmd.Query) (agentcmd.Sight, error)
	NearbyEntities(id agentcmd.AgentID, radius float64) ([]agentcmd.Entity, error)
	Surface(id agentcmd.AgentID, radius int) ([]agentcmd.Sighting, error)
}

// RealTime returns a host for an engine with a game loop of its own, which must hold
// mu while it steps or changes the world.
func RealTime(agents Agents, mu sync.Locker) Host { return realTime{lockedAgents{agents, mu}} }

// Simulated returns a host on which time passes only while a call waits. It calls step,
// which must advance the world by [agentcmd.Frame], until the agent is idle or the wait's
// game time is spent. So the same calls give the same replies. To end a wait early, cancel
// the call's context. Use the world only from step or between calls.
func Simulated(agents Agents, step func()) Host {
	return simulated{lockedAgents{agents, new(sync.Mutex)}, step}
}

type lockedAgents struct {
	agents Agents
	mu     sync.Locker
}

func (h lockedAgents) View(read func(Agents) error) error { return h.Update(read) }

func (h lockedAgents) Update(change func(Agents) error) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return change(h.agents)
}

type realTime struct{ lockedAgents }

func (h realTime) AwaitIdle(ctx context.Context, id agentcmd.AgentID, limit time.Duration) (agent agentcmd.Agent, err error) {
	ctx, cancel := context.WithTimeout(ctx, min(limit, MaxRealWait))
	defer cancel()
	ticker := time.NewTicker(agentcmd.Frame)
	defer ticker.Stop()
	for {
		waiting := false
		err = h.View(func(w Agents) (err error) {
			if waiting = w.Busy(id) && ctx.Err() == nil; !waiting {
				agent, err = w.Observe(id)
			}
			return err
		})
		if !waiting {
			return agent, err
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

type simulated struct {
	lockedAgents
	step func()
}

func (h simulated) AwaitIdle(ctx context.Context, id agentcmd.AgentID, limit time.Duration) (agentcmd.Agent, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for ; limit > 0 && h.agents.Busy(id) && ctx.Err() == nil; limit -= agentcmd.Frame {
		h.step()
	}
	return h.agents.Observe(id)
}
