package minerbot

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
)

const (
	maxStalls       = 8  // attempts in a row that gain nothing, before giving up
	contestedStalls = 2  // such attempts that suggest another agent wants the same blocks
	bulkBlocks      = 8  // blocks for which it pays to get a tool, and to dig in among them
	maxMinedAtOnce  = 48 // blocks mined before the tool is checked again
	dropSeconds     = 2  // seconds in which a drop reaches its miner
)

// obtain crafts or mines until the agent holds count of an item. It plans each
// step from the inventory as it then is, so it recovers from a failed step.
// neededFor lists the items that this one is an ingredient of.
func (b *bot) obtain(ctx context.Context, name string, count int, neededFor []string) error {
	item, known := b.catalog.item(name)
	if !known {
		return fmt.Errorf("%w: the catalog has no item %s", ErrGaveUp, name)
	}
	neededFor = append(slices.Clip(neededFor), item.Name)
	lastFailure := "nothing reached the inventory"
	for stalls, most := 0, 0; ; stalls++ {
		held, err := b.inventory(ctx)
		if err != nil || held[item.Name] >= count {
			return err
		}
		if held[item.Name] > most {
			stalls, most = 0, held[item.Name]
		} else if stalls == maxStalls {
			return fmt.Errorf("%w: got only %d of %d %s: %s", ErrGaveUp, held[item.Name], count, item.Name, lastFailure)
		}

		missing := count - held[item.Name]
		if recipe, ok := b.catalog.recipe(item.Name, neededFor); ok {
			err = b.craft(ctx, recipe, missing, held, neededFor)
		} else {
			err = b.mineFor(ctx, item.Name, missing, stalls, held, neededFor)
		}
		if errors.Is(err, errCommand) {
			lastFailure = err.Error()
		} else if err != nil {
			return err
		}
	}
}

// craft fetches one ingredient that is short or, if none is, makes the result.
func (b *bot) craft(ctx context.Context, recipe agentcmd.Recipe, missing int, held map[string]int, neededFor []string) error {
	times := (missing + recipe.Result.Quantity - 1) / recipe.Result.Quantity
	for _, part := range recipe.Ingredients {
		if held[part.Item] < part.Quantity*times {
			return b.obtain(ctx, part.Item, part.Quantity*times, neededFor)
		}
	}
	b.Logger.Info("crafting", "item", recipe.Result.Item, "count", times*recipe.Result.Quantity)
	return b.do(ctx, slices.Repeat([]command{craft(recipe.ID)}, times)...)
}

// mineFor gets a tool for mining an item, or else goes to the nearest blocks that drop it and mines them.
func (b *bot) mineFor(ctx context.Context, item string, missing, stalls int, held map[string]int, neededFor []string) error {
	sources, toolKind := b.catalog.sources(item)
	if len(sources) == 0 {
		return fmt.Errorf("%w: nothing drops %s, and no recipe makes it", ErrGaveUp, item)
	}
	if tool, ok := b.catalog.toolToGet(toolKind, held, neededFor); ok && missing >= bulkBlocks && !b.noTool {
		err := b.obtain(ctx, tool, 1, nil) // an axe for logs may be made of logs
		if b.noTool = errors.Is(err, ErrGaveUp); !b.noTool {
			return err
		}
	}
	cells, err := b.findMinable(ctx, sources)
	if err != nil {
		return err
	}
	if stalls >= contestedStalls {
		// Competing agents all pick the nearest block, so offset the choice by id.
		skip := int(uint64(b.id) * uint64(stalls) % uint64(len(cells)))
		cells = slices.Concat(cells[skip:], cells[:skip])
	}
	if err := b.approach(ctx, item, cells, missing); err != nil {
		b.excluded[cells[0]] = true
		return err
	}
	near, _ := within(b.position, reach, cells)
	var commands []command
	for _, c := range near[:min(len(near), missing, maxMinedAtOnce)] {
		commands = append(commands, mine(c))
	}
	b.Logger.Info("mining", "item", item, "count", len(commands))
	return b.do(ctx, append(commands, wait(dropSeconds))...)
}

// approach brings the first of cells within reach and, for a big job in solid rock, many more.
func (b *bot) approach(ctx context.Context, item string, cells []agentcmd.Cell, missing int) error {
	if distance(b.position, cells[0]) > reach {
		b.Logger.Info("going for", "item", item, "at", cells[0])
		if err := b.travel(ctx, gotoReach(cells[0])); err != nil {
			return err
		}
	}
	if near, _ := within(b.position, reach, cells); missing < bulkBlocks || len(near) >= min(missing, maxMinedAtOnce)/2 {
		return nil
	}
	if rock, _ := splitByShape(cells, cube); slices.Contains(rock, cells[0]) {
		return b.travel(ctx, gotoCell(cells[0]))
	}
	return nil
}
