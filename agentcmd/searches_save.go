package agentcmd

import "fmt"

// maxPathCost is more than any path costs, and keeps a candidate's total within 32 bits.
const maxPathCost = 1 << 29

type savedSearchQueue struct {
	Class  int          `json:"class"`
	Next   AgentID      `json:"next"`
	Search *savedSearch `json:"search,omitempty"` // that of the agent Next
}

// A savedSearch lists its nodes, since the terrain that they came from may have changed.
type savedSearch struct {
	From     Vec       `json:"from"`
	Goal     savedGoto `json:"goal"`
	Backward bool      `json:"backward,omitempty"`
	Nodes    [][6]int  `json:"nodes"` // x, y, z, cost, parent, and 1 if visited
}

func (queues *searchQueues) save() (saved []savedSearchQueue) {
	for class := range queues {
		if q := &queues[class]; q.unfinished() {
			saved = append(saved, savedSearchQueue{class, q.next, q.finder.save()})
		} else if q.next != 0 {
			saved = append(saved, savedSearchQueue{class, q.next, nil})
		}
	}
	return saved
}

func (p *pathfinder) save() *savedSearch {
	nodes := make([][6]int, len(p.nodes))
	for i, n := range p.nodes {
		nodes[i] = [6]int{n.cell.X, n.cell.Y, n.cell.Z, n.cost, n.parent, 1}
	}
	for _, waiting := range p.open {
		nodes[waiting.node][5] = 0
	}
	return &savedSearch{p.from, savedGoto(p.goal), p.backward, nodes}
}

func (queues *searchQueues) load(c *Crew, saved []savedSearchQueue) error {
	for _, s := range saved {
		if s.Class < 0 || s.Class >= searchClasses || s.Next == 0 || queues[s.Class].next != 0 {
			return fmt.Errorf("search class %d is damaged, or listed twice", s.Class)
		}
		q := &queues[s.Class]
		q.next = s.Next
		if s.Search == nil {
			continue
		}
		if !s.Search.valid() {
			return fmt.Errorf("the search of agent %d is damaged", s.Next)
		}
		// If the world has been made smaller than the search, the agent starts it again.
		if s.Search.within(c.book.bounds) {
			q.paused = s.Next
			q.finder.load(c, s.Search)
		}
	}
	return nil
}

func (s *savedSearch) valid() bool {
	for i, n := range s.Nodes {
		if cost, parent := n[3], n[4]; cost < 0 || cost > maxPathCost || parent < -1 || parent >= i {
			return false
		}
	}
	return len(s.Nodes) > 0
}

func (s *savedSearch) within(bounds box) bool {
	for _, n := range s.Nodes {
		if !bounds.contains(Cell{n[0], n[1], n[2]}) {
			return false
		}
	}
	return bounds.containsPoint(s.From) && bounds.containsPoint(s.Goal.To)
}

// load rebuilds the heap. Its layout may differ from the original's, but no two
// candidates tie, so they leave it in the same order.
func (p *pathfinder) load(c *Crew, s *savedSearch) {
	p.from, p.goal = s.From, Goto(s.Goal)
	p.bind(c)
	p.reset(s.Backward)
	for _, saved := range s.Nodes {
		if n := (node{Cell{saved[0], saved[1], saved[2]}, saved[3], saved[4]}); saved[5] == 0 {
			p.add(n)
		} else {
			p.record(n)
			p.visits++
		}
	}
}
