package voxel

import (
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// Rulebook returns the world's rules, catalog and command types.
func (w *World) Rulebook() *agentcmd.Rulebook { return w.crew.Rulebook() }

// Now returns the game time: the sum of all steps so far.
func (w *World) Now() time.Duration { return w.crew.Now() }

// Spawn adds an agent; see [agentcmd.Crew.Spawn]. On every seed, (0, 0, 70) and
// (100, 100, 70) are in open air.
func (w *World) Spawn(name string, at agentcmd.Vec) (agentcmd.AgentID, error) {
	id, err := w.crew.Spawn(name, at)
	if err == nil {
		w.countAgents(1)
	}
	return id, err
}

// Despawn removes an agent; see [agentcmd.Crew.Despawn].
func (w *World) Despawn(id agentcmd.AgentID) ([]agentcmd.Outcome, error) {
	cancelled, err := w.crew.Despawn(id)
	if err == nil {
		w.countAgents(-1)
	}
	return cancelled, err
}

// Teleport puts an agent at a free position.
func (w *World) Teleport(id agentcmd.AgentID, to agentcmd.Vec) error { return w.crew.Teleport(id, to) }

// Act queues a command; see [agentcmd.Crew.Act].
func (w *World) Act(id agentcmd.AgentID, cmd agentcmd.Command) (agentcmd.CommandID, error) {
	return w.crew.Act(id, cmd)
}

// Chain queues a command that is skipped if the previous one fails; see [agentcmd.Crew.Chain].
func (w *World) Chain(id agentcmd.AgentID, cmd agentcmd.Command) (agentcmd.CommandID, error) {
	return w.crew.Chain(id, cmd)
}

// ClearQueue stops an agent; see [agentcmd.Crew.ClearQueue].
func (w *World) ClearQueue(id agentcmd.AgentID) ([]agentcmd.Outcome, error) {
	return w.crew.ClearQueue(id)
}

// Give adds items to an agent's inventory: all of them, or none.
func (w *World) Give(id agentcmd.AgentID, item agentcmd.ItemID, quantity int) error {
	return w.crew.Give(id, item, quantity)
}

// Take removes items from an agent's inventory: all of them, or none.
func (w *World) Take(id agentcmd.AgentID, item agentcmd.ItemID, quantity int) error {
	return w.crew.Take(id, item, quantity)
}

// Observe returns a copy of an agent, with its commands, outcomes and inventory.
func (w *World) Observe(id agentcmd.AgentID) (agentcmd.Agent, error) { return w.crew.Observe(id) }

// Agents lists the agents in order of id.
func (w *World) Agents() []agentcmd.Summary { return w.crew.Agents() }

// NearbyBlocks returns the blocks around an agent, nearest first.
func (w *World) NearbyBlocks(id agentcmd.AgentID, q agentcmd.Query) (agentcmd.Sight, error) {
	return w.crew.NearbyBlocks(id, q)
}

// NearbyEntities returns the other agents and the drops around an agent, nearest first.
func (w *World) NearbyEntities(id agentcmd.AgentID, radius float64) ([]agentcmd.Entity, error) {
	return w.crew.NearbyEntities(id, radius)
}
