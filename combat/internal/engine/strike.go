package engine

// strike carries out a side's strike. Saved fights rely on the order of its
// random draws: dodge, block, crit, damage.
func (m *Match) strike(s *State, side Side, c Chance, log *Log) Change {
	attacker, turn := &m.Fighters[side], &log.Turns[side]
	slot := s.take(side, log)
	a := &attacker.Actions[slot]
	if slot != AttackSlot { // a basic attack costs nothing and has no effects
		m.invoke(s, side, slot, log)
	}
	if !m.avoid(s, side.Other(), c, turn) {
		critical := c.Happens(m.Rules.CritOdds(attacker.Luck, s.Plan[side].Stance))
		turn.Events |= Hit
		turn.Damage = max(c.Damage(m.Rules.Spread(m.BaseDamage(s, side, a))), m.Rules.MinDamage)
		if critical {
			turn.Events |= Critical
			turn.Damage = m.Rules.Critical(turn.Damage)
		}
		m.afflict(s, side, slot, log)
		m.riposte(s, side.Other(), turn)
	}
	s.advance()
	if side == Player {
		return Change{Heal: Pair{Player: a.heals}, Harm: Pair{turn.Recoil, turn.Damage}}
	}
	return Change{Heal: Pair{Enemy: a.heals}, Harm: Pair{turn.Damage, turn.Recoil}}
}

// avoid lets a side try to dodge a strike, and then to block it, and reports
// whether it did either. A stance that can do neither makes no random draw.
func (m *Match) avoid(s *State, side Side, c Chance, attacker *Turn) bool {
	stance := s.Plan[side].Stance
	if m.Rules.Stances[stance].Dodge > 0 && c.Happens(m.DodgeOdds(s, side)) {
		attacker.Events |= Dodged
		attacker.Recoil = m.Retaliation(s, side, m.Rules.Counter)
		return true
	}
	if block := m.Rules.BlockOdds(stance, m.Fighters[side].BlockBonus); block.In > 0 && c.Happens(block) {
		attacker.Events |= Blocked
		return true
	}
	return false
}

// riposte spends a side's riposte on the attacker, if it has one ready.
func (m *Match) riposte(s *State, side Side, attacker *Turn) {
	if slot := s.Sides[side].Riposte; slot != Idle {
		attacker.Events |= Riposted
		attacker.Recoil = m.Retaliation(s, side, m.Fighters[side].Actions[slot].Riposte)
		s.Sides[side].Riposte = Idle
	}
}

// BaseDamage returns the damage of a side's strike before variance and crits,
// in the stances of s.Plan. It is 0 if defence outweighs attack.
func (m *Match) BaseDamage(s *State, side Side, a *Action) Fixed {
	attack := m.modified(s, side, ATK, a.attack[s.Plan[side].Stance])
	defence := m.modified(s, side.Other(), DEF, a.defence[s.Plan[side.Other()].Stance])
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
	return m.Rules.Retaliation(m.modified(s, side, ATK, m.Fighters[side].atk), multiplier)
}

func (m *Match) interaction(s *State) *Interaction {
	return &m.Rules.Interactions[s.Plan[Player].Stance][s.Plan[Enemy].Stance]
}
