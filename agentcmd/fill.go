package agentcmd

import "fmt"

// maxFillPasses is how often FILL goes over its box. A later pass mends the holes
// that the agent dug to get about.
const maxFillPasses = 3

// Fill places a block in every cell of a box that lacks it, from the bottom up and
// one a step, and goes wherever it must to reach them. It places nothing unless the agent
// holds enough, and no other block is in the way. It completes only if the box is whole.
type Fill struct {
	From    Cell   `doc:"one corner"`
	To      Cell   `param:"end" doc:"the opposite corner, included"`
	Item    ItemID `param:"item_id" doc:"the item to place"`
	Walls   bool   `param:"walls,optional" doc:"only the four upright sides"`
	Replace bool   `param:"replace,optional" doc:"mine other blocks that are in the box, instead of failing"`
}

// Validate implements [Validator].
func (f Fill) Validate(*Rulebook) error {
	if size := f.size(); float64(size.X)*float64(size.Y)*float64(size.Z) > maxCount {
		return fmt.Errorf("the box is %d by %d by %d: it may have at most %d cells", size.X, size.Y, size.Z, maxCount)
	}
	return nil
}

func (f Fill) size() Cell {
	return Cell{abs(f.To.X-f.From.X) + 1, abs(f.To.Y-f.From.Y) + 1, abs(f.To.Z-f.From.Z) + 1}
}

func (f Fill) volume() int { size := f.size(); return size.X * size.Y * size.Z }

// cell returns the nth cell of the box, and whether it is one to fill.
func (f Fill) cell(n int) (at Cell, wanted bool) {
	size := f.size()
	x, y, z := n%size.X, n/size.X%size.Y, n/size.X/size.Y
	at = Cell{min(f.From.X, f.To.X) + x, min(f.From.Y, f.To.Y) + y, min(f.From.Z, f.To.Z) + z}
	return at, !f.Walls || x == 0 || y == 0 || x == size.X-1 || y == size.Y-1
}

// Step implements [Command].
func (f Fill) Step(t *Turn) Status {
	book := t.crew.book
	item := book.items.get(f.Item)
	switch {
	case item == nil || !book.bounds.contains(f.From) || !book.bounds.contains(f.To) || f.Validate(book) != nil:
		return t.invalid(f)
	case item.places == Air:
		return t.Fail(NotPlaceable, item.Name)
	}
	return t.endJob(f.step(t, item))
}

// step goes on to the next cell that lacks the block. Each pass begins with a survey.
func (f Fill) step(t *Turn, item *itemDef) Status {
	j, volume := &t.agent.job, f.volume()
	for {
		if !j.Started {
			if status := f.survey(t, item); status != InProgress {
				return status
			}
			if j.Done >= maxFillPasses*volume {
				return t.Fail(PlacementFailed, "the box does not stay filled")
			}
			j.Started = true
		}
		at, wanted := f.cell(j.Done % volume)
		work := wanted && t.crew.block(at) != item.places
		if work {
			if status := f.fillCell(t, at); status != Completed {
				return status
			}
		}
		j.Done++
		if j.Started = j.Done%volume != 0; work {
			return InProgress
		}
	}
}

// survey returns Completed if the box is whole, and InProgress if it can be made so.
func (f Fill) survey(t *Turn, item *itemDef) Status {
	missing := 0
	for n := range f.volume() {
		at, wanted := f.cell(n)
		if !wanted || t.crew.block(at) == item.places {
			continue
		}
		if block := t.crew.block(at); block != Air && !f.Replace {
			return t.failf(PlacementFailed, "%s is at %v; replace would mine it", t.crew.book.blockName(block), at)
		}
		missing++
	}
	if missing == 0 {
		return Completed
	}
	if t.agent.inventory.Count(item.ID) < missing {
		return t.lacks(item, missing)
	}
	return InProgress
}

func (f Fill) fillCell(t *Turn, at Cell) Status {
	status := t.approach(at)
	if status == Completed && f.Replace {
		status = t.mine(at)
	}
	if status != Completed {
		return status
	}
	return Place{At: at, Item: f.Item}.Step(t)
}
