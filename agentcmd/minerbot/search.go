package minerbot

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
)

const (
	firstLookLimit  = 256           // blocks in the first look
	secondLookLimit = 4 * maxBlocks // blocks in the second: more than the largest structure has
	edgeMargin      = 3             // blocks ignored at the edge of sight, where a wall's end looks like a tree
	maxRadius       = 64            // the limit of sight
	searchDistance  = 96            // blocks from home to each place from which a search continues
)

var searchRadii = []float64{lookRadius, 40, maxRadius}

// search calls try with ever wider radii until it finds something. If nothing is
// in sight from where the agent is, it tries from eight places around home.
func (b *bot) search(ctx context.Context, what string, try func(radius float64) (found bool, err error)) error {
	directions := [...][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}
	for i := 0; ; i++ {
		for _, radius := range searchRadii {
			if found, err := try(radius); found || err != nil {
				return err
			}
		}
		if i == len(directions) {
			return fmt.Errorf("%w: there is no %s in sight around %v", ErrGaveUp, what, b.Home)
		}
		next := b.Home.Add(searchDistance*directions[i][0], searchDistance*directions[i][1], 0)
		b.Logger.Info("searching", "for", what, "from", next)
		if err := b.travel(ctx, gotoReach(next)); err != nil && !errors.Is(err, errCommand) {
			return err
		}
	}
}

// findMinable finds at least one block to mine of the named kinds, nearest first.
func (b *bot) findMinable(ctx context.Context, names []string) (cells []agentcmd.Cell, err error) {
	err = b.search(ctx, strings.Join(names, " or "), func(radius float64) (bool, error) {
		cells, err = b.naturalBlocks(ctx, min(radius+edgeMargin, maxRadius), names)
		if len(cells) > 0 && slices.Equal(names, []string{"Oak_Log"}) {
			cells, err = b.trunks(ctx, radius, cells)
		}
		return len(cells) > 0, err
	})
	return cells, err
}

// trunks returns the logs that have leaves above them, and so are trees and not
// pillars. Where no leaves are in sight, nothing tells them apart, and it returns all.
func (b *bot) trunks(ctx context.Context, radius float64, logs []agentcmd.Cell) ([]agentcmd.Cell, error) {
	const leaf, tallestTree = "Oak_Leaves", 8
	if _, known := b.catalog.block(leaf); !known {
		return logs, nil
	}
	leaves, err := b.look(ctx, min(radius+tallestTree, maxRadius), secondLookLimit, leaf)
	if err == nil && len(leaves) == 0 {
		leaves, err = b.look(ctx, maxRadius, 1, leaf)
	}
	if err != nil || len(leaves) == 0 {
		return logs, err
	}
	underLeaves := map[agentcmd.Cell]bool{}
	for _, block := range leaves {
		for depth := 1; depth <= tallestTree; depth++ {
			underLeaves[block.At.Add(0, 0, -depth)] = true
		}
	}
	return slices.DeleteFunc(logs, func(c agentcmd.Cell) bool { return !underLeaves[c] }), nil
}

// naturalBlocks leaves out what bots may have built. It returns solid rock, or else
// blocks that are in no wall or floor, such as trees and ore.
func (b *bot) naturalBlocks(ctx context.Context, radius float64, names []string) (cells []agentcmd.Cell, err error) {
	for _, limit := range []int{firstLookLimit, secondLookLimit} {
		seen, err := b.look(ctx, radius, limit, names...)
		if err != nil {
			return nil, err
		}
		cells = nil
		for _, block := range seen {
			if !b.excluded[block.At] {
				cells = append(cells, block.At)
			}
		}
		if rock, _ := splitByShape(cells, cube); len(rock) >= firstLookLimit/4 {
			return rock, nil
		}
		if len(seen) < limit {
			break
		}
	}
	rock, _ := splitByShape(cells, cube)
	_, loose := splitByShape(cells, slabs...)
	loose, _ = within(b.position, radius-edgeMargin, loose)
	if len(loose) == 0 {
		return rock, nil
	}
	return loose, nil
}

// A shape is the size of a box, along x, y and z.
type shape [3]int

var (
	cube  = shape{2, 2, 2} // fits in no wall, floor or pillar, nor where they meet
	slabs = []shape{{3, 1, 2}, {1, 3, 2}, {3, 3, 1}}
)

// at yields the cells of the box whose lowest corner is given.
func (s shape) at(corner agentcmd.Cell) iter.Seq[agentcmd.Cell] {
	return func(yield func(agentcmd.Cell) bool) {
		for i := range s[0] * s[1] * s[2] {
			if !yield(corner.Add(i%s[0], i/s[0]%s[1], i/s[0]/s[1])) {
				return
			}
		}
	}
}

// splitByShape splits cells into those that lie in a box made only of cells, and the rest.
func splitByShape(cells []agentcmd.Cell, shapes ...shape) (inside, outside []agentcmd.Cell) {
	inBox := make(map[agentcmd.Cell]bool, len(cells))
	for _, c := range cells {
		inBox[c] = false
	}
	for _, s := range shapes {
	corners:
		for _, corner := range cells {
			for c := range s.at(corner) {
				if _, ok := inBox[c]; !ok {
					continue corners
				}
			}
			for c := range s.at(corner) {
				inBox[c] = true
			}
		}
	}
	for _, c := range cells {
		if inBox[c] {
			inside = append(inside, c)
		} else {
			outside = append(outside, c)
		}
	}
	return inside, outside
}
