package minerbot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
)

const (
	glance  = 256           // blocks to choose among, as a rule
	stare   = 4 * maxBlocks // enough to see past the largest structure
	outpost = 96            // blocks from home to each place that a search goes on from
)

var searchRadii = []float64{sightline, 40, 64}

// search calls try with ever wider radii until it finds something. If nothing is
// in sight from where the agent is, it tries from eight places around home.
func (b *bot) search(ctx context.Context, what string, try func(radius float64) (found bool, err error)) error {
	bearings := [...][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}
	for i := 0; ; i++ {
		for _, radius := range searchRadii {
			if found, err := try(radius); found || err != nil {
				return err
			}
		}
		if i == len(bearings) {
			return fmt.Errorf("%w: there is no %s in sight around %v", ErrGaveUp, what, b.Home)
		}
		next := b.Home.Add(outpost*bearings[i][0], outpost*bearings[i][1], 0)
		b.Logger.Info("searching", "for", what, "from", next)
		if err := b.travel(ctx, towards(next)); err != nil && !errors.Is(err, errCommand) {
			return err
		}
	}
}

// prospect finds at least one block to mine of the named kinds, nearest first.
func (b *bot) prospect(ctx context.Context, names []string) (cells []agentcmd.Cell, err error) {
	err = b.search(ctx, strings.Join(names, " or "), func(radius float64) (bool, error) {
		cells, err = b.quarriable(ctx, radius, names)
		return len(cells) > 0, err
	})
	return cells, err
}

// quarriable keeps the bots from mining one another's work: it prefers bedded
// rock. Where there is little, as with trees and ore, any block will do.
func (b *bot) quarriable(ctx context.Context, radius float64, names []string) (cells []agentcmd.Cell, err error) {
	for _, limit := range []int{glance, stare} {
		seen, err := b.look(ctx, radius, limit, names...)
		if err != nil {
			return nil, err
		}
		cells = nil
		for _, block := range seen {
			if !b.spared[block.At] {
				cells = append(cells, block.At)
			}
		}
		if rock := bedded(cells); len(rock) >= glance/4 {
			return rock, nil
		}
		if len(seen) < limit {
			break
		}
	}
	return cells, nil
}

// bedded returns the cells that lie in a solid cube of eight, which no wall,
// floor or pillar does, nor a corner where they meet.
func bedded(cells []agentcmd.Cell) []agentcmd.Cell {
	inCube := make(map[agentcmd.Cell]bool, len(cells))
	for _, c := range cells {
		inCube[c] = false
	}
	for _, c := range cells {
		var cube [8]agentcmd.Cell
		whole := true
		for i := 0; i < len(cube) && whole; i++ {
			cube[i] = c.Add(i&1, i>>1&1, i>>2)
			_, whole = inCube[cube[i]]
		}
		for i := 0; i < len(cube) && whole; i++ {
			inCube[cube[i]] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(cells), func(c agentcmd.Cell) bool { return !inCube[c] })
}
