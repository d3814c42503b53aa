package engine

// Run carries out s.Stage, moves s to the next stage, and returns what that
// does to HP. Before Open, the caller puts a legal choice in s.Plan[Player].
// Phase matters only to a stage that ReadsPhase.
func (m *Match) Run(s *State, phase int, c Chance, log *Log) Change {
	switch s.Stage {
	case Open:
		return m.open(s, phase, c, log)
	case FirstStrike, SecondStrike:
		change := m.strike(s, s.striker(), c, log)
		s.advance()
		return change
	case Close:
		return m.close(s, log)
	case Reveal:
		s.Revealed = c.Stance(&m.Fighters[Enemy].Archetype.Phases[phase].Stances)
		s.Stage, s.Revealing = Open, false
	case Escaped:
	}
	return Change{}
}

func (m *Match) open(s *State, phase int, c Chance, log *Log) Change {
	s.Plan[Enemy] = m.enemyChoice(s, phase, c)
	for side := range Side(2) {
		log.Turns[side].Choice = s.Plan[side]
		if s.Sides[side].Stunned {
			s.Sides[side].Stunned = false
			s.loseAction(side, log)
		}
	}
	var change Change
	for side := range Side(2) {
		if slot := s.Plan[side].Slot; s.Stage == Open && slot != Idle && !m.Fighters[side].Actions[slot].strikes {
			change.Heal = change.Heal.with(side, m.support(s, side, c, log))
		}
	}
	log.Order = order(m.speed(s, Player), m.speed(s, Enemy))
	if s.Stage == Open {
		s.Order = log.Order
		s.advance()
	}
	return change
}

func (m *Match) enemyChoice(s *State, phase int, c Chance) Choice {
	p := &m.Fighters[Enemy].Archetype.Phases[phase]
	stance := s.Revealed
	s.Revealed = 0
	if stance == 0 {
		stance = c.Stance(&p.Stances)
	}
	for _, try := range p.Tries {
		if s.Sides[Enemy].Cooldowns.left[try.Slot] == 0 && c.Happens(Odds{uint64(try.Chance), uint64(Whole)}) {
			return Choice{stance, try.Slot}
		}
	}
	return Choice{stance, AttackSlot}
}

// support carries out an action that strikes nobody, and returns the HP it heals.
func (m *Match) support(s *State, side Side, c Chance, log *Log) int {
	slot, a := m.carryOut(s, side, log)
	m.afflict(s, side, slot, log)
	if slot == FleeSlot && c.Happens(m.Rules.FleeOdds(m.speed(s, side), m.speed(s, side.Other()))) {
		log.Turns[side].Events |= Fled
		s.Stage = Escaped
	}
	return a.heals
}

func order(player, enemy Fixed) Order {
	switch {
	case player > enemy:
		return PlayerFirst
	case player < enemy:
		return EnemyFirst
	}
	return Simultaneous
}

// striker returns whose strike the current stage is.
func (s *State) striker() Side {
	if (s.Stage == FirstStrike) == (s.Order == EnemyFirst) {
		return Enemy
	}
	return Player
}

// advance moves to the next strike that somebody has left, or else to Close.
func (s *State) advance() {
	for s.Stage++; s.Stage < Close; s.Stage++ {
		if s.Plan[s.striker()].Slot != Idle {
			return
		}
	}
	s.Plan, s.Order = [2]Choice{}, 0
}

func (m *Match) close(s *State, log *Log) Change {
	var change Change
	for side := range Side(2) {
		own := &s.Sides[side]
		if own.Poison != Idle {
			damage := m.Fighters[side.Other()].Actions[own.Poison].PoisonDamage
			log.Turns[side].Poison = damage
			change.Harm = change.Harm.with(side, damage)
			if own.PoisonRounds--; own.PoisonRounds == 0 {
				own.Poison = Idle
			}
		}
		own.Cooldowns.tick()
		own.Modifiers.tick()
	}
	s.Stamina = min(s.Stamina+int32(m.Rules.StaminaRegen), m.Fighters[Player].MaxStamina)
	s.Stage = Open
	if s.Revealing {
		s.Stage = Reveal
	}
	return change
}
