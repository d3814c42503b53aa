package minerbot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
)

const (
	maxStalls  = 8  // tries in a row that add nothing
	beaten     = 2  // such tries that suggest another agent gets there first
	bigJob     = 8  // blocks that repay a tool, and a way into the middle of them
	mostHaul   = 48 // blocks mined before the tool is checked again
	dropFlight = 2  // seconds in which a drop reaches its miner
)

// obtain crafts or mines until the agent holds count of an item. It plans each
// step from the inventory as it then is, so a step that went wrong is made
// good. Chain is the items for whose sake this one is wanted.
func (b *bot) obtain(ctx context.Context, name string, count int, chain []string) error {
	item, known := b.catalog.item(name)
	if !known {
		return fmt.Errorf("%w: the catalog has no item %s", ErrGaveUp, name)
	}
	chain = append(slices.Clip(chain), item.Name)
	trouble := "nothing reached the inventory"
	for stalls, most := 0, 0; ; stalls++ {
		held, err := b.inventory(ctx)
		if err != nil || held[item.Name] >= count {
			return err
		}
		if held[item.Name] > most {
			stalls, most = 0, held[item.Name]
		} else if stalls == maxStalls {
			return fmt.Errorf("%w: got only %d of %d %s: %s", ErrGaveUp, held[item.Name], count, item.Name, trouble)
		}

		missing := count - held[item.Name]
		if recipe, ok := b.catalog.recipe(item.Name, chain); ok {
			err = b.craft(ctx, recipe, missing, held, chain)
		} else {
			err = b.quarry(ctx, item.Name, missing, stalls, held, chain)
		}
		if errors.Is(err, errCommand) {
			trouble = err.Error()
		} else if err != nil {
			return err
		}
	}
}

// craft fetches one ingredient that is short or, if none is, makes the result.
func (b *bot) craft(ctx context.Context, recipe agentcmd.Recipe, missing int, held map[string]int, chain []string) error {
	times := (missing + recipe.Result.Quantity - 1) / recipe.Result.Quantity
	for _, part := range recipe.Ingredients {
		if held[part.Item] < part.Quantity*times {
			return b.obtain(ctx, part.Item, part.Quantity*times, chain)
		}
	}
	b.Logger.Info("crafting", "item", recipe.Result.Item, "count", times*recipe.Result.Quantity)
	return b.do(ctx, slices.Repeat([]command{craft(recipe.ID)}, times)...)
}

// quarry gets a tool for mining an item, or else goes to the nearest blocks that drop it and mines them.
func (b *bot) quarry(ctx context.Context, item string, missing, stalls int, held map[string]int, chain []string) error {
	sources, toolKind := b.catalog.sources(item)
	if len(sources) == 0 {
		return fmt.Errorf("%w: nothing drops %s, and no recipe makes it", ErrGaveUp, item)
	}
	if tool, ok := b.catalog.toolToGet(toolKind, held, chain); ok && missing >= bigJob && !b.barehanded {
		err := b.obtain(ctx, tool, 1, nil) // an axe for logs may be made of logs
		if b.barehanded = errors.Is(err, ErrGaveUp); !b.barehanded {
			return err
		}
	}
	cells, err := b.prospect(ctx, sources)
	if err != nil {
		return err
	}
	if stalls >= beaten {
		// Rivals all want the nearest block, so each loser starts somewhere else.
		skip := int(uint64(b.id) * uint64(stalls) % uint64(len(cells)))
		cells = slices.Concat(cells[skip:], cells[:skip])
	}
	if err := b.approach(ctx, item, cells, missing); err != nil {
		b.spared[cells[0]] = true
		return err
	}
	near, _ := within(b.position, reach, cells)
	var commands []command
	for _, c := range near[:min(len(near), missing, mostHaul)] {
		commands = append(commands, mine(c))
	}
	b.Logger.Info("mining", "item", item, "count", len(commands))
	return b.do(ctx, append(commands, wait(dropFlight))...)
}

// approach brings the first of cells within reach and, for a big job in bedded rock, many more.
func (b *bot) approach(ctx context.Context, item string, cells []agentcmd.Cell, missing int) error {
	if distance(b.position, cells[0]) > reach {
		b.Logger.Info("going for", "item", item, "at", cells[0])
		if err := b.travel(ctx, towards(cells[0])); err != nil {
			return err
		}
	}
	if near, _ := within(b.position, reach, cells); missing < bigJob || len(near) >= min(missing, mostHaul)/2 {
		return nil
	}
	if rock, _ := covered(cells, cube); slices.Contains(rock, cells[0]) {
		return b.travel(ctx, into(cells[0]))
	}
	return nil
}
