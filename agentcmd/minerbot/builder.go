package minerbot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	maxRounds          = 5 // how many times the builder repairs wrong cells
	blockedWaitSeconds = 3 // seconds for another agent to get out of the way

	// noLimit is more blocks than a look within lookRadius can find. Without
	// a limit, a call that began with an MCP client would get a short reply.
	noLimit = 50_000
)

// Build spawns an agent that gathers the materials for the tasks, clears their
// cells, and fills them. It returns nil only once it has seen every block in
// its place. Blocks that are already right stay, so a job that was cut short can
// be run again. Where tasks overlap, the last one counts.
//
// The tasks may have 1,024 blocks in all, within 512 of [Config.Home].
func Build(ctx context.Context, game tool.Caller, config Config, tasks ...BuildTask) (Report, error) {
	config = config.withDefaults("BuilderBot")
	plan, err := newBlueprint(config.Home, tasks)
	if err != nil {
		return Report{}, fmt.Errorf("minerbot: %w", err)
	}
	return runJob(ctx, game, config, func(b *bot, report *Report) error {
		for _, c := range plan.cells() {
			material, err := b.catalog.material(plan[c])
			if err != nil {
				return err
			}
			plan[c], b.excluded[c] = material.Name, true
		}
		if err := b.build(ctx, plan); err != nil {
			return err
		}
		report.Blocks = len(plan)
		return nil
	})
}

func (b *bot) build(ctx context.Context, plan blueprint) error {
	lastFailure := "it was in place, and then gone"
	for round := 0; ; round++ {
		wrong, err := b.findWrongCells(ctx, plan)
		if errors.Is(err, errCommand) {
			return fmt.Errorf("%w: there is no way to the site: %w", ErrGaveUp, err)
		}
		if err != nil || len(wrong) == 0 {
			return err
		}
		if round == maxRounds {
			return fmt.Errorf("%w: %d of %d blocks are missing, such as %v: %s", ErrGaveUp, len(wrong), len(plan), wrong[0], lastFailure)
		}
		if err := b.gatherMaterials(ctx, plan, wrong); err != nil {
			return err
		}
		b.Logger.Info("building", "blocks", len(wrong))
		if err = b.placeAll(ctx, plan, wrong); errors.Is(err, errCommand) {
			lastFailure, err = err.Error(), b.do(ctx, wait(blockedWaitSeconds))
		}
		if err != nil && !errors.Is(err, errCommand) {
			return err
		}
	}
}

// gatherMaterials gathers the materials for cells. Getting one may use up another, as a
// pickaxe does planks, so it goes over them twice.
func (b *bot) gatherMaterials(ctx context.Context, plan blueprint, cells []agentcmd.Cell) error {
	needs := map[string]int{}
	for _, c := range cells {
		needs[plan[c]]++
	}
	for _, material := range slices.Repeat(slices.Sorted(maps.Keys(needs)), 2) {
		if err := b.obtain(ctx, material, needs[material], nil); err != nil {
			return err
		}
	}
	return nil
}

// placeAll fills the pending cells. It goes on past a failed command, and returns the last.
func (b *bot) placeAll(ctx context.Context, plan blueprint, pending []agentcmd.Cell) (failure error) {
	for len(pending) > 0 {
		err := b.travel(ctx, gotoCell(plan.standFor(pending)))
		near, far := within(b.position, reach, pending)
		if len(near) == 0 {
			far = pending[1:] // out of reach; the next inspection will list it
		} else if err == nil {
			err = b.fill(ctx, plan, near)
		}
		if errors.Is(err, errCommand) {
			failure = err
		} else if err != nil {
			return err
		}
		pending = far
	}
	return failure
}

// fill puts the right block in each of cells, which are within reach, from the bottom up.
func (b *bot) fill(ctx context.Context, plan blueprint, cells []agentcmd.Cell) error {
	present, err := b.blocksAt(ctx, cells)
	if err != nil {
		return err
	}
	var commands []command
	for _, c := range slices.SortedStableFunc(slices.Values(cells), func(a, b agentcmd.Cell) int { return a.Z - b.Z }) {
		material, _ := b.catalog.item(plan[c])
		if present[c] == material.Places {
			continue
		}
		if present[c] != "" {
			commands = append(commands, mine(c))
		}
		commands = append(commands, place(c, material.ID))
		if b.PlacePause > 0 {
			commands = append(commands, wait(b.PlacePause.Seconds()))
		}
	}
	return b.do(ctx, commands...)
}

// findWrongCells returns the cells that do not hold their block. If it has to dig to
// see them all, it may break what it has passed, so it starts again.
func (b *bot) findWrongCells(ctx context.Context, plan blueprint) (wrong []agentcmd.Cell, err error) {
	for range maxRounds {
		digs := b.digs
		if wrong, err = b.inspect(ctx, plan); err != nil || len(wrong) > 0 || b.digs == digs {
			return wrong, err
		}
	}
	return nil, fmt.Errorf("%w: there is no way to see the whole structure without digging", ErrGaveUp)
}

func (b *bot) inspect(ctx context.Context, plan blueprint) (wrong []agentcmd.Cell, err error) {
	for unseen := plan.cells(); len(unseen) > 0; {
		if distance(b.position, unseen[0]) > lookRadius {
			if err := b.travel(ctx, gotoReach(unseen[0])); err != nil {
				return nil, err
			}
		}
		var near []agentcmd.Cell
		near, unseen = within(b.position, lookRadius, unseen)
		present, err := b.blocksAt(ctx, near, b.blocksOf(plan, near)...)
		if err != nil {
			return nil, err
		}
		for _, c := range near {
			if material, _ := b.catalog.item(plan[c]); present[c] != material.Places {
				wrong = append(wrong, c)
			}
		}
	}
	return wrong, nil
}

// blocksOf names the kinds of block that belong in cells.
func (b *bot) blocksOf(plan blueprint, cells []agentcmd.Cell) (names []string) {
	for _, c := range cells {
		if material, _ := b.catalog.item(plan[c]); !slices.Contains(names, material.Places) {
			names = append(names, material.Places)
		}
	}
	return names
}

// blocksAt looks just far enough to see cells, and says which block is in each:
// any but air or, given names, any of those.
func (b *bot) blocksAt(ctx context.Context, cells []agentcmd.Cell, names ...string) (map[agentcmd.Cell]string, error) {
	var radius float64
	present := make(map[agentcmd.Cell]string, len(cells))
	for _, c := range cells {
		radius, present[c] = max(radius, distance(b.position, c)), ""
	}
	seen, err := b.look(ctx, radius+0.01, noLimit, names...)
	for _, block := range seen {
		if _, wanted := present[block.At]; wanted {
			present[block.At] = block.Name
		}
	}
	return present, err
}
