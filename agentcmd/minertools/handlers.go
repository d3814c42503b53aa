package minertools

import (
	"context"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// view is [Host.View] for a function with a result.
func view[T any](s *server, read func(Agents) (T, error)) (result T, err error) {
	err = s.host.View(func(w Agents) error {
		result, err = read(w)
		return err
	})
	return result, err
}

// update is [Host.Update] for a function with a result.
func update[T any](s *server, change func(Agents) (T, error)) (result T, err error) {
	err = s.host.Update(func(w Agents) error {
		result, err = change(w)
		return err
	})
	return result, err
}

func (s *server) spawnAgent(ctx context.Context, in toolwire.SpawnInput) (toolwire.Agent, error) {
	return updateOnce(ctx, s, in.RequestID, in, func(w Agents) (toolwire.Agent, error) {
		id, err := w.Spawn(in.Name, in.Vec)
		if err == nil && s.owners != nil {
			s.owners.Set(Owner{id, tool.CallerOf(ctx)})
		}
		return toolwire.Agent{ID: id, Name: in.Name, Position: in.Vec}, err
	})
}

func (s *server) queueCommand(ctx context.Context, in toolwire.QueueInput) (toolwire.Queued, error) {
	cmd, err := s.book.Parse(in.Type, in.Params)
	if err != nil {
		return toolwire.Queued{}, err
	}
	return updateOnce(ctx, s, in.RequestID, in, func(w Agents) (toolwire.Queued, error) {
		if err := s.checkOwner(ctx, w, in.ID); err != nil {
			return toolwire.Queued{}, err
		}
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

func (s *server) status(ctx context.Context, in toolwire.StatusInput) (toolwire.Status, error) {
	agent, err := s.host.AwaitIdle(ctx, in.ID, time.Duration(in.WaitSeconds*float64(time.Second)))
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
			status.Recent = append(status.Recent, toolwire.NewOutcome(s.book, o))
		}
	}
	return status, err
}

func (s *server) inventory(_ context.Context, in toolwire.AgentInput) (toolwire.Inventory, error) {
	agent, err := view(s, func(w Agents) (agentcmd.Agent, error) { return w.Observe(in.ID) })
	inventory := toolwire.Inventory{Slots: []toolwire.Slot{}, SlotCount: len(agent.Inventory)}
	for i, stack := range agent.Inventory {
		if stack.Quantity > 0 {
			item, _ := s.book.Item(stack.Item)
			inventory.Slots = append(inventory.Slots, toolwire.Slot{
				Index: i, ItemID: stack.Item, ItemName: item.Name,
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

func (s *server) listAgents(context.Context, struct{}) (agentList, error) {
	agents, err := view(s, func(w Agents) ([]agentcmd.Summary, error) { return w.Agents(), nil })
	list := agentList{Agents: make([]listedAgent, len(agents)), Count: len(agents)}
	for i, a := range agents {
		list.Agents[i] = listedAgent{toolwire.Agent{ID: a.ID, Name: a.Name, Position: a.Position}, a.Waiting}
	}
	return list, err
}

type agentResult struct {
	Success bool             `json:"success"`
	ID      agentcmd.AgentID `json:"agent_id"`
}

func (s *server) despawnAgent(ctx context.Context, in toolwire.AgentInput) (agentResult, error) {
	_, err := update(s, func(w Agents) ([]agentcmd.Outcome, error) {
		if err := s.checkOwner(ctx, w, in.ID); err != nil {
			return nil, err
		}
		cancelled, err := w.Despawn(in.ID)
		if err == nil && s.owners != nil {
			s.owners.Forget(in.ID)
		}
		return cancelled, err
	})
	return agentResult{true, in.ID}, err
}

type clearResult struct {
	agentResult
	Cancelled int `json:"cancelled"`
}

func (s *server) clearQueue(ctx context.Context, in toolwire.AgentInput) (clearResult, error) {
	cancelled, err := update(s, func(w Agents) ([]agentcmd.Outcome, error) {
		if err := s.checkOwner(ctx, w, in.ID); err != nil {
			return nil, err
		}
		return w.ClearQueue(in.ID)
	})
	return clearResult{agentResult{true, in.ID}, len(cancelled)}, err
}

func (s *server) catalog(context.Context, struct{}) (agentcmd.Catalog, error) {
	return s.book.Catalog(), nil
}
