package agentcmd

import "errors"

// A DropHandler is a [World] whose drops are loose items that take time to arrive.
type DropHandler interface {
	// Incoming returns the items that are on their way to an agent, oldest first.
	Incoming(id AgentID) []ItemID
	// Discard takes what an agent has put down with DROP, and should not hand it
	// straight back. Without this method, each item goes to [World.Drop] with miner 0.
	Discard(from Cell, items Stack, by AgentID)
}

// Busy reports whether an agent has commands to run, or drops on their way to it.
func (c *Crew) Busy(id AgentID) bool {
	a := c.byID[id]
	return a != nil && (a.running() || len(a.queue) > 0 || len(c.incoming(id)) > 0)
}

func (c *Crew) incoming(id AgentID) []ItemID {
	if handler, ok := c.world.(DropHandler); ok {
		return handler.Incoming(id)
	}
	return nil
}

// hasRoom reports whether an item will fit after those that are on their way.
func (t *Turn) hasRoom(item ItemID) bool {
	// Asking the engine is slow, and the drops in flight do not fill this many slots.
	const plenty = 12
	empty := 0
	for i := range t.agent.inventory {
		if t.agent.inventory[i].Item == 0 {
			empty++
		}
	}
	if empty >= plenty {
		return true
	}
	trial, items := t.agent.inventory, &t.crew.book.items
	for _, id := range t.crew.incoming(t.agent.id) {
		if kind := items.get(id); kind != nil {
			trial.add(itemAmount{kind, 1})
		}
	}
	return trial.fits(itemAmount{items.get(item), 1})
}

// Give hands items to another agent within [Rules.Reach]: all of them, or none.
// A tool keeps its wear.
type Give struct {
	To    int    `param:"to_agent" doc:"the receiver's agent_id"`
	Item  ItemID `param:"item_id" doc:"the item to give"`
	Count int    `param:"count" doc:"how many"`
}

// Validate implements [Validator].
func (g Give) Validate(*Rulebook) error {
	if g.To < 1 {
		return errors.New("to_agent must be at least 1")
	}
	return checkCount(g.Count, 1)
}

// Step implements [Command].
func (g Give) Step(t *Turn) Status {
	book := t.crew.book
	item, receiver := book.items.get(g.Item), t.crew.byID[AgentID(g.To)]
	switch {
	case item == nil || g.Validate(book) != nil:
		return t.invalid(g)
	case receiver == nil || receiver == t.agent:
		return t.failf(NoReceiver, "no other agent has id %d", g.To)
	case t.Position().Distance(receiver.position) > book.rules.Reach:
		return t.failf(NoReceiver, "agent %d is at %v, and the reach is %v", g.To, receiver.position, book.rules.Reach)
	case t.agent.inventory.Count(g.Item) < g.Count:
		return t.lacks(item, g.Count)
	}
	giving, receiving := t.agent.inventory, receiver.inventory
	for _, stack := range giving.withdraw(itemAmount{item, g.Count}) {
		if !receiving.deposit(item, stack) {
			return t.failf(InventoryFull, "agent %d has no room for %d %s", g.To, g.Count, item.Name)
		}
	}
	t.agent.inventory, receiver.inventory = giving, receiving
	t.addEffect(Gave, g.Item, g.Count)
	t.Progress()
	return Completed
}

// Drop puts items down where the agent is: all of them, or none.
type Drop struct {
	Item  ItemID `param:"item_id" doc:"the item to put down"`
	Count int    `param:"count" doc:"how many"`
}

// Validate implements [Validator].
func (d Drop) Validate(*Rulebook) error { return checkCount(d.Count, 1) }

// Step implements [Command].
func (d Drop) Step(t *Turn) Status {
	item, world, at := t.crew.book.items.get(d.Item), t.crew.world, t.Position().Cell()
	switch {
	case item == nil || d.Validate(t.crew.book) != nil:
		return t.invalid(d)
	case t.agent.inventory.Count(d.Item) < d.Count:
		return t.lacks(item, d.Count)
	}
	t.addEffect(LeftOnGround, d.Item, d.Count)
	for _, stack := range t.agent.inventory.withdraw(itemAmount{item, d.Count}) {
		if handler, ok := world.(DropHandler); ok {
			handler.Discard(at, stack, t.agent.id)
			continue
		}
		for range stack.Quantity {
			world.Drop(at, d.Item, 0)
		}
	}
	t.Progress()
	return Completed
}

func (t *Turn) lacks(item *itemDef, count int) Status {
	held := t.agent.inventory.Count(item.ID)
	return t.failf(NotInInventory, "%d %s (has %d of %d)", count-held, item.Name, held, count)
}

// withdraw is remove, and returns what it took from each slot.
func (inv *Inventory) withdraw(p itemAmount) (taken []Stack) {
	before := *inv
	inv.remove(p)
	for i, stack := range before {
		if stack.Quantity -= inv[i].Quantity; stack.Quantity > 0 {
			taken = append(taken, stack)
		}
	}
	return taken
}

// deposit is add for a stack that may be a worn tool.
func (inv *Inventory) deposit(item *itemDef, stack Stack) bool {
	before := *inv
	if !inv.add(itemAmount{item, stack.Quantity}) {
		return false
	}
	if stack.Durability > 0 {
		for i := range before {
			if before[i].Item == 0 && inv[i].Durability > 0 {
				inv[i].Durability = stack.Durability
			}
		}
	}
	return true
}

// GiveStack is [Crew.Give] for what [DropHandler.Discard] took: a tool keeps the
// stack's durability, unless that is zero.
func (c *Crew) GiveStack(id AgentID, stack Stack) error {
	a, p, err := c.transfer(id, stack.Item, stack.Quantity)
	if err == nil && !a.inventory.deposit(p.item, stack) {
		return wrapError(ErrInventoryFull, "no room for %d %s", stack.Quantity, p.item.Name)
	}
	return err
}
