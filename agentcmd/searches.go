package agentcmd

import (
	"maps"
	"slices"
	"time"
)

// Path searches are scheduled by a multilevel queue. Each size class has a budget
// of cells for every step, so the step stays short and a small search never waits
// for a large one. A search that outgrows its class starts again in the next.
const (
	searchClasses = 4
	// Classes are for up to 64, 512 and 4,096 cells. The last is for Rules.SearchLimit.
	firstClassLimit = 64
	classGrowthBits = 3
)

// classLimit returns how many cells a search of a class may visit.
func classLimit(rules *Rules, class int) int {
	if class == searchClasses-1 {
		return rules.SearchLimit
	}
	return min(firstClassLimit<<(classGrowthBits*class), rules.SearchLimit)
}

// smallestClass returns the first class whose searches go as far as a goal.
func smallestClass(rules *Rules, from Vec, goal Goto) (class int) {
	for classLimit(rules, class) < min(stepsBetween(from.Cell(), goal.To.Cell()), rules.SearchLimit) {
		class++
	}
	return class
}

// searchBudget returns how many cells each class may visit in a step. It grows with
// the step, up to the room for one whole search.
func (r *Rules) searchBudget(step time.Duration) int {
	whole := max(2*r.SearchLimit, r.SearchBudget)
	if r.SearchBudget == 0 {
		return whole
	}
	frames := min(max(1, int64(step/Frame)), int64(whole))
	return int(min(frames*int64(r.SearchBudget), int64(whole)))
}

type searchQueues [searchClasses]searchQueue

// A searchQueue serves the searches of one class, round-robin by agent id. It holds
// at most one unfinished search, which bounds memory and the size of a save.
type searchQueue struct {
	budget int     // left in this step
	first  AgentID // the lowest id that may search in this step
	next   AgentID // the same for the next step
	paused AgentID // whose search is unfinished, or 0
	finder pathfinder
}

func (queues *searchQueues) startStep(budget int) {
	for i := range queues {
		q := &queues[i]
		if q.paused != q.next {
			q.paused = 0 // its agent has stopped asking
		}
		q.budget, q.first, q.next = budget, q.next, 0
	}
}

// search works on an agent's search if it is its turn. Until that is done, the agent
// must ask again in every step.
func (q *searchQueue) search(c *Crew, id AgentID, from Vec, goal Goto, limit int) (result searchResult, done bool) {
	if id < q.first {
		return searchResult{}, false
	}
	if q.budget <= 0 {
		if q.next == 0 {
			q.next = id
		}
		return searchResult{}, false
	}
	resuming := q.paused == id
	q.paused = 0
	switch {
	case !resuming:
		if result, done := q.finder.begin(c, from, goal, &q.budget); done {
			return result, true
		}
	case q.finder.goal != goal:
		return searchResult{}, false // otherwise an agent could hold the queue by changing its goal
	default:
		q.finder.bind(c)
	}
	if result, done = q.finder.resume(limit, &q.budget); !done {
		q.paused, q.next = id, id
	}
	return result, done
}

// unfinished reports, between steps, whether the next step may resume a search.
func (q *searchQueue) unfinished() bool { return q.paused != 0 && q.paused == q.next }

// Trim frees the buffers of finished path searches, which can take megabytes. Call it
// between steps. It changes speed, and never what happens.
func (c *Crew) Trim() {
	for i := range c.searches {
		if q := &c.searches[i]; !q.unfinished() {
			q.finder = pathfinder{}
		}
	}
}

func (queues *searchQueues) clone() (clone searchQueues) {
	for i := range queues {
		q := &queues[i]
		clone[i].next = q.next
		if q.unfinished() {
			p := q.finder
			p.crew, p.nodes, p.open, p.seen = nil, slices.Clone(p.nodes), slices.Clone(p.open), maps.Clone(p.seen)
			clone[i].paused, clone[i].finder = q.paused, p
		}
	}
	return clone
}
