package agentcmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// maxID is the largest id that a JavaScript number holds exactly.
const maxID = 1 << 53

// Restore reads what [Crew.Save] wrote, into a crew that works on the given world.
// The configuration may have changed, so long as it still has every item and
// command type in use.
func Restore(world World, cfg Config, from io.Reader) (*Crew, error) {
	c, err := New(world, cfg)
	if err != nil {
		return nil, err
	}
	var file saveFile
	err = json.NewDecoder(from).Decode(&file)
	if err = file.Check(saveFormat, saveVersion, err); err == nil {
		err = c.load(file)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadSave, err)
	}
	return c, nil
}

func (c *Crew) load(file saveFile) error {
	switch {
	case file.Now < 0 || file.Now > MaxTime || file.LastAgent > maxID || file.LastCommand > maxID:
		return errors.New("its time or counters are out of range")
	case c.maxAgents > 0 && len(file.Agents) > c.maxAgents:
		return fmt.Errorf("it has %d agents, and the limit is %d", len(file.Agents), c.maxAgents)
	}
	c.now, c.lastAgent, c.lastCommand = file.Now, file.LastAgent, file.LastCommand
	if err := c.searches.load(c, file.Searches); err != nil {
		return err
	}
	var previous AgentID
	for _, saved := range file.Agents {
		if saved.ID <= previous || saved.ID > c.lastAgent {
			return fmt.Errorf("agent %d is out of order", saved.ID)
		}
		a, err := c.loadAgent(saved)
		if err != nil {
			return fmt.Errorf("agent %d: %w", saved.ID, err)
		}
		c.addAgent(a)
		previous = saved.ID
	}
	return nil
}

func (c *Crew) loadAgent(saved savedAgent) (*agent, error) {
	a := &agent{position: saved.Position, agentDetails: &agentDetails{id: saved.ID, name: saved.Name}}
	if err := cmp.Or(checkName(a.name), c.loadSlots(a, saved.Slots), c.loadTurn(a, saved.Current)); err != nil {
		return nil, err
	}
	if !c.book.bounds.containsPoint(a.position) {
		return nil, fmt.Errorf("%v is out of bounds", a.position)
	}
	for _, o := range saved.Queue {
		queued, err := c.loadCommand(o)
		if err != nil {
			return nil, err
		}
		a.queue = append(a.queue, queued)
	}
	for _, o := range saved.Recent {
		if o.Status < Completed || o.Agent != a.id {
			return nil, fmt.Errorf("the outcome of command %d is damaged", o.Command)
		}
		a.recent.add(newHistoryEntry(o), c.book.rules.Outcomes)
	}
	return a, nil
}

// loadSlots keeps stacks and durabilities that a rebalanced catalog would not make.
func (c *Crew) loadSlots(a *agent, slots []savedSlot) error {
	for _, s := range slots {
		item := c.book.items.get(s.Item)
		switch {
		case s.Slot < 0 || s.Slot >= len(a.inventory) || a.inventory[s.Slot].Item != 0:
			return fmt.Errorf("slot %d is out of range, or listed twice", s.Slot)
		case item == nil:
			return fmt.Errorf("slot %d: the catalog has no item %d", s.Slot, s.Item)
		case s.Quantity < 1 || s.Quantity > maxQuantity || s.Durability < 0 || s.Durability > 0 && s.Quantity > 1:
			return fmt.Errorf("slot %d: its quantity or durability is out of range", s.Slot)
		}
		a.inventory[s.Slot] = s.Stack
	}
	return nil
}

func (c *Crew) loadCommand(o savedCommand) (QueuedCommand, error) {
	if o.ID == 0 || o.ID > c.lastCommand {
		return QueuedCommand{}, fmt.Errorf("command %d was never issued", o.ID)
	}
	cmd, err := c.book.Parse(o.Type, o.Params)
	if err != nil {
		return QueuedCommand{}, fmt.Errorf("command %d: %w", o.ID, err)
	}
	return QueuedCommand{ID: o.ID, Type: c.book.command(o.Type).Name, Command: cmd, Chained: o.Chained}, nil
}

func (c *Crew) loadTurn(a *agent, t *savedTurn) (err error) {
	if t == nil {
		return nil
	}
	if a.current, err = c.loadCommand(t.savedCommand); err != nil {
		return err
	}
	outside := func(cell Cell) bool { return !c.book.bounds.contains(cell) }
	if min(t.Elapsed, t.Stalled, t.Waited) < 0 || max(t.Elapsed, t.Stalled, t.Waited) > c.now || t.Dig.Work < 0 ||
		t.Job.Done < 0 || t.Job.Done > maxQuantity || t.Job.HasTarget && outside(t.Job.Target) ||
		t.Route.Plans < 0 || t.Route.Class < 0 || t.Route.Class >= searchClasses ||
		t.Route.Found && !c.book.bounds.containsPoint(t.Route.Next) || slices.ContainsFunc(t.Route.Cells, outside) {
		return fmt.Errorf("the progress of command %d is damaged", t.ID)
	}
	a.current.Status, a.job, a.effects = InProgress, t.Job, t.Effects
	a.turn = Turn{
		Stage: t.Stage, Notes: t.Notes, elapsed: t.Elapsed, stalled: t.Stalled, waited: t.Waited,
		mining: t.Dig, route: t.Route, dropped: t.Dropped, wornOut: t.WornOut,
	}
	return nil
}
