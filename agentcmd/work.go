package agentcmd

import (
	"fmt"
	"strings"
)

// Mine breaks a block within [Rules.Reach]. It takes the block's hardness over
// the speed of the best tool held for it, and starts again if the block is
// replaced. Mining air completes at once.
type Mine struct {
	At Cell `doc:"the block to break"`
	// Fetch makes it go to the block and wait for the drop, as [Gather] does.
	Fetch bool `param:"fetch,optional" doc:"from any distance, fly or dig to the block, and wait for its drop"`
}

// A miningProgress is the work done on one block.
type miningProgress struct {
	At    Cell    `json:"at"`
	Block BlockID `json:"block"`
	Work  float64 `json:"work"` // in seconds by hand
}

// Step implements [Command].
func (m Mine) Step(t *Turn) Status {
	if m.Fetch {
		return t.endJob(t.fetchOne(m.At))
	}
	if !t.reaches(m.At) {
		return t.outOfReach(MineOutOfRange, m.At)
	}
	return t.mine(m.At)
}

func (t *Turn) reaches(at Cell) bool {
	return t.Position().squaredDistance(at.Centre()) <= square(t.crew.book.rules.Reach)
}

func (t *Turn) outOfReach(reason Reason, at Cell) Status {
	return t.failf(reason, "%v is %.2f away, and the reach is %v", at, t.Position().Distance(at.Centre()), t.crew.book.rules.Reach)
}

func (t *Turn) mine(at Cell) Status {
	c, a := t.crew, t.agent
	id := c.block(at)
	if id == Air {
		t.mining = miningProgress{}
		return Completed
	}
	if !c.book.breakable(id) {
		return t.failf(Unbreakable, "%s at %v", c.book.blockName(id), at)
	}
	block := c.book.blocks.get(id)
	if t.mining.At != at || t.mining.Block != id {
		t.mining = miningProgress{At: at, Block: id}
	}
	_, speed := a.inventory.bestTool(c.book, block)
	if work := t.mining.Work + float64(seconds(t.left)*speed); work < block.Hardness-1e-9 {
		t.mining.Work = work
		t.spend(t.left)
		return InProgress
	}
	t.spend(duration(max(0, block.Hardness-t.mining.Work) / speed))
	t.mining = miningProgress{}
	return t.breakBlock(at, block)
}

func (t *Turn) breakBlock(at Cell, block *blockDef) Status {
	c, a := t.crew, t.agent
	if err := c.world.SetBlock(at, Air); err != nil {
		return t.Fail(Unbreakable, err.Error())
	}
	harvested := a.inventory.harvests(c.book, block)
	// Choose the tool again, since SetBlock may have changed the inventory.
	if slot, _ := a.inventory.bestTool(c.book, block); slot >= 0 {
		if tool := a.inventory[slot].Item; a.inventory.wear(slot) {
			t.wornOut = tool
		}
	}
	switch t.dropped = 0; {
	case block.drop == 0:
	case !harvested:
		t.addEffect(Destroyed, block.drop, 1)
	default:
		if t.dropped = block.drop; !t.hasRoom(block.drop) {
			t.addEffect(LeftOnGround, block.drop, 1)
		}
		c.world.Drop(at, block.drop, a.id)
	}
	return Completed
}

// Place puts a block from the inventory in a cell within [Rules.Reach]. The cell
// must hold air, and no agent's body.
type Place struct {
	At   Cell   `doc:"the empty cell to fill"`
	Item ItemID `param:"item_id" doc:"the item to place"`
}

// Step implements [Command].
func (p Place) Step(t *Turn) Status {
	c := t.crew
	item := c.book.items.get(p.Item)
	switch {
	case item == nil || !c.book.bounds.contains(p.At):
		return t.invalid(p)
	case !t.reaches(p.At):
		return t.outOfReach(PlaceOutOfRange, p.At)
	case t.agent.inventory.Count(p.Item) == 0:
		return t.Fail(NotInInventory, item.Name)
	case item.places == Air:
		return t.Fail(NotPlaceable, item.Name)
	}
	if present := c.block(p.At); present != Air {
		return t.failf(PlacementFailed, "%s is at %v", c.book.blockName(present), p.At)
	}
	if id, occupied := c.Occupant(p.At); occupied {
		return t.failf(PlacementFailed, "agent %d is in %v", id, p.At)
	}
	if err := c.world.SetBlock(p.At, item.places); err != nil {
		return t.Fail(PlacementFailed, err.Error())
	}
	t.agent.inventory.remove(itemAmount{item, 1})
	t.addEffect(Placed, p.Item, 1)
	t.Progress()
	return Completed
}

// Craft makes a recipe Count times, and takes no time. It is all or nothing, and the
// result may take a slot that the ingredients free.
type Craft struct {
	Recipe RecipeID `param:"recipe_id" doc:"the recipe to make"`
	Count  int      `param:"count,optional" doc:"how many times to make it; default 1"`
}

// Validate implements [Validator].
func (c Craft) Validate(*Rulebook) error { return checkCount(c.Count, 0) }

// Step implements [Command].
func (c Craft) Step(t *Turn) Status {
	recipe := t.crew.book.recipes.get(c.Recipe)
	if recipe == nil || checkCount(c.Count, 0) != nil {
		return t.invalid(c)
	}
	recipe = recipe.times(max(c.Count, 1))
	trial := t.agent.inventory
	if reason, detail := trial.craft(recipe); reason != "" {
		return t.Fail(reason, detail)
	}
	t.agent.inventory = trial
	t.addEffect(Made, recipe.result.item.ID, recipe.result.quantity)
	t.Progress()
	return Completed
}

func (r *recipeDef) times(n int) *recipeDef {
	scaled := &recipeDef{result: itemAmount{r.result.item, n * r.result.quantity}}
	for _, part := range r.ingredients {
		scaled.ingredients = append(scaled.ingredients, itemAmount{part.item, n * part.quantity})
	}
	return scaled
}

// craft makes a recipe, or says why it cannot. A failure leaves inv partly changed.
func (inv *Inventory) craft(recipe *recipeDef) (reason Reason, detail string) {
	var missing []string
	for _, part := range recipe.ingredients {
		if held := inv.Count(part.item.ID); held < part.quantity {
			missing = append(missing, fmt.Sprintf("%d %s (has %d of %d)", part.quantity-held, part.item.Name, held, part.quantity))
		}
		inv.remove(part)
	}
	if missing != nil {
		return MissingIngredients, strings.Join(missing, ", ")
	}
	if !inv.add(recipe.result) {
		return InventoryFull, fmt.Sprintf("no room for %d %s", recipe.result.quantity, recipe.result.item.Name)
	}
	return "", ""
}
