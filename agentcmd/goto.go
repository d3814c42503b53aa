package agentcmd

// maxPlans is how many searches one GOTO may make, as its way is blocked again and again.
const maxPlans = 16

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
	// Reach ends the journey where the cell of To is in reach of MINE and PLACE,
	// and the body is clear of it.
	Reach bool `param:"reach,optional" doc:"stop as soon as the block at x, y, z can be mined or placed; true if block_coords is given"`
}

// A route is a GOTO under way. The zero value is none.
type route struct {
	Goal  savedGoto `json:"goal"`
	Plans int       `json:"plans,omitempty"`
	// Found says that the way to the goal is by Next, and then Cells.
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
			if status := r.plan(t); status != Completed {
				return status
			}
		}
		obstacle, blocked := t.fly(r.Next, t.crew.book.rules.Speed)
		switch {
		case !blocked && t.Position() != r.Next:
			return InProgress
		case !blocked:
			r.turn()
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

// turn heads for the next point of the way.
func (r *route) turn() {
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

// plan returns Completed once there is a path to follow.
func (r *route) plan(t *Turn) Status {
	c := t.crew
	if r.Plans >= maxPlans {
		return t.failf(SearchLimit, "the way was blocked %d times", r.Plans)
	}
	if !c.searches.admit(t.agent.id, c.book.rules.SearchLimit) {
		t.Progress()
		return InProgress
	}
	cells, reason, detail := c.finder.find(c, t.Position(), Goto(r.Goal))
	c.searches.spent += c.finder.visited
	if reason != "" {
		return t.Fail(reason, detail)
	}
	r.Cells, r.Found, r.Plans = cells, true, r.Plans+1
	r.turn()
	return Completed
}

// A ration bounds the searching in one step, however many agents want a path.
// Those that are turned away go first in the next.
type ration struct {
	spent int
	first AgentID // the lowest id that may search in this step
	next  AgentID // and in the next
}

func (r *ration) renew() { *r = ration{first: r.next} }

func (r *ration) admit(id AgentID, limit int) bool {
	if r.spent >= limit && r.next == 0 {
		r.next = id
	}
	return id >= r.first && r.spent < limit
}
