package search

import (
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// edit changes a tactic. It finds its place by value, so it still applies after
// another edit, or else does nothing.
type edit func(*engine.Tactic)

// maxExceptions keeps a tactic short enough to read.
const maxExceptions = 20

// apply returns an edited copy of a tactic.
func (e edit) apply(t engine.Tactic) engine.Tactic {
	t.Priority, t.When = slices.Clone(t.Priority), slices.Clone(t.When)
	e(&t)
	return t
}

func both(first, second edit) edit {
	return func(t *engine.Tactic) {
		first(t)
		second(t)
	}
}

func setStance(stance engine.Stance) edit { return func(t *engine.Tactic) { t.Stance = stance } }

// nowhere is the position of an ability that is not in the priority.
const nowhere = -1

// prioritize moves an ability to a position in the priority.
func prioritize(slot engine.Slot, position int) edit {
	return func(t *engine.Tactic) {
		t.Priority = slices.DeleteFunc(t.Priority, func(s engine.Slot) bool { return s == slot })
		if position != nowhere {
			t.Priority = slices.Insert(t.Priority, min(position, len(t.Priority)), slot)
		}
	}
}

// insert adds an exception at a position, or moves it there. Positions go on from
// the exceptions into the priority, whose earlier abilities then become exceptions.
func insert(w engine.When, position int) edit {
	return both(remove(w), func(t *engine.Tactic) {
		for len(t.When) < min(position, maxExceptions-1) && len(t.Priority) > 0 {
			t.When, t.Priority = append(t.When, engine.When{Choice: engine.Choice{Slot: t.Priority[0]}}), t.Priority[1:]
		}
		if len(t.When) < maxExceptions && valid(w) {
			t.When = slices.Insert(t.When, min(position, len(t.When)), w)
		}
	})
}

func remove(w engine.When) edit {
	return func(t *engine.Tactic) {
		t.When = slices.DeleteFunc(t.When, func(other engine.When) bool { return other == w })
	}
}

func replace(old, changed engine.When) edit {
	return func(t *engine.Tactic) {
		if i := slices.Index(t.When, old); i >= 0 && valid(changed) {
			t.When[i] = changed
		}
	}
}

// valid reports whether an exception changes something, and its ranges of HP are not empty.
func valid(w engine.When) bool {
	return w.Choice != engine.Choice{} && (w.HPBelow == 0 || w.HPAtLeast < w.HPBelow) &&
		(w.OpponentHPBelow == 0 || w.OpponentHPAtLeast < w.OpponentHPBelow)
}
