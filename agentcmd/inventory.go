package agentcmd

import "slices"

const hotbar = 27 // the first slot to be filled

// A Stack is what one slot holds. The zero value is an empty slot.
type Stack struct {
	Item     ItemID `json:"item"`
	Quantity int    `json:"quantity"`
	// Durability is how many more blocks a tool will mine. Other items have 0.
	Durability int `json:"durability,omitempty"`
}

// An Inventory is an agent's slots. New items top up stacks, and then take empty
// slots: first the hotbar, 27 to 35, and then 0 to 26.
type Inventory [36]Stack

// Count returns how many of an item there are, in all slots.
func (inv *Inventory) Count(item ItemID) (count int) {
	for i := range inv {
		if inv[i].Item == item {
			count += inv[i].Quantity
		}
	}
	return count
}

// nth returns the slots in the order in which they fill.
func (inv *Inventory) nth(n int) *Stack { return &inv[(hotbar+n)%len(inv)] }

func (inv *Inventory) fits(p itemAmount) bool {
	for n := range inv {
		if s := inv.nth(n); s.Item == 0 || s.Item == p.item.ID {
			if p.quantity -= max(0, p.item.Stack-s.Quantity); p.quantity <= 0 {
				return true
			}
		}
	}
	return false
}

// add adds all of p, or nothing.
func (inv *Inventory) add(p itemAmount) bool {
	if !inv.fits(p) {
		return false
	}
	for _, holding := range [...]ItemID{p.item.ID, 0} {
		for n := 0; n < len(inv) && p.quantity > 0; n++ {
			if s := inv.nth(n); s.Item == holding && s.Quantity < p.item.Stack {
				added := min(p.quantity, p.item.Stack-s.Quantity)
				*s = Stack{p.item.ID, s.Quantity + added, p.item.Tool.Durability}
				p.quantity -= added
			}
		}
	}
	return true
}

// remove takes from the slots that filled last, since those are the part-full ones.
func (inv *Inventory) remove(p itemAmount) {
	for n := len(inv) - 1; n >= 0 && p.quantity > 0; n-- {
		if s := inv.nth(n); s.Item == p.item.ID {
			taken := min(p.quantity, s.Quantity)
			p.quantity -= taken
			if s.Quantity -= taken; s.Quantity == 0 {
				*s = Stack{}
			}
		}
	}
}

// bestTool picks the fastest tool for a block, and of equals the most worn. One that is of
// the block's tier comes before any that is not. The slot is -1 for the bare hand.
func (inv *Inventory) bestTool(book *Rulebook, block *blockDef) (slot int, speed float64) {
	slot, speed = -1, 1
	needsTier := block.Tier > 0 && inv.harvests(book, block)
	for i := range inv {
		if inv[i].Durability == 0 {
			continue
		}
		tool := &book.items.get(inv[i].Item).Tool
		if tool.Kind != block.Tool || needsTier && tool.Tier < block.Tier {
			continue
		}
		if needsTier && slot < 0 || tool.Speed > speed || tool.Speed == speed && slot >= 0 && inv[i].Durability < inv[slot].Durability {
			slot, speed = i, tool.Speed
		}
	}
	return slot, speed
}

// harvests reports whether the inventory has a tool of the tier that a block needs, if it needs any.
func (inv *Inventory) harvests(book *Rulebook, block *blockDef) bool {
	return block.Tier == 0 || slices.ContainsFunc(inv[:], func(s Stack) bool {
		return s.Durability > 0 && book.items.get(s.Item).Tool.Kind == block.Tool && book.items.get(s.Item).Tool.Tier >= block.Tier
	})
}

// wear uses a tool once, and reports whether that was its last use.
func (inv *Inventory) wear(slot int) bool {
	if inv[slot].Durability--; inv[slot].Durability > 0 {
		return false
	}
	inv[slot] = Stack{}
	return true
}

// Give adds items to an agent's inventory: all of them, or none. Tools are new.
func (c *Crew) Give(id AgentID, item ItemID, quantity int) error {
	a, p, err := c.transfer(id, item, quantity)
	if err == nil && !a.inventory.add(p) {
		return wrapError(ErrInventoryFull, "no room for %d %s", quantity, p.item.Name)
	}
	return err
}

// Take removes items from an agent's inventory: all of them, or none.
func (c *Crew) Take(id AgentID, item ItemID, quantity int) error {
	a, p, err := c.transfer(id, item, quantity)
	if err != nil {
		return err
	}
	if held := a.inventory.Count(item); held < quantity {
		return wrapError(ErrMissingItems, "%d %s (has %d)", quantity, p.item.Name, held)
	}
	a.inventory.remove(p)
	return nil
}

func (c *Crew) transfer(id AgentID, item ItemID, quantity int) (*agent, itemAmount, error) {
	a, err := c.find(id)
	if err != nil {
		return nil, itemAmount{}, err
	}
	kind := c.book.items.get(item)
	if kind == nil {
		return nil, itemAmount{}, wrapError(ErrBadInput, "item %d is not in the catalog", item)
	}
	if quantity < 1 {
		return nil, itemAmount{}, wrapError(ErrBadInput, "quantity is %d: it must be at least 1", quantity)
	}
	return a, itemAmount{kind, quantity}, nil
}
