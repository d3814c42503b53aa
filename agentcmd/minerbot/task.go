package minerbot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/agentcmd"
)

const (
	maxBlocks = 1024 // in one job; 16 full stacks
	maxRange  = 512  // from home to a task's corners
)

// A BuildTask is one structure, from corner to corner in either order. Z is up.
type BuildTask struct {
	// Type is "wall", "floor" or "pillar", in any letter case. A wall stands on
	// the line between the corners, which may be slanted, and spans their
	// heights. A floor's corners share a Z, and a pillar's an X and a Y.
	Type string `json:"type" jsonschema:"wall, floor (start and end share z) or pillar (they share x and y)"`
	// Material names an item that places a block, such as Stone or Oak_Planks.
	Material string        `json:"material" jsonschema:"a block to build with, such as Stone, Cobblestone, Dirt or Oak_Planks"`
	Start    agentcmd.Cell `json:"start" jsonschema:"one corner, included; z is up"`
	End      agentcmd.Cell `json:"end" jsonschema:"the opposite corner, included"`
}

// A blueprint is the material of each cell.
type blueprint map[agentcmd.Cell]string

// newBlueprint merges the tasks. Where they overlap, the last one wins.
func newBlueprint(home agentcmd.Cell, tasks []BuildTask) (blueprint, error) {
	if len(tasks) == 0 {
		return nil, fmt.Errorf("%w: there is nothing to build", ErrBadTask)
	}
	plan := blueprint{}
	for i, task := range tasks {
		if err := task.checkShape(home); err != nil {
			return nil, fmt.Errorf("%w %d: %w", ErrBadTask, i+1, err)
		}
		for c := range task.cells {
			plan[c] = task.Material
			if len(plan) > maxBlocks {
				return nil, fmt.Errorf("%w %d: a job has at most %d blocks; split it", ErrBadTask, i+1, maxBlocks)
			}
		}
	}
	return plan, nil
}

// Check returns the [ErrBadTask] that [Build] would for this task alone, from a
// given home. It leaves the material unchecked, since only a game knows those.
func (t BuildTask) Check(home agentcmd.Cell) error {
	_, err := newBlueprint(home, []BuildTask{t})
	return err
}

func (t BuildTask) checkShape(home agentcmd.Cell) error {
	if err := cmp.Or(checkCorner("start", t.Start, home), checkCorner("end", t.End, home)); err != nil {
		return err
	}
	switch kind := strings.ToLower(t.Type); {
	case kind != "wall" && kind != "floor" && kind != "pillar":
		return fmt.Errorf("type is %.40q: use wall, floor or pillar", t.Type)
	case kind == "floor" && t.Start.Z != t.End.Z:
		return fmt.Errorf("a floor is level, so start.z and end.z must be equal, not %d and %d", t.Start.Z, t.End.Z)
	case kind == "pillar" && (t.Start.X != t.End.X || t.Start.Y != t.End.Y):
		return fmt.Errorf("a pillar is upright, so start %v and end %v must differ only in z", t.Start, t.End)
	}
	return nil
}

func checkCorner(field string, corner, home agentcmd.Cell) error {
	if corner.Z < 0 || corner.Z > topCell {
		return fmt.Errorf("%s.z is %d: heights run from 0 to %d", field, corner.Z, topCell)
	}
	if distance(home.Floor(), corner) > maxRange {
		return fmt.Errorf("%s %v is over %d blocks from the builder's home, %v", field, corner, maxRange, home)
	}
	return nil
}

// cells yields the cells of a task that has passed its check.
func (t BuildTask) cells(yield func(agentcmd.Cell) bool) {
	a, b := t.Start, t.End
	if strings.EqualFold(t.Type, "floor") {
		for x := min(a.X, b.X); x <= max(a.X, b.X); x++ {
			for y := min(a.Y, b.Y); y <= max(a.Y, b.Y); y++ {
				if !yield(agentcmd.Cell{X: x, Y: y, Z: a.Z}) {
					return
				}
			}
		}
		return
	}
	// A pillar is a wall of no length.
	length := max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y)
	for step := 0; step <= length; step++ {
		foot := between(a, b, step, length)
		for z := min(a.Z, b.Z); z <= max(a.Z, b.Z); z++ {
			if !yield(agentcmd.Cell{X: foot.X, Y: foot.Y, Z: z}) {
				return
			}
		}
	}
}

// cells returns the blueprint's cells, from one end to the other.
func (p blueprint) cells() []agentcmd.Cell {
	return slices.SortedFunc(maps.Keys(p), func(a, b agentcmd.Cell) int {
		return cmp.Or(a.X-b.X, a.Y-b.Y, a.Z-b.Z)
	})
}

// standFor returns where to stand to reach the first of the pending cells, and
// as many of the others as can be. It is inside the blueprint only if it must be.
func (p blueprint) standFor(pending []agentcmd.Cell) agentcmd.Cell {
	const around = 4
	target := pending[0]
	near, _ := within(target.Floor(), 2*reach+1, pending)
	best, most := target.Add(1, 0, 0), 0
	for z := min(target.Z+around, topStand); z >= max(target.Z-around, 0); z-- {
		for x := target.X - around; x <= target.X+around; x++ {
			for y := target.Y - around; y <= target.Y+around; y++ {
				stand := agentcmd.Cell{X: x, Y: y, Z: z}
				if distance(stand.Floor(), target) > reach-0.5 || p[stand] != "" || p[stand.Add(0, 0, 1)] != "" {
					continue
				}
				reached := 0
				for _, c := range near {
					if distance(stand.Floor(), c) <= reach {
						reached++
					}
				}
				if reached > most {
					best, most = stand, reached
				}
			}
		}
	}
	return best
}
