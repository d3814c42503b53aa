package engine

// strike carries out a side's strike.
func (m *Match) strike(s *State, side Side, c Chance, log *Log) Change {
	side &= 1 // spares the bounds checks
	attacker, defender, turn := &m.Fighters[side], &m.Fighters[side.Other()], &log.Turns[side]
	own, facing := s.Plan[side].Stance, s.Plan[side.Other()].Stance
	slot := s.take(side, log)
	a := &attacker.Actions[slot]
	if slot != AttackSlot {
		m.invoke(s, side, slot, log)
	}
	if defender.canAvoid[facing] {
		if recoil, avoided := m.avoid(s, side.Other(), c, turn); avoided {
			s.advance()
			return exchange(side, a.heals, 0, recoil)
		}
	}

	spread := a.spreads[(own-1)%Stances][(facing-1)%Stances]
	if s.anyRunning(&attacker.modifiers[ATK]) || s.anyRunning(&defender.modifiers[DEF]) {
		spread = m.Rules.Spread(m.BaseDamage(s, side, a))
	}
	damage, critical := c.Hit(spread, attacker.crit[own])
	damage = max(damage, m.Rules.MinDamage)
	events, greater := Acted|Hit, m.Rules.Critical(damage)
	if critical { // both values are ready, so this compiles to no branch
		events, damage = Acted|Hit|Critical, greater
	}
	turn.Events, turn.Damage = events, damage
	if a.afflicts {
		m.afflict(s, side, slot, log)
	}
	recoil := 0
	if s.Sides[side.Other()].Riposte != Idle {
		recoil = m.riposte(s, side.Other(), turn)
	}
	s.advance()
	return exchange(side, a.heals, damage, recoil)
}

// avoid lets a side try to dodge a strike, and then to block it.
func (m *Match) avoid(s *State, side Side, c Chance, attacker *Turn) (recoil int, avoided bool) {
	stance := s.Plan[side].Stance
	if m.Rules.Stances[stance].Dodge > 0 && c.Happens(m.DodgeOdds(s, side)) {
		attacker.Events |= Dodged
		attacker.Recoil = m.Retaliation(s, side, m.Rules.Counter)
		return attacker.Recoil, true
	}
	if block := m.Fighters[side].block[stance]; block.In > 0 && c.Happens(block) {
		attacker.Events |= Blocked
		return 0, true
	}
	return 0, false
}

// riposte spends a side's armed riposte, and returns its damage.
func (m *Match) riposte(s *State, side Side, attacker *Turn) int {
	attacker.Events |= Riposted
	attacker.Recoil = m.Retaliation(s, side, m.Fighters[side].Actions[s.Sides[side].Riposte].Riposte)
	s.Sides[side].Riposte = Idle
	return attacker.Recoil
}

// exchange is the change of a side that heals, deals damage and takes recoil.
func exchange(side Side, heal, damage, recoil int) Change {
	if side == Player {
		return Change{Heal: Pair{Player: heal}, Harm: Pair{recoil, damage}}
	}
	return Change{Heal: Pair{Enemy: heal}, Harm: Pair{damage, recoil}}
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
