package exact

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// schedule is the order in which to work out the nodes of a cell.
type schedule struct {
	groups  []group
	pending []step // those that happen even at 0 HP, the latest in the round first
	edges   int64
}

// group is a run of steps. In a cyclic one, rounds can pass and change no HP.
type group struct {
	steps  []step
	cyclic bool
	edges  int64 // followed in one pass over a cycle
}

// schedule orders the nodes so that each comes after those whose values it reads
// in the same cell. Bases numbers the changes to HP, across all bands.
func (p *program) schedule(hp engine.Pair, bases map[engine.Change]int32) (s schedule) {
	cycles := findCycles(p.nodes, hp)
	for _, members := range cycles.components {
		// Late stages first, so that each pass reads only fresh values and decisions.
		slices.SortFunc(members, lateFirst)
		if cyclic := len(members) > 1; cyclic || len(s.groups) == 0 || s.groups[len(s.groups)-1].cyclic {
			s.groups = append(s.groups, group{cyclic: cyclic})
		}
		g := &s.groups[len(s.groups)-1]
		for _, n := range members {
			st := p.step(n, cycles, bases)
			g.steps = append(g.steps, st)
			g.edges += int64(len(st.inner) + 1)
			s.edges += int64(len(st.outer))
		}
	}
	for _, n := range slices.SortedStableFunc(slices.Values(p.nodes), lateFirst) {
		if p.outlivesHP(n) {
			s.pending = append(s.pending, p.step(n, cycles, bases))
		}
	}
	return s
}

func (p *program) step(n *node, cycles *cycles, bases map[engine.Change]int32) step {
	s := step{place: p.places[n.id], decision: -1}
	if n.rank() == choosing {
		s.decision = p.decisions[n.state]
	}
	for _, b := range n.in(cycles.hp) {
		for _, t := range b.outcomes {
			e, change := edge{t.p, p.places[b.to.id]}, b.change(t)
			if change != (engine.Change{}) {
				if bases[change] == 0 {
					p.changes = append(p.changes, change)
					bases[change] = int32(len(p.changes))
				}
				e.base = bases[change]
			} else if s.decision < 0 && cycles.component[n.id] == cycles.component[b.to.id] {
				s.inner = append(s.inner, e)
				continue
			}
			s.outer = append(s.outer, e)
		}
	}
	return s
}

// cycles are the strongly connected components of the branches that can leave
// HP as it is, found by Tarjan's algorithm.
type cycles struct {
	hp         engine.Pair
	components [][]*node // each after those that it leads to
	component  []int     // by node, from 1

	stack []*node
	depth []int // by node: its place in the stack, from 1
}

func findCycles(nodes []*node, hp engine.Pair) *cycles {
	c := &cycles{hp: hp, component: make([]int, len(nodes)), depth: make([]int, len(nodes))}
	for _, n := range nodes {
		if c.depth[n.id] == 0 {
			c.visit(n)
		}
	}
	return c
}

// visit returns the least depth that n leads back to.
func (c *cycles) visit(n *node) int {
	c.stack = append(c.stack, n)
	depth := len(c.stack)
	c.depth[n.id] = depth
	least := depth
	for _, b := range n.in(c.hp) {
		switch to := b.to.id; {
		case b.change(b.outcomes[0]) != engine.Change{}:
		case c.depth[to] == 0:
			least = min(least, c.visit(b.to))
		case c.component[to] == 0:
			least = min(least, c.depth[to])
		}
	}
	if least == depth {
		c.components = append(c.components, slices.Clone(c.stack[depth-1:]))
		for _, member := range c.stack[depth-1:] {
			c.component[member.id] = len(c.components)
		}
		c.stack = c.stack[:depth-1]
	}
	return least
}
