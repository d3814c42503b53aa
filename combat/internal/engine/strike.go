package engine

func (m *Match) strike(s *State, side Side, c Chance, log *Log) Change {
	side &= 1 // spares the bounds checks
	slot := s.take(side, log)
	if slot != AttackSlot {
		m.invoke(s, side, slot, log)
	}
	r, turn, target := m.Rules, &log.Turns[side], side.Other()
	a := &m.Fighters[side].Actions[slot]
	facing := s.Plan[target].Stance
	var damage, recoil int

	switch block := m.Fighters[target].block[facing]; {
	case r.Stances[facing].Dodge > 0 && c.Happens(m.DodgeOdds(s, target)):
		turn.Events |= Dodged
		recoil = m.Retaliation(s, target, r.Counter)
	case block.In > 0 && c.Happens(block):
		turn.Events |= Blocked
	default:
		turn.Events |= Hit
		damage = max(r.MinDamage, c.Between(r.Spread(m.BaseDamage(s, side, a))))
		if c.Happens(m.Fighters[side].crit[s.Plan[side].Stance]) {
			turn.Events |= Critical
			damage = r.Critical(damage)
		}
		if slot != AttackSlot {
			m.afflict(s, side, slot, log)
		}
		if armed := s.Sides[target].Riposte; armed != Idle {
			s.Sides[target].Riposte = Idle
			turn.Events |= Riposted
			recoil = m.Retaliation(s, target, m.Fighters[target].Actions[armed].Riposte)
		}
	}

	turn.Damage, turn.Recoil = damage, recoil
	s.advance()
	if side == Player {
		return Change{Heal: Pair{Player: a.heals}, Harm: Pair{recoil, damage}}
	}
	return Change{Heal: Pair{Enemy: a.heals}, Harm: Pair{damage, recoil}}
}

// BaseDamage returns the damage of a side's strike before variance and crits,
// in the stances of s.Plan. It is 0 if defence outweighs attack.
func (m *Match) BaseDamage(s *State, side Side, a *Action) Fixed {
	side &= 1
	attack, defence := a.attack[s.Plan[side].Stance], a.defence[s.Plan[side.Other()].Stance]
	if set := &m.Fighters[side].modifiers[ATK]; s.anyRunning(set) {
		attack = m.modified(s, set, attack)
	}
	if set := &m.Fighters[side.Other()].modifiers[DEF]; s.anyRunning(set) {
		defence = m.modified(s, set, defence)
	}
	base := max(0, attack-defence)
	if side == Player {
		return base.Times(m.interaction(s).Damage)
	}
	return base
}

// DodgeOdds returns the chance that a side dodges, in the stances of s.Plan.
func (m *Match) DodgeOdds(s *State, side Side) Odds {
	tracking := Whole
	if side == Enemy {
		tracking = m.interaction(s).Dodge
	}
	own, other := m.speed(s, side), m.speed(s, side.Other())
	return m.Rules.DodgeOdds(s.Plan[side].Stance, own, other, tracking, m.Fighters[side].DodgeBonus)
}

// Retaliation returns the damage of a side's counter or riposte.
func (m *Match) Retaliation(s *State, side Side, multiplier Ratio) int {
	f := &m.Fighters[side]
	return m.Rules.Retaliation(m.modified(s, &f.modifiers[ATK], f.atk), multiplier)
}

func (m *Match) interaction(s *State) *Interaction {
	return &m.Rules.Interactions[s.Plan[Player].Stance][s.Plan[Enemy].Stance]
}
