package simpleminer

import (
	"context"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
)

// maxWait is well inside the minute after which MCP and KADI clients give up.
const maxWait = 30 * time.Second

func (g *Game) spawnAgent(_ context.Context, in toolwire.SpawnInput) (toolwire.Agent, error) {
	return once(g, in.RequestID, in, func(*voxel.World) (toolwire.Agent, error) {
		id, err := g.spawnLocked(in.Name, in.Vec)
		return toolwire.Agent{ID: id, Name: in.Name, Position: in.Vec}, err
	})
}

func (g *Game) queueCommand(_ context.Context, in toolwire.QueueInput) (toolwire.Queued, error) {
	cmd, err := g.book.Parse(in.Type, in.Params)
	if err != nil {
		return toolwire.Queued{}, err
	}
	return once(g, in.RequestID, in, func(w *voxel.World) (toolwire.Queued, error) {
		enqueue := w.Act
		if in.Chain {
			enqueue = w.Chain
		}
		id, err := enqueue(in.ID, cmd)
		if err != nil {
			return toolwire.Queued{}, err
		}
		agent, err := w.Observe(in.ID)
		return toolwire.Queued{Success: true, QueueSize: len(agent.Queue), CommandID: id}, err
	})
}

func (g *Game) status(ctx context.Context, in toolwire.StatusInput) (toolwire.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Duration(in.WaitSeconds*float64(time.Second)))
	defer cancel()
	agent, err := g.awaitIdle(ctx, in.ID)
	status := toolwire.Status{
		Agent:     toolwire.Agent{ID: agent.ID, Name: agent.Name, Position: agent.Position},
		QueueSize: len(agent.Queue),
		Current:   "NONE",
		Recent:    []toolwire.Outcome{},
	}
	if agent.Current != nil {
		status.Executing, status.Current = true, agent.Current.Type
	}
	for _, o := range agent.Recent {
		if o.Command >= in.Since {
			status.Recent = append(status.Recent, g.outcome(o))
		}
	}
	return status, err
}

func (g *Game) outcome(o agentcmd.Outcome) toolwire.Outcome {
	return toolwire.Outcome{
		CommandID: o.Command, Type: o.Type, Status: o.Status, Reason: o.Failure(),
		Dropped: g.itemName(o.Dropped), WornOut: g.itemName(o.WornOut),
	}
}

// itemName is empty for no item.
func (g *Game) itemName(id agentcmd.ItemID) string {
	item, _ := g.book.Item(id)
	return item.Name
}

func (g *Game) inventory(_ context.Context, in toolwire.AgentInput) (toolwire.Inventory, error) {
	agent, err := g.Observe(in.ID)
	inventory := toolwire.Inventory{Slots: []toolwire.Slot{}, SlotCount: len(agent.Inventory)}
	for i, stack := range agent.Inventory {
		if stack.Quantity > 0 {
			inventory.Slots = append(inventory.Slots, toolwire.Slot{
				Index: i, ItemID: stack.Item, ItemName: g.itemName(stack.Item),
				Quantity: stack.Quantity, Durability: stack.Durability,
			})
		}
	}
	return inventory, err
}

type agentList struct {
	Agents []listedAgent `json:"agents"`
	Count  int           `json:"count"`
}

type listedAgent struct {
	toolwire.Agent
	QueueSize int `json:"queue_size"`
}

func (g *Game) listAgents(context.Context, struct{}) (agentList, error) {
	agents := g.Agents()
	list := agentList{Agents: make([]listedAgent, len(agents)), Count: len(agents)}
	for i, a := range agents {
		list.Agents[i] = listedAgent{toolwire.Agent{ID: a.ID, Name: a.Name, Position: a.Position}, a.Waiting}
	}
	return list, nil
}

type done struct {
	Success bool             `json:"success"`
	ID      agentcmd.AgentID `json:"agent_id"`
}

func (g *Game) despawnAgent(_ context.Context, in toolwire.AgentInput) (done, error) {
	return done{true, in.ID}, g.Despawn(in.ID)
}

type cleared struct {
	done
	Cancelled int `json:"cancelled"`
}

func (g *Game) clearQueue(_ context.Context, in toolwire.AgentInput) (cleared, error) {
	cancelled, err := g.ClearQueue(in.ID)
	return cleared{done{true, in.ID}, len(cancelled)}, err
}

func (g *Game) catalog(context.Context, struct{}) (agentcmd.Catalog, error) {
	return g.book.Catalog(), nil
}
