package minerbot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
)

// catalog is what the game says of its blocks, items and recipes.
type catalog agentcmd.Catalog

func find[T any](list []T, match func(T) bool) (found T, ok bool) {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return list[i], true
	}
	return found, false
}

func (c catalog) block(name string) (agentcmd.Block, bool) {
	return find(c.Blocks, func(b agentcmd.Block) bool { return strings.EqualFold(b.Name, name) })
}

func (c catalog) item(name string) (agentcmd.Item, bool) {
	return find(c.Items, func(i agentcmd.Item) bool { return strings.EqualFold(i.Name, name) })
}

// material returns the named item, if it can be built with.
func (c catalog) material(name string) (agentcmd.Item, error) {
	if item, ok := c.item(strings.TrimSpace(name)); ok && item.Places != "" {
		return item, nil
	}
	var materials []string
	for _, item := range c.Items {
		if item.Places != "" {
			materials = append(materials, item.Name)
		}
	}
	return agentcmd.Item{}, fmt.Errorf("%w: material is %.40q: use one of %s", ErrBadTask, name, strings.Join(materials, ", "))
}

// recipe returns a way to craft an item that needs nothing in neededFor, which would be circular.
func (c catalog) recipe(item string, neededFor []string) (agentcmd.Recipe, bool) {
	return find(c.Recipes, func(r agentcmd.Recipe) bool {
		return r.Result.Item == item && !slices.ContainsFunc(r.Ingredients, func(part agentcmd.Amount) bool {
			return slices.Contains(neededFor, part.Item)
		})
	})
}

// sources names the blocks that drop an item, and the kind of tool for the first.
func (c catalog) sources(item string) (blocks []string, toolKind string) {
	for _, block := range slices.Backward(c.Blocks) {
		if block.Drop == item && !block.Unbreakable {
			blocks, toolKind = append(blocks, block.Name), block.Tool
		}
	}
	return blocks, toolKind
}

// toolToGet names the slowest, and so the cheapest, tool of a kind. It names none
// if one is held, or if the item being gathered is itself needed for a tool.
func (c catalog) toolToGet(kind string, held map[string]int, neededFor []string) (string, bool) {
	var slowest agentcmd.Item
	for _, item := range c.Items {
		switch {
		case item.Tool.Kind == "":
		case slices.Contains(neededFor, item.Name), item.Tool.Kind == kind && held[item.Name] > 0:
			return "", false
		case item.Tool.Kind == kind && (slowest.Name == "" || item.Tool.Speed < slowest.Tool.Speed):
			slowest = item
		}
	}
	return slowest.Name, slowest.Name != ""
}
