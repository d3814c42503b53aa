package simpleminer

import (
	"github.com/agentworlds/agentworlds/agentcmd"
)

// Spawn adds an agent with an empty inventory; see [agentcmd.Crew.Spawn].
func (g *Game) Spawn(name string, at agentcmd.Vec) (id agentcmd.AgentID, err error) {
	err = g.update(func() error {
		id, err = g.world.Spawn(name, at)
		return err
	})
	return id, err
}

// Despawn removes an agent and what it holds, and cancels its commands.
func (g *Game) Despawn(id agentcmd.AgentID) error {
	return g.update(func() error {
		_, err := g.world.Despawn(id)
		return err
	})
}

// Agents lists the agents in order of id.
func (g *Game) Agents() []agentcmd.Summary {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.world.Agents()
}

// Observe finds an agent, and returns a copy of it with its commands, recent
// outcomes and inventory.
func (g *Game) Observe(id agentcmd.AgentID) (agentcmd.Agent, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.world.Observe(id)
}

// Act checks a command and adds it to an agent's queue.
func (g *Game) Act(id agentcmd.AgentID, cmd agentcmd.Command) (queued agentcmd.CommandID, err error) {
	err = g.update(func() error {
		queued, err = g.world.Act(id, cmd)
		return err
	})
	return queued, err
}

// ClearQueue cancels an agent's running and waiting commands, and returns their outcomes.
func (g *Game) ClearQueue(id agentcmd.AgentID) (cancelled []agentcmd.Outcome, err error) {
	err = g.update(func() error {
		cancelled, err = g.world.ClearQueue(id)
		return err
	})
	return cancelled, err
}
