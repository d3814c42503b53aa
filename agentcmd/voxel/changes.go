package voxel

import (
	"fmt"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// Spawn adds an agent; see [agentcmd.Crew.Spawn]. On every seed, (0, 0, 70) and
// (100, 100, 70) are in open air.
func (w *World) Spawn(name string, at agentcmd.Vec) (agentcmd.AgentID, error) {
	at = withoutNegativeZero(at)
	id, err := w.crew.Spawn(name, at)
	if err != nil {
		return 0, err
	}
	w.countAgents(1)
	w.emit(Event{Kind: Spawned, Agent: id, Name: name, Position: at})
	w.record(Input{Kind: InputSpawn, Name: name, Position: at})
	return id, nil
}

// Despawn removes an agent; see [agentcmd.Crew.Despawn].
func (w *World) Despawn(id agentcmd.AgentID) ([]agentcmd.Outcome, error) {
	cancelled, err := w.crew.Despawn(id)
	if err != nil {
		return nil, err
	}
	w.countAgents(-1)
	w.emitOutcomes(cancelled)
	w.emit(Event{Kind: Despawned, Agent: id})
	w.record(Input{Kind: InputDespawn, Agent: id})
	return cancelled, nil
}

// Teleport puts an agent at a free position.
func (w *World) Teleport(id agentcmd.AgentID, to agentcmd.Vec) error {
	to = withoutNegativeZero(to)
	if err := w.crew.Teleport(id, to); err != nil {
		return err
	}
	w.emit(Event{Kind: Teleported, Agent: id, Position: to})
	w.record(Input{Kind: InputTeleport, Agent: id, Position: to})
	return nil
}

// withoutNegativeZero turns -0 into 0, as JSON does when it omits a zero position.
func withoutNegativeZero(v agentcmd.Vec) agentcmd.Vec {
	if v == (agentcmd.Vec{}) {
		return agentcmd.Vec{}
	}
	return v
}

// Act queues a command; see [agentcmd.Crew.Act].
func (w *World) Act(id agentcmd.AgentID, cmd agentcmd.Command) (agentcmd.CommandID, error) {
	return w.enqueue(InputAct, id, cmd)
}

// Chain queues a command that is skipped if the previous one fails; see [agentcmd.Crew.Chain].
func (w *World) Chain(id agentcmd.AgentID, cmd agentcmd.Command) (agentcmd.CommandID, error) {
	return w.enqueue(InputChain, id, cmd)
}

// enqueue writes the command as JSON only if a recording needs it.
func (w *World) enqueue(kind InputKind, id agentcmd.AgentID, cmd agentcmd.Command) (queued agentcmd.CommandID, err error) {
	in := Input{Kind: kind, Agent: id, Type: w.Rulebook().TypeName(cmd)}
	if _, alive := w.crew.Position(id); alive && w.recorders.Active() {
		if _, in.Params, err = w.Rulebook().Format(cmd); err != nil {
			return 0, err
		}
	}
	if kind == InputChain {
		queued, err = w.crew.Chain(id, cmd)
	} else {
		queued, err = w.crew.Act(id, cmd)
	}
	if err != nil {
		return 0, err
	}
	w.emit(Event{Kind: Queued, Agent: id, Command: queued, Type: in.Type})
	w.record(in)
	return queued, nil
}

// ClearQueue stops an agent; see [agentcmd.Crew.ClearQueue].
func (w *World) ClearQueue(id agentcmd.AgentID) ([]agentcmd.Outcome, error) {
	cancelled, err := w.crew.ClearQueue(id)
	if err != nil {
		return nil, err
	}
	w.emitOutcomes(cancelled)
	w.record(Input{Kind: InputClearQueue, Agent: id})
	return cancelled, nil
}

// Give adds items to an agent's inventory: all of them, or none.
func (w *World) Give(id agentcmd.AgentID, item agentcmd.ItemID, quantity int) error {
	return w.transfer(InputGive, id, item, quantity)
}

// Take removes items from an agent's inventory: all of them, or none.
func (w *World) Take(id agentcmd.AgentID, item agentcmd.ItemID, quantity int) error {
	return w.transfer(InputTake, id, item, quantity)
}

func (w *World) transfer(kind InputKind, id agentcmd.AgentID, item agentcmd.ItemID, quantity int) error {
	change, event := w.crew.Give, Given
	if kind == InputTake {
		change, event = w.crew.Take, Taken
	}
	if err := change(id, item, quantity); err != nil {
		return err
	}
	w.emit(Event{Kind: event, Agent: id, Item: w.itemName(item), Quantity: quantity})
	w.record(Input{Kind: kind, Agent: id, Item: w.itemName(item), Quantity: quantity})
	return nil
}

// SetBlock changes a cell, and drops nothing. It refuses to put a solid block
// where an agent is, with [agentcmd.ErrBlocked].
func (w *World) SetBlock(at agentcmd.Cell, block agentcmd.BlockID) error {
	kind, known := w.Rulebook().Block(block)
	switch {
	case !known:
		return badInput("the catalog has no block %d", block)
	case !w.terrain.contains(at):
		return badInput("%v is out of bounds", at)
	case !kind.Passable:
		if id, occupied := w.crew.Occupant(at); occupied {
			return fmt.Errorf("%w: agent %d is in %v", agentcmd.ErrBlocked, id, at)
		}
	}
	was, err := w.terrain.set(at, block)
	if err != nil {
		return err
	}
	if was != block {
		old, _ := w.Rulebook().Block(was)
		w.emit(Event{Kind: BlockChanged, Cell: at, Was: old.Name, Block: kind.Name})
	}
	w.record(Input{Kind: InputSetBlock, Cell: at, Block: kind.Name})
	return nil
}

// Drop puts one item in a cell, from where it flies to its miner. With miner 0 it
// just falls. An unknown item, or a cell out of bounds, is ignored.
func (w *World) Drop(from agentcmd.Cell, item agentcmd.ItemID, miner agentcmd.AgentID) {
	_ = w.dropItem(from, item, miner)
}

func (w *World) dropItem(from agentcmd.Cell, item agentcmd.ItemID, miner agentcmd.AgentID) error {
	kind, known := w.Rulebook().Item(item)
	switch {
	case !known:
		return badInput("the catalog has no item %d", item)
	case !w.terrain.contains(from):
		return badInput("%v is out of bounds", from)
	}
	w.addDrop(from, item, miner)
	w.record(Input{Kind: InputDrop, Cell: from, Item: kind.Name, Agent: miner})
	return nil
}

func (w *World) itemName(id agentcmd.ItemID) string {
	item, _ := w.Rulebook().Item(id)
	return item.Name
}
