package engine

// carryOut takes a side's action off the plan, pays for it, and applies what it
// does to its user, apart from healing.
func (m *Match) carryOut(s *State, side Side, log *Log) (Slot, *Action) {
	slot := s.Plan[side].Slot
	s.Plan[side].Slot = Idle
	log.Turns[side].Events |= Acted
	a := &m.Fighters[side].Actions[slot]
	if slot != AttackSlot {
		m.invoke(s, side, slot, log)
	}
	return slot, a
}

func (m *Match) invoke(s *State, side Side, slot Slot, log *Log) {
	f, own := &m.Fighters[side], &s.Sides[side]
	a := &f.Actions[slot]
	if side == Player {
		s.Stamina = min(s.Stamina-a.Cost+a.RestoreStamina, f.MaxStamina)
		s.Revealing = a.Reveal
		if slot >= f.FirstItem {
			s.Charges[slot-f.FirstItem]--
		}
	}
	if a.Cooldown > 0 {
		own.Cooldowns.Set(slot, a.Cooldown+1) // this round's end counts one off
	}
	if a.Modifier.Rounds > 0 && !a.Modifier.OnOpponent {
		own.Modifiers.Set(slot, a.Modifier.Rounds)
	}
	if a.Riposte > 0 {
		own.Riposte = slot
	}
	if a.CurePoison && own.Poison != Idle {
		own.Poison, own.PoisonRounds = Idle, 0
		log.Turns[side].Events |= Cured
	}
}

// afflict applies what a side's action does to its opponent, apart from damage.
func (m *Match) afflict(s *State, side Side, slot Slot, log *Log) {
	a, target := m.Fighters[side].Actions[slot].Ability, side.Other()
	if a.Modifier.OnOpponent {
		s.Sides[side].Modifiers.Set(slot, a.Modifier.Rounds)
	}
	if a.PoisonRounds > 0 {
		s.Sides[target].Poison, s.Sides[target].PoisonRounds = slot, a.PoisonRounds
		log.Turns[side].Events |= Poisoned
	}
	if !a.Stun {
		return
	}
	log.Turns[side].Events |= Stunned
	if s.Plan[target].Slot == Idle || s.Order == Simultaneous {
		s.Sides[target].Stunned = true
	} else {
		s.loseAction(target, log)
	}
}

func (s *State) loseAction(side Side, log *Log) {
	s.Plan[side].Slot = Idle
	log.Turns[side].Events |= LostAction
}
