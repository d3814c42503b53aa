package agentcmd

import (
	"fmt"
	"iter"
	"math"
	"slices"
)

const (
	moveCost = 2 // of one cell
	digCost  = 3 // more, for each block in the way

	maxStraightPath = 256 // the furthest goal for which a straight line is tried first
)

// A pathfinder is a weighted A* search over the cells that an agent's feet can be
// in. It can stop after any cell and go on later, and it reuses its buffers from one
// search to the next.
type pathfinder struct {
	from Vec
	goal Goto
	// backward is set once the search from the agent has hit its limit, and a second
	// one runs from the goal.
	backward bool
	visits   int // in this direction

	nodes []node
	seen  cellSet     // the cells of nodes
	open  []candidate // a binary heap

	// bind derives these from the fields above and the rules.
	crew          *Crew
	bodyHeight    int // cells in a standing body
	start, target Cell
}

// A searchResult is the cells to pass through from a position to a goal, or why there is no way.
type searchResult struct {
	from   Vec
	cells  []Cell
	reason Reason
	detail string
}

// A cellSet is a sparse bitmap, with one word for each cube of 4 cells a side.
// Searches take 1.5 to 2.7 times as long with a map of cells.
type cellSet map[uint64]uint64

func cellBit(c Cell) (cube, bit uint64) {
	const mask = 1<<21 - 1 // enough for maxCoordinate
	return uint64(c.X>>2&mask)<<42 | uint64(c.Y>>2&mask)<<21 | uint64(c.Z>>2&mask), 1 << (c.X&3<<4 | c.Y&3<<2 | c.Z&3)
}

func (s cellSet) has(c Cell) bool {
	cube, bit := cellBit(c)
	return s[cube]&bit != 0
}

func (s cellSet) add(c Cell) {
	cube, bit := cellBit(c)
	s[cube] |= bit
}

type node struct {
	cell   Cell
	cost   int
	parent int // -1 at a start
}

// A candidate is a node in the open set. Ties go to the one nearer the goal, and
// then to the one added last, which keeps a path straight.
type candidate struct{ total, estimate, node int32 }

func (a candidate) before(b candidate) bool {
	if a.total != b.total {
		return a.total < b.total
	}
	if a.estimate != b.estimate {
		return a.estimate < b.estimate
	}
	return a.node > b.node
}

// hasStraightPath reports whether a goal can be flown to in a straight line.
func (c *Crew) hasStraightPath(from Vec, goal Goto) bool {
	if goal.Reach {
		return false
	}
	_, _, blocked := c.sweep(from, goal.To)
	return !blocked
}

// begin sets up a search, and reports whether the result is known without one.
// Like resume, it subtracts the work done from budget.
func (p *pathfinder) begin(c *Crew, from Vec, goal Goto, budget *int) (result searchResult, done bool) {
	if distance := from.Distance(goal.To); !goal.Reach && distance <= maxStraightPath {
		*budget -= int(distance)
		if c.hasStraightPath(from, goal) {
			return searchResult{from: from}, true
		}
	}
	p.from, p.goal = from, goal
	p.bind(c)
	for range p.goalCells(budget) {
		p.reset(false)
		p.add(node{p.start, 0, -1})
		return searchResult{}, false
	}
	return p.failure(NoPath, "there is no room for an agent %s %v", preposition(goal), p.target), true
}

func (p *pathfinder) bind(c *Crew) {
	p.crew, p.bodyHeight = c, c.book.body(Vec{}).hi.Z+1
	p.start, p.target = p.from.Cell(), p.goal.To.Cell()
	p.start.Z = min(c.book.body(p.from).lo.Z, c.book.rules.Max.Z)
}

// resume goes on until the search is done or budget is spent.
func (p *pathfinder) resume(limit int, budget *int) (result searchResult, done bool) {
	for {
		switch {
		case len(p.open) == 0 && p.backward:
			return p.failure(NoPath, "%v is walled in", p.target), true
		case len(p.open) == 0:
			return p.failure(NoPath, "the agent is walled off from %v", p.target), true
		case p.backward && p.visits >= limit/4:
			return p.failure(SearchLimit, "no path to %v in %d cells; try a nearer goal", p.target, limit), true
		case *budget <= 0:
			return searchResult{}, false
		case p.visits >= limit:
			// Search from the goal too. If it is enclosed, that proves there is no path.
			p.reset(true)
			for cell := range p.goalCells(budget) {
				p.add(node{cell, 0, -1})
			}
			continue
		}
		*budget--
		p.visits++
		i := p.pop()
		if cell := p.nodes[i].cell; p.backward && cell == p.start || !p.backward && p.isGoal(cell) {
			return searchResult{from: p.from, cells: p.trace(i)}, true
		}
		p.expand(i)
	}
}

func (p *pathfinder) failure(reason Reason, format string, args ...any) searchResult {
	return searchResult{from: p.from, reason: reason, detail: fmt.Sprintf(format, args...) + digHint(p.goal)}
}

