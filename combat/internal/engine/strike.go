package engine

// strike carries out one hit of a side's strike.
func (m *Match) strike(s *State, side Side, hp Pair, c Chance, log *Log) (change Change) {
	slot, target, turn := s.Plan[side].Slot, side.Other(), &log.Turns[side]
	a := &m.Fighters[side].Actions[slot]
	heal := 0
	switch {
	case slot == AttackSlot: // it costs nothing and has no effects
		turn.Events |= Acted
	case s.Hits == 0:
		m.invoke(s, side, slot, c, log)
		heal = a.heals
	case s.Order == Simultaneous && (hp.Of(target) == 0 || s.Recoiled && hp.Of(side) == 0):
		// In any other order the fight has already ended.
		s.endStrike(side, log)
		return change
	}
	damage, recoil, landed := m.rollHit(s, side, a, c, turn)
	if landed {
		damage = m.absorb(s, target, damage, log)
		if slot != AttackSlot {
			heal += a.drained(damage, turn)
			m.afflict(s, side, slot, c, log)
		}
		if s.Sides[target].Riposte != Idle {
			recoil = m.riposte(s, target, turn)
		}
	}
	if s.Hits++; s.Hits < a.Hits {
		s.Recoiled = recoil > 0 && s.Order == Simultaneous
	} else {
		s.endStrike(side, log)
	}
	if recoil > 0 {
		recoil = m.absorb(s, side, recoil, log)
	}
	turn.Damage += damage
	turn.Recoil += recoil
	if side == Player {
		return Change{Heal: Pair{Player: heal}, Harm: Pair{recoil, damage}}
	}
	return Change{Heal: Pair{Enemy: heal}, Harm: Pair{damage, recoil}}
}

func (s *State) endStrike(side Side, log *Log) {
	s.Plan[side].Slot, s.Hits, s.Recoiled = Idle, 0, false
	s.sufferStun(side.Other(), log)
	s.advance()
}

// rollHit makes one attempt to hit, and returns its damage or that of the
// counter. Saved fights rely on the order of its random draws: dodge, block,
// crit, damage. A stance that cannot dodge or block makes no draw for that.
func (m *Match) rollHit(s *State, side Side, a *Action, c Chance, turn *Turn) (damage, recoil int, landed bool) {
	target := side.Other()
	stance := &m.Rules.Stances[s.Plan[target].Stance]
	if stance.Dodge > 0 && c.Happens(m.DodgeOdds(s, target)) {
		turn.Events |= Dodged
		turn.Dodges++
		return 0, m.Retaliation(s, target, m.Rules.Counter), false
	}
	if stance.Block > 0 && c.Happens(m.BlockOdds(s, target)) {
		turn.Events |= Blocked
		turn.Blocks++
		return 0, 0, false
	}
	critical := c.Happens(m.CritOdds(s, side))
	turn.Events |= Hit
	turn.Hits++
	damage = max(c.Damage(m.Rules.Spread(m.BaseDamage(s, side, a))), m.Rules.MinDamage)
	if critical {
		turn.Events |= Critical
		turn.Crits++
		damage = m.Rules.Critical(damage)
	}
	return damage, 0, true
}

// drained returns the HP that a hit drains, from the damage that got past any absorb.
func (a *Action) drained(damage int, turn *Turn) int {
	if a.Drain == 0 {
		return 0
	}
	turn.Events |= Drained
	return Points(damage).Times(a.Drain).Floor()
}

// riposte spends a side's riposte, and returns its damage.
func (m *Match) riposte(s *State, side Side, attacker *Turn) int {
	slot := s.Sides[side].Riposte
	s.Sides[side].Riposte = Idle
	attacker.Events |= Riposted
	attacker.Riposte, attacker.RiposteDamage = slot, m.Retaliation(s, side, m.Fighters[side].Actions[slot].Riposte)
	return attacker.RiposteDamage
}

// CritOdds returns the chance that a side's hit is critical, in the stances of s.Plan.
func (m *Match) CritOdds(s *State, side Side) Odds {
	return m.Rules.CritOdds(m.modified(s, side, Luck, Points(m.Fighters[side].Luck)), s.Plan[side].Stance)
}

// BlockOdds returns the chance that a side blocks, in the stances of s.Plan.
func (m *Match) BlockOdds(s *State, side Side) Odds {
	return m.Rules.BlockOdds(s.Plan[side].Stance, m.Fighters[side].BlockBonus)
}

// BaseDamage returns the damage of a side's strike before variance and crits,
// in the stances of s.Plan. It is 0 if defence outweighs attack.
func (m *Match) BaseDamage(s *State, side Side, a *Action) Fixed {
	attack := m.modified(s, side, ATK, a.halves[s.Plan[side].Stance].attack)
	defence := m.modified(s, side.Other(), DEF, a.halves[s.Plan[side.Other()].Stance].defence)
	base := max(0, attack-defence)
	if side == Player || m.Duel {
		return base.Times(m.interaction(s, side).Damage)
	}
	return base
}

// DodgeOdds returns the chance that a side dodges, in the stances of s.Plan.
func (m *Match) DodgeOdds(s *State, side Side) Odds {
	tracking := Whole
	if side == Enemy || m.Duel {
		tracking = m.interaction(s, side.Other()).Dodge
	}
	own, other := m.speed(s, side), m.speed(s, side.Other())
	return m.Rules.DodgeOdds(s.Plan[side].Stance, own, other, tracking, m.Fighters[side].DodgeBonus)
}

// Retaliation returns the damage of a side's counter or riposte.
func (m *Match) Retaliation(s *State, side Side, multiplier Ratio) int {
	return m.Rules.Retaliation(m.modified(s, side, ATK, m.Fighters[side].atk), multiplier)
}

// interaction returns that of the stances in s.Plan, for a side's own strike.
func (m *Match) interaction(s *State, side Side) *Interaction {
	return &m.Rules.Interactions[s.Plan[side].Stance][s.Plan[side.Other()].Stance]
}
