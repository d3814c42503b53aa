package agentcmd

import (
	"cmp"
	"fmt"
	"time"
)

func builtinCommands() []CommandType {
	return []CommandType{
		Define[Move]("MOVE", "Fly in a straight line to a position. Fails at the first solid block in the way; GOTO goes round."),
		Define[Mine]("MINE", "Break a block within reach, with the best tool held. Its drop arrives up to 2 seconds later, unless fetch is true."),
		Define[Place]("PLACE", "Put a block from the inventory in an empty cell within reach."),
		Define[Craft]("CRAFT", "Make a recipe, from items in the inventory."),
		Define[Wait]("WAIT", "Do nothing for a time."),
		Define[Goto]("GOTO", "Find a path to a position, or to within reach of a block, and follow it."),
	}
}

// replaceableCommands are the built-in types whose names a host's own may take.
func replaceableCommands() []CommandType {
	return []CommandType{
		Define[Gather]("GATHER", "Find the nearest blocks of a kind, fly or dig to each, mine it and collect its drop."),
		Define[Fill]("FILL", "Place a block in every cell of a box, flying wherever that needs. Fails at once with too few items."),
		Define[Give]("GIVE", "Hand items to another agent within reach."),
		Define[Drop]("DROP", "Put items on the ground, to make room."),
	}
}

// Move flies in a straight line, and ends exactly at To. If terrain is in the way
// it stops at the last free position, and fails with [Collision] unless that is
// within [Rules.Arrival] of To.
type Move struct {
	To    Vec     `doc:"where the centre of the agent's feet should end; the middle of a block's column is at .5"`
	Speed float64 `param:"speed,optional" doc:"blocks a second; leave out for the usual speed"`
}

// Validate implements [Validator].
func (m Move) Validate(book *Rulebook) error {
	if !(m.Speed >= 0 && m.Speed <= book.rules.MaxSpeed) {
		return fmt.Errorf("speed is %v: it must be from 0 to %v", m.Speed, book.rules.MaxSpeed)
	}
	return nil
}

// Step implements [Command].
func (m Move) Step(t *Turn) Status {
	book := t.crew.book
	if !book.bounds.containsPoint(m.To) || m.Validate(book) != nil {
		return t.invalid(m)
	}
	obstacle, blocked := t.fly(m.To, cmp.Or(m.Speed, book.rules.Speed))
	switch at := t.Position(); {
	case at == m.To, blocked && at.Distance(m.To) <= book.rules.Arrival:
		return Completed
	case blocked:
		return t.failf(Collision, "%s at %v", book.blockName(t.crew.block(obstacle)), obstacle)
	}
	return InProgress
}

// fly moves towards a point until it arrives, is blocked, or the step runs out.
func (t *Turn) fly(to Vec, speed float64) (obstacle Cell, blocked bool) {
	if !t.agent.running() {
		return Cell{}, false // the engine stopped or despawned the agent earlier in this step
	}
	from := t.Position()
	goal := from.Towards(to, float64(speed*seconds(t.left)))
	end, obstacle, blocked := t.crew.sweep(from, goal)
	if end == from {
		return obstacle, blocked
	}
	t.crew.grid.move(t.agent, end)
	if blocked || end == to {
		t.spend(duration(min(from.Distance(end)/speed, seconds(t.left))))
	} else {
		t.spend(t.left)
	}
	return obstacle, blocked
}

// invalid fails a command that was run by another, and so never checked.
func (t *Turn) invalid(cmd Command) Status {
	_, err := t.crew.book.check(cmd)
	return t.failf(InvalidCommand, "%v", err)
}

// Wait does nothing for a time.
type Wait struct {
	Duration time.Duration `param:"duration" doc:"seconds"`
}

// Step implements [Command].
func (w Wait) Step(t *Turn) Status {
	if remaining := max(w.Duration, t.waited) - t.waited; remaining <= t.left {
		t.spend(remaining)
		t.waited = 0
		return Completed
	}
	t.waited += t.left
	t.spend(t.left)
	return InProgress
}
