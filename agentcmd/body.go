package agentcmd

import "math"

const (
	// epsilon is how far a body may overlap a cell and not be in it. It allows for
	// rounding: 1.4 - 0.4 is a little under 1.
	epsilon = 1e-8
	// clearance is how far short of an obstacle a body stops.
	clearance = 1e-4
	// sweepLength is the longest move that is tested in one piece.
	sweepLength = 1.0
	// freeSearchRadius is how far to look, in every direction, for a free position.
	freeSearchRadius = 16
)

// body returns the cells that an agent at a position is in.
func (b *Rulebook) body(at Vec) box {
	half := float64(b.rules.Width/2) - epsilon
	return box{
		Cell{floor(at.X - half), floor(at.Y - half), floor(at.Z + epsilon)},
		Cell{floor(at.X + half), floor(at.Y + half), floor(at.Z + b.rules.Height - epsilon)},
	}
}

func (c *Crew) block(at Cell) BlockID {
	if !c.book.bounds.contains(at) {
		return Air
	}
	return c.world.Block(at)
}

func (c *Crew) solid(at Cell) bool { return c.book.Solid(c.block(at)) }

// obstacle returns a solid cell that a body at a position would be in.
func (c *Crew) obstacle(at Vec) (Cell, bool) {
	for cell := range c.book.body(at).cells {
		if c.solid(cell) {
			return cell, true
		}
	}
	return Cell{}, false
}

// sweep slides a body along a line, and returns how far it gets and what stops it.
func (c *Crew) sweep(from, to Vec) (end Vec, obstacle Cell, blocked bool) {
	body := c.book.body(from)
	if body == c.book.body(to) {
		return to, Cell{}, false
	}
	length := from.Distance(to)
	for done, at := sweepLength, from; at != to; done += sweepLength {
		next := to
		if done < length {
			next = from.between(to, done/length)
		}
		nextBody := c.book.body(next)
		if part, cell, hit := c.firstHit(at, next, body, nextBody); hit {
			if free := float64(part*at.Distance(next)) - clearance; free > clearance {
				at = c.lastFree(at, at.Towards(next, free), body)
			}
			return at, cell, true
		}
		at, body = next, nextBody
	}
	return to, Cell{}, false
}

// lastFree returns nearer, or safe if a body at nearer would be in a solid block.
// Rounding can cause that when a line meets an obstacle at a very shallow angle.
func (c *Crew) lastFree(safe, nearer Vec, body box) Vec {
	for cell := range c.book.body(nearer).cells {
		if !body.contains(cell) && c.solid(cell) {
			return safe
		}
	}
	return nearer
}

// firstHit returns the first solid cell that a body enters on a short move, and
// after what fraction of the move. Cells that it is already in do not count, so an
// agent that its engine has buried can get out.
func (c *Crew) firstHit(from, to Vec, before, after box) (first float64, obstacle Cell, hit bool) {
	half, height := float64(c.book.rules.Width/2)-epsilon, c.book.rules.Height-epsilon
	for cell := range before.union(after).cells {
		if before.contains(cell) || !c.solid(cell) {
			continue
		}
		x0, x1 := overlap(from.X, to.X, float64(cell.X)-half, float64(cell.X+1)+half)
		y0, y1 := overlap(from.Y, to.Y, float64(cell.Y)-half, float64(cell.Y+1)+half)
		z0, z1 := overlap(from.Z, to.Z, float64(cell.Z)-height, float64(cell.Z+1)-epsilon)
		enter, leave := max(0, x0, y0, z0), min(1, x1, y1, z1)
		if (enter < leave || after.contains(cell)) && (!hit || enter < first) {
			first, obstacle, hit = min(enter, 1), cell, true
		}
	}
	return first, obstacle, hit
}

// overlap returns the fractions of a move, on one axis, at which it enters and leaves
// [lo, hi]. With no movement that is the whole move, since only cells beside the body are tested.
func overlap(from, to, lo, hi float64) (enter, leave float64) {
	if from == to {
		return 0, 1
	}
	a, b := (lo-from)/(to-from), (hi-from)/(to-from)
	return min(a, b), max(a, b)
}

// checkFree returns an error unless an agent can be at a position.
func (c *Crew) checkFree(at Vec) error {
	for axis, value := range [...]float64{at.X, at.Y, at.Z} {
		if err := c.book.checkCoordinate(axis, value); err != nil {
			return wrapError(ErrBadInput, "%c %v", axes[axis], err)
		}
	}
	cell, blocked := c.obstacle(at)
	if !blocked {
		return nil
	}
	advice := "there is no free position nearby"
	if free, ok := c.nearestFree(at); ok {
		advice = "the nearest free position is " + free.String()
	}
	return wrapError(ErrBlocked, "%v is inside %s; %s", at, c.book.blockName(c.block(cell)), advice)
}

// nearestFree looks in a sphere, and failing that, up to 256 blocks straight up.
func (c *Crew) nearestFree(at Vec) (best Vec, ok bool) {
	nearest := math.Inf(1)
	try := func(cell Cell) {
		if d := cell.Floor().squaredDistance(at); d < nearest && c.book.bounds.contains(cell) {
			if _, blocked := c.obstacle(cell.Floor()); !blocked {
				best, nearest, ok = cell.Floor(), d, true
			}
		}
	}
	for up := range 256 {
		try(at.Cell().Add(0, 0, up))
	}
	for cell := range around(at.Cell(), int(min(freeSearchRadius, math.Sqrt(nearest)+1))).cells {
		try(cell)
	}
	return best, ok
}
