package engine

// Tactic is a combat.Tactic with its IDs resolved for one fighter, which makes
// it several times as fast.
type Tactic struct {
	Stance   Stance
	Priority []Slot
	When     []When
}

// When is an exception to a Tactic. A zero Stance or Slot leaves that part of
// the choice to the tactic.
type When struct {
	Conditions
	Choice
}

// Applies reports whether the exception's conditions hold, and its action is legal.
func (w *When) Applies(f *Fight) bool {
	return (w.Slot == Idle || f.Match.Legal(&f.State, f.Viewer, w.Slot)) && f.Match.Holds(&w.Conditions, &f.State, f.Viewer, f.HP, f.Round)
}

// Choose returns the choice of the side from which f is seen, which is always legal.
func (t *Tactic) Choose(f *Fight) Choice {
	m, s, stance := f.Match, &f.State, t.Stance
	for i := range t.When {
		w := &t.When[i]
		if !w.Applies(f) {
			continue
		}
		if w.Stance != 0 {
			stance = w.Stance
		}
		if w.Slot != Idle {
			return Choice{stance, w.Slot}
		}
		break
	}
	for _, slot := range t.Priority {
		if m.Legal(s, f.Viewer, slot) {
			return Choice{stance, slot}
		}
	}
	return Choice{stance, AttackSlot}
}

// Limits returns the values with which the tactic of a side compares HP.
func (t *Tactic) Limits(m *Match, side Side) Limits {
	var limits Limits
	for i := range t.When {
		limits.add(m, &t.When[i].Conditions, side)
	}
	return limits.sorted()
}
