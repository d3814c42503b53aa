package agentcmd

// maxPlans is how many searches one GOTO may make, if its path keeps being blocked.
const maxPlans = 16

// maxUnsearchedPath is the longest straight path that is tried without queueing for a search.
const maxUnsearchedPath = 4

// Goto finds a path and follows it, and finds another if that one is blocked. It
// fails with [NoPath] if there is none, and with [SearchLimit] if it gives up
// without knowing.
//
// It ends exactly at To. If the body would touch a neighbouring block there and
// Dig is false, it ends as near as it can, in the same cell.
type Goto struct {
	To Vec `doc:"where the centre of the agent's feet should end or, with reach, the block to get near"`
	// Dig lets the agent mine its way. It then takes a direct path, not a detour.
	Dig bool `param:"dig,optional" doc:"mine through whatever is in the way, by a direct path"`
	// Reach stops where the cell of To is in reach of MINE and PLACE,
	// and the body is clear of it.
	Reach bool `param:"reach,optional" doc:"stop as soon as the block at x, y, z can be mined or placed; true if block_coords is given"`
}

// A route is the progress of a GOTO. The zero value is none.
type route struct {
	Goal  savedGoto `json:"goal"`
	Plans int       `json:"plans,omitempty"`
	// Class is the smallest size class of search that may still find a path.
	Class int `json:"class,omitempty"`
	// Found is set once there is a path: to Next, and then through Cells.
	Found bool   `json:"found,omitempty"`
	Next  Vec    `json:"next"`
	Cells []Cell `json:"cells,omitempty"` // shared by clones, so never written to
}

// savedGoto gives the fields of a Goto their names in a save.
type savedGoto struct {
	To    Vec  `json:"to"`
	Dig   bool `json:"dig,omitempty"`
	Reach bool `json:"reach,omitempty"`
}

// Step implements [Command].
func (g Goto) Step(t *Turn) Status {
	if !t.crew.book.bounds.containsPoint(g.To) {
		return t.invalid(g)
	}
	if t.route.Goal != savedGoto(g) {
		t.route = route{Goal: savedGoto(g)}
	}
	status := t.route.follow(t)
	if status != InProgress {
		t.route = route{}
	}
	return status
}

func (r *route) follow(t *Turn) Status {
	for t.agent.running() && !r.arrived(t) {
		if !r.Found {
			if status := r.findPath(t); status != Completed {
				return status
			}
		}
		obstacle, blocked := t.fly(r.Next, t.crew.book.rules.Speed)
		switch {
		case !blocked && t.Position() != r.Next:
			return InProgress
		case !blocked:
			r.nextWaypoint()
		case r.Goal.Dig && t.crew.book.breakable(t.crew.block(obstacle)):
			if status := t.mine(obstacle); status != Completed {
				return status
			}
			if t.crew.solid(obstacle) {
				return t.failf(Unbreakable, "%v filled again at once", obstacle)
			}
		case !r.Goal.Reach && r.Next == r.Goal.To && t.Position().Cell() == r.Next.Cell():
			return Completed
		default:
			r.Found = false
		}
	}
	return Completed
}

// nextWaypoint sets Next to the following point of the path.
func (r *route) nextWaypoint() {
	switch {
	case len(r.Cells) > 0:
		r.Next, r.Cells = r.Cells[0].Floor(), r.Cells[1:]
	case r.Goal.Reach:
		r.Found = false
	default:
		r.Next = r.Goal.To
	}
}

func (r *route) arrived(t *Turn) bool {
	if !r.Goal.Reach {
		return t.Position() == r.Goal.To
	}
	target := r.Goal.To.Cell()
	return t.reaches(target) && !t.crew.book.body(t.Position()).contains(target)
}

// findPath returns Completed once there is a path to follow.
func (r *route) findPath(t *Turn) Status {
	c := t.crew
	if r.Plans >= maxPlans {
		return t.failf(SearchLimit, "the way was blocked %d times", r.Plans)
	}
	from, goal := t.Position(), Goto(r.Goal)
	if from.Distance(goal.To) <= maxUnsearchedPath && c.hasStraightPath(from, goal) {
		return r.setPath(nil)
	}
	for r.Class = max(r.Class, smallestClass(&c.book.rules, from, goal)); ; r.Class++ {
		limit := classLimit(&c.book.rules, r.Class)
		result, done := c.searches[r.Class].search(c, t.agent.id, from, goal, limit)
		switch {
		case !done:
			t.Progress()
			return InProgress
		case result.reason == "":
			return r.setPath(result.cells)
		case result.from != from:
			// The agent was moved during the search, so the failure may not hold here.
			r.Class, r.Plans = 0, r.Plans+1
			return InProgress
		case result.reason != SearchLimit || limit == c.book.rules.SearchLimit:
			return t.Fail(result.reason, result.detail)
		}
	}
}

// setPath starts along a path.
func (r *route) setPath(cells []Cell) Status {
	r.Cells, r.Found, r.Class, r.Plans = cells, true, 0, r.Plans+1
	r.nextWaypoint()
	return Completed
}
