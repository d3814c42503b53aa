package simpleminer

import (
	"context"
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// Spawn adds an agent with an empty inventory; see [agentcmd.Crew.Spawn].
func (g *Game) Spawn(name string, at agentcmd.Vec) (id agentcmd.AgentID, err error) {
	err = g.Edit(func(*voxel.World) error {
		id, err = g.spawnLocked(name, at)
		return err
	})
	return id, err
}

func (g *Game) spawnLocked(name string, at agentcmd.Vec) (agentcmd.AgentID, error) {
	id, err := g.world.Spawn(name, at)
	if err == nil {
		g.tell(Event{Spawned: id})
	}
	return id, err
}

// Despawn removes an agent and what it holds, and cancels its commands.
func (g *Game) Despawn(id agentcmd.AgentID) error {
	return g.Edit(func(w *voxel.World) error {
		cancelled, err := w.Despawn(id)
		if err == nil {
			g.tell(Event{Outcomes: cancelled, Despawned: id})
		}
		return err
	})
}

// Agents lists the agents in order of id.
func (g *Game) Agents() (agents []agentcmd.Summary) {
	g.View(func(w *voxel.World) { agents = w.Agents() })
	return agents
}

// Observe finds an agent, and returns a copy of it with its commands, recent
// outcomes and inventory.
func (g *Game) Observe(id agentcmd.AgentID) (agent agentcmd.Agent, err error) {
	g.View(func(w *voxel.World) { agent, err = w.Observe(id) })
	return agent, err
}

// Act checks a command and adds it to an agent's queue.
func (g *Game) Act(id agentcmd.AgentID, cmd agentcmd.Command) (queued agentcmd.CommandID, err error) {
	err = g.Edit(func(w *voxel.World) error {
		queued, err = w.Act(id, cmd)
		return err
	})
	return queued, err
}

// ClearQueue cancels an agent's running and waiting commands, and returns their outcomes.
func (g *Game) ClearQueue(id agentcmd.AgentID) (cancelled []agentcmd.Outcome, err error) {
	err = g.Edit(func(w *voxel.World) error {
		if cancelled, err = w.ClearQueue(id); len(cancelled) > 0 {
			g.tell(Event{Outcomes: slices.Clone(cancelled)})
		}
		return err
	})
	return cancelled, err
}

// awaitIdle is Observe once the agent has nothing to do or ctx has ended.
func (g *Game) awaitIdle(ctx context.Context, id agentcmd.AgentID) (agent agentcmd.Agent, err error) {
	for {
		var changed chan struct{}
		g.View(func(w *voxel.World) {
			agent, err = w.Observe(id)
			if agent.Current == nil && len(agent.Queue) == 0 || ctx.Err() != nil {
				return
			}
			if g.stopped {
				err = ErrStopped
				return
			}
			if g.watched[id] == nil {
				g.watched[id] = make(chan struct{})
			}
			changed = g.watched[id]
		})
		if changed == nil {
			return agent, err
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// wake needs the lock.
func (g *Game) wake(id agentcmd.AgentID) {
	if changed, ok := g.watched[id]; ok {
		close(changed)
		delete(g.watched, id)
	}
}
