package minertasks

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/kadi/episode"
)

// playStock works back from the goal through the catalog's recipes and tiers.
func (d *definition) playStock(ctx context.Context, p episode.Player) error {
	c, err := newClient(ctx, p)
	switch {
	case err != nil:
		return err
	case d.blueprint != nil:
		return c.build(ctx, d.blueprint)
	}
	return c.obtain(ctx, agentcmd.Amount{Item: d.item, Quantity: 1})
}

// obtain gathers and crafts until the agent holds all the amounts at once.
func (c *client) obtain(ctx context.Context, amounts ...agentcmd.Amount) error {
	for {
		next, found, err := c.nextStep(amounts)
		if !found {
			return err
		}
		if err := c.run(ctx, next); err != nil {
			return err
		}
		if c.last.Status == agentcmd.Failed { // try again from another place
			if err := c.run(ctx, command{Type: "GOTO", Cell: c.nearby(10), Dig: true}); err != nil {
				return err
			}
		}
	}
}

// nextStep returns a command that can be run now, towards the first amount that the agent lacks.
func (c *client) nextStep(amounts []agentcmd.Amount) (next command, found bool, err error) {
	for _, amount := range amounts {
		missing := amount.Quantity - c.last.Inventory[amount.Item]
		if missing <= 0 {
			continue
		}
		step, needs, err := c.source(amount.Item, missing)
		if err != nil {
			return next, false, err
		}
		if next, found, err = c.nextStep(needs); found || err != nil {
			return next, found, err
		}
		return step, true, nil
	}
	return next, false, nil
}

// source returns the command that gives a quantity of an item, and what the agent must hold first.
func (c *client) source(item string, quantity int) (step command, needs []agentcmd.Amount, err error) {
	for _, recipe := range c.catalog.Recipes {
		if recipe.Result.Item == item {
			times := (quantity + recipe.Result.Quantity - 1) / recipe.Result.Quantity
			for _, part := range recipe.Ingredients {
				needs = append(needs, agentcmd.Amount{Item: part.Item, Quantity: part.Quantity * times})
			}
			return command{Type: "CRAFT", Recipe: recipe.Name, Count: times}, needs, nil
		}
	}
	for _, block := range c.catalog.Blocks {
		if block.Drop == item {
			return command{Type: "GATHER", Block: block.Name, Count: quantity, Radius: 64}, c.toolFor(block), nil
		}
	}
	return step, nil, fmt.Errorf("nothing in the catalog gives %s", item)
}

// toolFor returns the tool to make before mining a block, if the agent has none that will do.
func (c *client) toolFor(block agentcmd.Block) []agentcmd.Amount {
	tools := slices.DeleteFunc(slices.Clone(c.catalog.Items), func(item agentcmd.Item) bool {
		return item.Tool.Kind != block.Tool || item.Tool.Tier < block.Tier
	})
	if block.Tier == 0 || slices.ContainsFunc(tools, func(item agentcmd.Item) bool { return c.last.Inventory[item.Name] > 0 }) {
		return nil
	}
	return []agentcmd.Amount{{Item: tools[0].Name, Quantity: 1}} // the catalog lists the cheapest first
}

// build gathers the materials, and places them from the middle of the floor, where all is within reach.
func (c *client) build(ctx context.Context, plan *blueprint) error {
	var materials []agentcmd.Amount
	commands := []command{{Type: "GOTO", Cell: new(start.Cell()), Dig: true}}
	for at, block := range plan.cells() {
		if block == air {
			continue
		}
		i := slices.IndexFunc(materials, func(a agentcmd.Amount) bool { return a.Item == block })
		if i < 0 {
			i, materials = len(materials), append(materials, agentcmd.Amount{Item: block})
		}
		materials[i].Quantity++
		commands = append(commands, command{Type: "PLACE", Cell: &at, Item: block})
	}
	if err := c.obtain(ctx, materials...); err != nil {
		return err
	}
	return c.run(ctx, commands...)
}
