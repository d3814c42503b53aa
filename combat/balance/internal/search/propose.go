package search

import (
	"cmp"
	"slices"

	"github.com/agentworlds/agentworlds/combat/internal/engine"
)

// openings are the tactics to try first. In each stance they are the one that the
// search was given, and those that hit hardest, with and without healing. Each
// ability also gets a turn at the head of the priority.
func (s *searcher) openings() (edits []edit) {
	strikes, healers := s.strikes(), s.healersByAmount()
	for stance := engine.Stance(1); int(stance) < s.stances; stance++ {
		edits = append(edits, setStance(stance))
		for _, below := range []engine.Ratio{0, 30 * percent, 55 * percent} {
			opening := engine.Tactic{Stance: stance, Priority: strikes}
			for _, slot := range healers[:min(len(healers), maxExceptions/2)] {
				if below > 0 {
					opening.When = append(opening.When, engine.When{Conditions: engine.Conditions{HPBelow: below}, Choice: engine.Choice{Slot: slot}})
				}
			}
			edits = append(edits, func(t *engine.Tactic) { *t = opening })
		}
	}
	for slot := engine.FirstAbility; slot < s.player.FirstItem; slot++ {
		edits = append(edits, prioritize(slot, 0))
	}
	return edits
}

// strikes lists the abilities that stun, or hit harder than a basic attack, the hardest first.
func (s *searcher) strikes() (slots []engine.Slot) {
	state := s.Start.State
	state.Plan = [2]engine.Choice{{Stance: s.incumbent.Stance}, {Stance: s.incumbent.Stance}}
	damage := func(slot engine.Slot) engine.Fixed {
		a := &s.player.Actions[slot]
		if a.Multiplier == 0 {
			return 0
		}
		return s.Start.Match.BaseDamage(&state, engine.Player, a) * engine.Fixed(max(a.Hits, 1))
	}
	for slot := engine.FirstAbility; slot < s.player.FirstItem; slot++ {
		if s.player.Actions[slot].Stun || damage(slot) > damage(engine.AttackSlot) {
			slots = append(slots, slot)
		}
	}
	slices.SortStableFunc(slots, func(a, b engine.Slot) int { return cmp.Compare(damage(b), damage(a)) })
	return slots
}

// healersByAmount lists the abilities and items that heal, the strongest first.
func (s *searcher) healersByAmount() (slots []engine.Slot) {
	for slot := range s.player.Actions {
		if s.player.Actions[slot].Heals() > 0 {
			slots = append(slots, engine.Slot(slot))
		}
	}
	slices.SortStableFunc(slots, func(a, b engine.Slot) int {
		return cmp.Compare(s.player.Actions[b].Heals(), s.player.Actions[a].Heals())
	})
	return slots
}

// propose returns a random edit of the incumbent.
func (s *searcher) propose(features []feature) edit {
	at := s.seen[s.random.IntN(len(s.seen))]
	switch roll := s.random.IntN(100); {
	case roll < 3:
		return setStance(s.anyStance())
	case roll < 10 && len(s.player.Abilities) > 0:
		return prioritize(s.anyAbility(), s.random.IntN(len(s.incumbent.Priority)+2)-1)
	case roll < 40 && len(s.borrowed) > 0:
		w := s.borrowed[s.random.IntN(len(s.borrowed))]
		return insert(w, s.random.IntN(len(s.incumbent.When)+len(s.incumbent.Priority)+1))
	case roll < 85 && len(s.incumbent.When) > 0:
		return s.alter(s.incumbent.When[s.random.IntN(len(s.incumbent.When))], features, at)
	}
	e := exception{When: engine.When{Choice: s.anyChoice(at)}, position: s.deciding(at) * s.random.IntN(2)}
	for range s.random.IntN(3) {
		s.narrow(&e, features, at)
	}
	return insert(e.When, e.position)
}

// alter returns a random edit of one exception.
func (s *searcher) alter(old engine.When, features []feature, at *engine.Fight) edit {
	e := exception{When: old}
	switch s.random.IntN(9) {
	case 0:
		return remove(old)
	case 1:
		return insert(old, s.random.IntN(len(s.incumbent.When)+len(s.incumbent.Priority)))
	case 2:
		e.Stance = s.anyStance()
	case 3:
		e.Slot = s.anySlot(at)
	case 4:
		if fewer := withoutOne(e.Conditions); len(fewer) > 0 {
			e.Conditions = fewer[s.random.IntN(len(fewer))]
		}
	case 5:
		s.narrow(&e, features, at)
	default:
		s.nudge(&e.Conditions)
	}
	return replace(old, e.When)
}

// narrow adds a random condition that holds in a state.
func (s *searcher) narrow(e *exception, features []feature, at *engine.Fight) {
	values := measure(features, at)
	for _, i := range s.random.Perm(len(features)) {
		if values[i] > 0 {
			features[i].require(e, int(values[i]))
			return
		}
	}
}

// nudge moves one of the thresholds on HP in some conditions, if they have any.
func (s *searcher) nudge(c *engine.Conditions) {
	const reach = 15
	shares := [...]*engine.Ratio{&c.HPBelow, &c.OpponentHPBelow, &c.HPAtLeast, &c.OpponentHPAtLeast}
	for _, i := range s.random.Perm(len(shares)) {
		if share := shares[i]; *share > 0 {
			*share = engine.Ratio(min(max(int(*share/percent)-reach+s.random.IntN(2*reach+1), 1), 100)) * percent
			return
		}
	}
}

// anyChoice changes the stance, the action or both.
func (s *searcher) anyChoice(at *engine.Fight) engine.Choice {
	switch s.random.IntN(5) {
	case 0:
		return engine.Choice{Stance: s.anyStance()}
	case 1:
		return engine.Choice{Slot: s.anySlot(at)}
	case 2:
		return engine.Choice{Stance: s.anyStance(), Slot: s.incumbent.Choose(at).Slot}
	}
	return engine.Choice{Stance: s.anyStance(), Slot: s.anySlot(at)}
}

func (s *searcher) anyStance() engine.Stance {
	return engine.Stance(1 + s.random.IntN(s.stances-1))
}

// anySlot returns an action that is legal in a state. Flight wins no fight, so it is left out.
func (s *searcher) anySlot(at *engine.Fight) engine.Slot {
	for {
		slot := engine.Slot(s.random.IntN(len(s.player.Actions)))
		if slot != engine.FleeSlot && at.Match.Legal(&at.State, engine.Player, slot) {
			return slot
		}
	}
}

func (s *searcher) anyAbility() engine.Slot {
	return engine.FirstAbility + engine.Slot(s.random.IntN(len(s.player.Abilities)))
}

func (s *searcher) isAbility(slot engine.Slot) bool {
	return slot >= engine.FirstAbility && slot < s.player.FirstItem
}
