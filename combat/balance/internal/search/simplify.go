package search

import (
	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// simplify removes the parts of the incumbent that make no measurable difference
// in some rounds of play.
func (s *searcher) simplify(rounds int) {
	var candidates []*candidate
	for _, e := range s.simplifications() {
		candidates = s.add(candidates, e)
	}
	measured, flawless := s.incumbent, s.compare(candidates, rounds)
	for _, c := range candidates {
		if s.harmless(c, flawless) {
			s.adoptIfIndependent(c, measured)
		}
	}
}

// harmless reports whether a simplification loses too little to matter. If the
// sample had no defeat, it cannot show what healing is worth, so that stays.
func (s *searcher) harmless(c *candidate, flawless bool) bool {
	const tolerance, leastFights = win / 2500, 20
	if c.fights < leastFights || flawless && c.sum <= 0 && s.healers(c.tactic) != s.healers(s.incumbent) {
		return false
	}
	return c.bound(1) >= 0 && c.bound(-1) > -tolerance
}

// healers has a bit for each slot with which a tactic heals when its HP is low.
func (s *searcher) healers(t engine.Tactic) (slots uint64) {
	for _, w := range t.When {
		if w.HPBelow > 0 && s.player.Actions[w.Slot].Heals() > 0 {
			slots |= 1 << w.Slot
		}
	}
	return slots
}

// simplifications lists each way to take one thing out of the incumbent.
func (s *searcher) simplifications() (edits []edit) {
	for _, w := range s.incumbent.When {
		edits = append(edits, remove(w))
	}
	for _, slot := range s.incumbent.Priority {
		edits = append(edits, prioritize(slot, nowhere))
	}
	for _, w := range s.incumbent.When {
		for _, fewer := range withoutOne(w.Conditions) {
			edits = append(edits, replace(w, engine.When{Conditions: fewer, Choice: w.Choice}))
		}
		if w.Slot != engine.Idle && w.Stance != 0 {
			edits = append(edits,
				replace(w, engine.When{Conditions: w.Conditions, Choice: engine.Choice{Slot: w.Slot}}),
				replace(w, engine.When{Conditions: w.Conditions, Choice: engine.Choice{Stance: w.Stance}}))
		}
		if w.Conditions == (engine.Conditions{}) && (w.Slot == engine.Idle || w.Slot == engine.AttackSlot) && w.Stance != 0 {
			edits = append(edits, both(remove(w), setStance(w.Stance)))
		}
		if w.Conditions == (engine.Conditions{}) && w.Stance == 0 && s.isAbility(w.Slot) {
			edits = append(edits, both(remove(w), prioritize(w.Slot, 0)))
		}
	}
	return edits
}