// isGoal reports whether an agent in a cell has arrived.
func (p *pathfinder) isGoal(cell Cell) bool {
	if !p.goal.Reach {
		return cell == p.target
	}
	return cell.Floor().squaredDistance(p.target.Centre()) <= square(p.crew.book.rules.Reach) &&
		!(box{cell, cell.Add(0, 0, p.bodyHeight-1)}).contains(p.target)
}

// goalCells yields the free cells in which the agent would have arrived. Testing four
// cells is charged to budget as one visit.
func (p *pathfinder) goalCells(budget *int) iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		extent, tried := 0, 0
		if p.goal.Reach {
			extent = int(math.Ceil(p.crew.book.rules.Reach))
		}
		for cell := range around(p.target, extent).cells {
			if !p.isGoal(cell) || !p.crew.book.bounds.contains(cell) {
				continue
			}
			if tried++; p.digCostOf(cell, p.bodyHeight) >= 0 && !yield(cell) {
				break
			}
		}
		*budget -= 1 + tried/4
	}
}

func preposition(goal Goto) string {
	if goal.Reach {
		return "within reach of"
	}
	return "at"
}

func digHint(goal Goto) string {
	if goal.Dig {
		return ""
	}
	return "; dig would tunnel there"
}

// expand adds the new cells that are one step from a node.
func (p *pathfinder) expand(i int) {
	here := p.nodes[i]
	for _, d := range neighbours() {
		next := here.cell.Add(d.X, d.Y, d.Z)
		if !p.crew.book.bounds.contains(next) || p.seen.has(next) {
			continue
		}
		if extra := p.digCostOfStep(next, d.Z); extra >= 0 {
			p.add(node{next, here.cost + moveCost + extra, i})
		}
	}
}

// add records a node that is yet to be visited.
func (p *pathfinder) add(n node) {
	// With this weight a step towards the goal never raises the total, even through rock.
	weight, towards := moveCost+1, p.target
	if p.goal.Dig {
		weight = moveCost + digCost*p.bodyHeight
	}
	if p.backward {
		towards = p.start
	}
	estimate := weight * stepsBetween(n.cell, towards)
	p.push(candidate{int32(n.cost + estimate), int32(estimate), int32(len(p.nodes))})
	p.record(n)
}

func (p *pathfinder) record(n node) {
	p.nodes = append(p.nodes, n)
	p.seen.add(n.cell)
}

func stepsBetween(a, b Cell) int { return abs(a.X-b.X) + abs(a.Y-b.Y) + abs(a.Z-b.Z) }

// digCostOfStep looks only at the cells that the body was not in before the step.
func (p *pathfinder) digCostOfStep(to Cell, rise int) int {
	switch rise {
	case 1:
		return p.digCostOf(to.Add(0, 0, p.bodyHeight-1), 1)
	case -1:
		return p.digCostOf(to, 1)
	}
	return p.digCostOf(to, p.bodyHeight)
}

// digCostOf returns the cost of clearing some cells from one upwards, or -1 if they cannot be.
func (p *pathfinder) digCostOf(from Cell, cells int) (cost int) {
	for up := range cells {
		if block := p.crew.block(from.Add(0, 0, up)); p.crew.book.Solid(block) {
			if !p.goal.Dig || !p.crew.book.breakable(block) {
				return -1
			}
			cost += digCost
		}
	}
	return cost
}

// trace returns the path through a node, in the order that the agent takes it.
func (p *pathfinder) trace(end int) (path []Cell) {
	for i := end; i >= 0; i = p.nodes[i].parent {
		path = append(path, p.nodes[i].cell)
	}
	if !p.backward {
		slices.Reverse(path)
	}
	return path
}

func (p *pathfinder) reset(backward bool) {
	p.backward, p.visits = backward, 0
	// Replace a large map, since clearing takes time in proportion to its peak size.
	if p.seen == nil || len(p.seen) > 1024 {
		p.seen = cellSet{}
	}
	clear(p.seen)
	p.nodes, p.open = p.nodes[:0], p.open[:0]
}

// push and pop keep the heap. With container/heap a search takes 1.3 to 1.7 times as long.
func (p *pathfinder) push(c candidate) {
	p.open = append(p.open, c)
	for i := len(p.open) - 1; i > 0 && p.open[i].before(p.open[(i-1)/2]); i = (i - 1) / 2 {
		p.open[i], p.open[(i-1)/2] = p.open[(i-1)/2], p.open[i]
	}
}

func (p *pathfinder) pop() int {
	best, last := p.open[0], len(p.open)-1
	p.open[0], p.open = p.open[last], p.open[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && p.open[child+1].before(p.open[child]) {
			child++
		}
		if !p.open[child].before(p.open[i]) {
			break
		}
		p.open[i], p.open[child] = p.open[child], p.open[i]
	}
	return int(best.node)
}
