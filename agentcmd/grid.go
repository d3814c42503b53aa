package agentcmd

import "math"

const squareShift = 3 // a square is 8 blocks on a side, and of any height

// A grid is a spatial hash of the agents. Their order within a square depends on
// history that is not saved, so every caller must break ties by id.
type grid map[uint64][]*agent

func squareKey(x, y int) uint64 { return uint64(uint32(x))<<32 | uint64(uint32(y)) }
func squareOf(v Vec) uint64     { return squareKey(floor(v.X)>>squareShift, floor(v.Y)>>squareShift) }

func (g grid) add(a *agent) {
	key := squareOf(a.position)
	a.gridIndex = len(g[key])
	g[key] = append(g[key], a)
}

func (g grid) remove(a *agent) {
	key := squareOf(a.position)
	agents := g[key]
	last := len(agents) - 1
	if last == 0 {
		delete(g, key)
		return
	}
	agents[last].gridIndex = a.gridIndex
	agents[a.gridIndex], agents[last] = agents[last], nil
	g[key] = agents[:last]
}

func (g grid) move(a *agent, to Vec) {
	if squareOf(to) == squareOf(a.position) {
		a.position = to
		return
	}
	g.remove(a)
	a.position = to
	g.add(a)
}

// near visits at least the agents within radius of a point.
func (g grid) near(at Vec, radius float64, visit func(*agent)) {
	for x := floor(at.X-radius) >> squareShift; x <= floor(at.X+radius)>>squareShift; x++ {
		for y := floor(at.Y-radius) >> squareShift; y <= floor(at.Y+radius)>>squareShift; y++ {
			for _, a := range g[squareKey(x, y)] {
				visit(a)
			}
		}
	}
}

// Occupant returns the agent with the lowest id whose body is in a cell. An
// engine asks before it puts a solid block there itself.
func (c *Crew) Occupant(at Cell) (id AgentID, ok bool) {
	if !c.book.bounds.contains(at) {
		return 0, false
	}
	c.grid.near(at.Centre(), 1, func(a *agent) {
		if c.book.body(a.position).contains(at) && (!ok || a.id < id) {
			id, ok = a.id, true
		}
	})
	return id, ok
}

// Collector returns the agent that a loose item would go to: of those with room
// for it, the one whose body's middle is nearest, and within a radius. The radius
// is cut to 256.
func (c *Crew) Collector(item ItemID, at Vec, radius float64) (id AgentID, ok bool) {
	kind := c.book.items.get(item)
	if kind == nil || !(radius >= 0) || !(math.Abs(at.X)+math.Abs(at.Y) < 4*maxCoordinate) {
		return 0, false
	}
	radius = min(radius, 256)
	at.Z -= float64(c.book.rules.Height / 2)
	nearest := square(radius)
	c.grid.near(at, radius, func(a *agent) {
		d := a.position.squaredDistance(at)
		if (d < nearest || d == nearest && (!ok || a.id < id)) && a.inventory.fits(itemAmount{kind, 1}) {
			id, ok, nearest = a.id, true, d
		}
	})
	return id, ok
}
