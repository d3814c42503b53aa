package engine

// take removes a side's action from the plan, to carry it out, and starts the
// record of its turn afresh.
func (s *State) take(side Side, log *Log) Slot {
	slot := s.Plan[side].Slot
	s.Plan[side].Slot = Idle
	log.Turns[side] = Turn{Choice: log.Turns[side].Choice, Events: Acted}
	return slot
}

// invoke pays for an action, and applies what it does to its user, apart from healing.
func (m *Match) invoke(s *State, side Side, slot Slot, log *Log) {
	f, own := &m.Fighters[side], &s.Sides[side]
	a := f.Actions[slot].Ability
	if side == Player {
		s.Stamina = min(s.Stamina-a.Stamina+a.RestoreStamina, f.MaxStamina)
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

// sufferStun cancels the action of a side that begins the round stunned.
func (s *State) sufferStun(side Side, log *Log) {
	if s.Sides[side].Stunned {
		s.Sides[side].Stunned = false
		s.loseAction(side, log)
	}
}

// sufferPoison counts down any poison, and returns its damage.
func (c *Condition) sufferPoison(opponent *Fighter) int {
	if c.Poison == Idle {
		return 0
	}
	damage := opponent.Actions[c.Poison].PoisonDamage
	if c.PoisonRounds--; c.PoisonRounds == 0 {
		c.Poison = Idle
	}
	return damage
}
