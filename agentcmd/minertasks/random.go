package minertasks

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/agentworlds/agentworlds/kadi/episode"
)

// playAtRandom runs one well-formed command at a time, on nearby cells and names from the catalog.
func playAtRandom(ctx context.Context, p episode.Player) error {
	c, err := newClient(ctx, p)
	for err == nil {
		err = c.run(ctx, c.randomCommand())
	}
	return err
}

func (c *client) randomCommand() command {
	item := pick(c.Rand, c.catalog.Items).Name
	if held := slices.Sorted(maps.Keys(c.last.Inventory)); held != nil {
		item = pick(c.Rand, held)
	}
	return pick(c.Rand, []command{
		{Type: "MOVE", Cell: c.nearby(3)},
		{Type: "MINE", Cell: c.nearby(3)},
		{Type: "PLACE", Cell: c.nearby(3), Item: item},
		{Type: "CRAFT", Recipe: pick(c.Rand, c.catalog.Recipes).Name},
		{Type: "GATHER", Block: pick(c.Rand, c.catalog.Blocks[1:]).Name, Radius: 16}, // the first block is air
		{Type: "DROP", Item: item, Count: 1},
		{Type: "WAIT", Duration: 1},
	})
}

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }
