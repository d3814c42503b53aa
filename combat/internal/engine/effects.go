package engine

// invoke pays for an action, and applies what it does to its user, apart from healing.
func (m *Match) invoke(s *State, side Side, slot Slot, c Chance, log *Log) {
	m.pay(s, side, slot, log)
	a := &m.Fighters[side].Actions[slot]
	m.landAll(s, side, a, a.roll(true, c, &log.Turns[side]))
	s.armRiposte(side, a, slot)
}

// pay does the part of invoke that cannot alter a strike by either side.
func (m *Match) pay(s *State, side Side, slot Slot, log *Log) {
	f, own := &m.Fighters[side], &s.Sides[side]
	a := &f.Actions[slot]
	log.Turns[side].Events |= Acted
	own.Stamina = min(own.Stamina-a.Cost+a.RestoreStamina, f.MaxStamina)
	if slot >= f.FirstItem {
		own.Charges[slot-f.FirstItem]--
	}
	if a.Cooldown > 0 {
		own.Cooldowns.Set(slot, a.Cooldown+1) // this round's end counts one off
	}
	if a.CurePoison && m.cure(s, side) {
		log.Turns[side].Events |= Cured
	}
	switch {
	case !a.Reveal:
	case m.Duel:
		s.Sides[side.Other()].Bound = s.Plan[side.Other()].Stance
		log.Turns[side].Events |= Feinted
	case side == Player:
		s.Revealing = true
	}
}

func (s *State) armRiposte(side Side, a *Action, slot Slot) {
	if a.Riposte > 0 {
		s.Sides[side].Riposte = slot
	}
}

// afflict applies what a side's action does to its opponent, apart from damage.
func (m *Match) afflict(s *State, side Side, slot Slot, c Chance, log *Log) {
	a, turn := &m.Fighters[side].Actions[slot], &log.Turns[side]
	if len(a.Applies) > 0 {
		m.landAll(s, side, a, a.roll(false, c, turn))
	}
	if a.Stun {
		turn.Events |= Stunned
		s.Sides[side.Other()].Stunned = true
	}
}

// roll returns a bit for each of the Applies that lands, of those on the user
// or of those on its opponent. One that is certain makes no random draw.
func (a *Action) roll(onSelf bool, c Chance, turn *Turn) (landed uint8) {
	for i, application := range a.Applies {
		if application.OnSelf == onSelf && (application.Chance == Whole || c.Happens(application.Chance.Odds())) {
			landed |= 1 << i
			if application.Status.Form == PoisonForm {
				turn.Events |= Poisoned
			}
		}
	}
	turn.Landed |= landed
	return landed
}

// landAll lands the Applies that roll picked.
func (m *Match) landAll(s *State, side Side, a *Action, landed uint8) {
	for i := 0; landed != 0; i, landed = i+1, landed>>1 {
		if landed&1 != 0 {
			m.land(s, a.Applies[i].Bearer(side), a.effects[i])
		}
	}
}

// Bearer returns the side on which the status lands.
func (a Application) Bearer(caster Side) Side {
	if a.OnSelf {
		return caster
	}
	return caster.Other()
}

// loseAction cancels a side's action, which spends any stun.
func (s *State) loseAction(side Side, log *Log) {
	s.Plan[side].Slot, s.Sides[side].Stunned = Idle, false
	log.Turns[side].Events |= LostAction
}

// sufferStun cancels the action of a side that has just been stunned, unless it
// is already done or simultaneous. The stun then waits for the next round.
func (s *State) sufferStun(side Side, log *Log) {
	if s.Sides[side].Stunned && s.Plan[side].Slot != Idle && s.Order != Simultaneous {
		s.loseAction(side, log)
	}
}
