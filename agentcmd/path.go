package agentcmd

import (
	"fmt"
	"math"
	"slices"
)

const (
	moveCost = 2 // of one cell
	digCost  = 3 // more, for each block in the way

	beeline = 256 // the furthest goal for which a straight line is tried first
)

// A pathfinder is a weighted A* search over the cells that an agent's feet can be
// in. It keeps its memory from one search to the next.
type pathfinder struct {
	crew    *Crew
	dig     bool
	tall    int // cells in a standing body
	visited int

	nodes []node
	seen  map[Cell]struct{}
	open  []candidate // a binary heap
}

type node struct {
	cell   Cell
	cost   int
	parent int // -1 at a start
}

// A candidate ranks a node. Of equal totals the one nearer the goal is better,
// and then the later, which keeps a path going straight.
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

// find returns the cells to pass through on the way to a goal, or why there is no way.
func (p *pathfinder) find(c *Crew, from Vec, goal Goto) ([]Cell, Reason, string) {
	rules := &c.book.rules
	p.crew, p.dig, p.visited = c, goal.Dig, 0
	if distance := from.Distance(goal.To); !goal.Reach && distance <= beeline {
		p.visited = int(distance)
		if _, _, blocked := c.sweep(from, goal.To); !blocked {
			return nil, "", ""
		}
	}
	p.tall = c.book.body(Vec{}).hi.Z + 1
	start, target := from.Cell(), goal.To.Cell()
	start.Z = min(c.book.body(from).lo.Z, rules.Max.Z)

	isEnd, extent := func(cell Cell) bool { return cell == target }, 0
	if goal.Reach {
		extent = int(math.Ceil(rules.Reach))
		isEnd = func(cell Cell) bool {
			return cell.Floor().squaredDistance(target.Centre()) <= square(rules.Reach) &&
				!(box{cell, cell.Add(0, 0, p.tall-1)}).contains(target)
		}
	}
	ends := func(yield func(Cell) bool) {
		for cell := range around(target, extent).cells {
			if isEnd(cell) && c.book.bounds.contains(cell) && p.toll(cell, p.tall) >= 0 && !yield(cell) {
				return
			}
		}
	}
	roomy := false
	ends(func(Cell) bool { roomy = true; return false })
	if !roomy {
		return nil, NoPath, fmt.Sprintf("there is no room for an agent %s %v%s", place(goal), target, hint(goal))
	}

	path, reason := p.search([]Cell{start}, target, isEnd, rules.SearchLimit)
	switch reason {
	case "":
		return path, "", ""
	case NoPath:
		return nil, NoPath, fmt.Sprintf("the agent is walled off from %v%s", target, hint(goal))
	}
	// The open air has no end, but a closed cave does: try from the other side.
	path, reason = p.search(slices.Collect(ends), start, func(cell Cell) bool { return cell == start }, rules.SearchLimit/4)
	switch reason {
	case "":
		slices.Reverse(path)
		return path, "", ""
	case NoPath:
		return nil, NoPath, fmt.Sprintf("%v is walled in%s", target, hint(goal))
	}
	return nil, SearchLimit, fmt.Sprintf("no path to %v in %d cells; try a nearer goal%s", target, rules.SearchLimit, hint(goal))
}

func place(goal Goto) string {
	if goal.Reach {
		return "within reach of"
	}
	return "at"
}

func hint(goal Goto) string {
	if goal.Dig {
		return ""
	}
	return "; dig would tunnel there"
}

// search goes from any of starts towards a cell, until isEnd accepts one.
func (p *pathfinder) search(starts []Cell, towards Cell, isEnd func(Cell) bool, limit int) ([]Cell, Reason) {
	p.reset()
	// With this weight no step towards the goal looks like a loss, even through rock.
	weight := moveCost + 1
	if p.dig {
		weight = moveCost + digCost*p.tall
	}
	add := func(n node) {
		estimate := weight * (abs(n.cell.X-towards.X) + abs(n.cell.Y-towards.Y) + abs(n.cell.Z-towards.Z))
		p.push(candidate{int32(n.cost + estimate), int32(estimate), int32(len(p.nodes))})
		p.nodes = append(p.nodes, n)
	}
	for _, cell := range starts {
		p.seen[cell] = struct{}{}
		add(node{cell, 0, -1})
	}
	for visits := 0; len(p.open) > 0; visits++ {
		if visits == limit {
			return nil, SearchLimit
		}
		p.visited++
		i := p.pop()
		here := p.nodes[i]
		if isEnd(here.cell) {
			return p.trace(i), ""
		}
		for _, d := range [...]Cell{{0, 0, -1}, {0, 0, 1}, {0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}} {
			next := here.cell.Add(d.X, d.Y, d.Z)
			if _, seen := p.seen[next]; seen || !p.crew.book.bounds.contains(next) {
				continue
			}
			p.seen[next] = struct{}{}
			if toll := p.tollOfStep(next, d.Z); toll >= 0 {
				add(node{next, here.cost + moveCost + toll, i})
			}
		}
	}
	return nil, NoPath
}

// tollOfStep looks only at the cells that the body was not in before the step.
func (p *pathfinder) tollOfStep(to Cell, rise int) int {
	switch rise {
	case 1:
		return p.toll(to.Add(0, 0, p.tall-1), 1)
	case -1:
		return p.toll(to, 1)
	}
	return p.toll(to, p.tall)
}

// toll returns the cost of clearing some cells from one upwards, or -1 if they cannot be.
func (p *pathfinder) toll(from Cell, cells int) (toll int) {
	for up := range cells {
		if block := p.crew.block(from.Add(0, 0, up)); p.crew.book.Solid(block) {
			if !p.dig || !p.crew.book.breakable(block) {
				return -1
			}
			toll += digCost
		}
	}
	return toll
}

func (p *pathfinder) trace(end int) (path []Cell) {
	for i := end; i >= 0; i = p.nodes[i].parent {
		path = append(path, p.nodes[i].cell)
	}
	slices.Reverse(path)
	return path
}

func (p *pathfinder) reset() {
	// Clearing a map takes as long as it was ever large.
	if p.seen == nil || len(p.seen) > 1024 {
		p.seen = map[Cell]struct{}{}
	}
	clear(p.seen)
	p.nodes, p.open = p.nodes[:0], p.open[:0]
}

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
