package engine

// Pending is what one duellist's simultaneous strike has come to so far. It
// reaches the fighters only when both strikes have been worked out.
type Pending struct {
	Damage, Recoil int // before any absorb
	Drain          int
	Landed         [maxApplications]uint8 // the times that each of the action's Applies has
	Slot           Slot
	Stuns          bool
	Riposted       bool // it has spent the opponent's riposte
}

// clashing returns the side whose simultaneous strike is being worked out.
func (s *State) clashing() Side {
	if s.Plan[Player].Slot != Idle {
		return Player
	}
	return Enemy
}

// fatalHP returns the most HP at which each side would have fallen to the strike
// that is being worked out.
func (s *State) fatalHP() (hp Pair) {
	side := s.clashing()
	*hp.At(side) = s.Sides[side].pastAbsorb(s.Pending[side].Recoil)
	*hp.At(side.Other()) = s.Sides[side.Other()].pastAbsorb(s.Pending[side].Damage)
	return hp
}

// clash works out one hit of a duel's simultaneous strikes, and after the last applies them all.
func (m *Match) clash(s *State, hp Pair, c Chance, log *Log) Change {
	side := s.clashing()
	slot, pending := s.Plan[side].Slot, &s.Pending[side]
	a := &m.Fighters[side].Actions[slot]
	if s.Hits == 0 {
		m.pay(s, side, slot, log)
		pending.Slot = slot
		pending.count(a.roll(true, c, &log.Turns[side]))
	}
	if fatal := s.fatalHP(); s.Hits == 0 || hp.Player > fatal.Player && hp.Enemy > fatal.Enemy {
		m.clashHit(s, side, a, c, &log.Turns[side])
		if s.Hits++; s.Hits < a.Hits {
			return Change{}
		}
	}
	s.Hits, s.Plan[side].Slot = 0, Idle
	if side == Player {
		return Change{}
	}
	return m.settle(s, log)
}

func (p *Pending) count(landed uint8) {
	for i := range p.Landed {
		p.Landed[i] += landed >> i & 1
	}
}

// clashHit adds one hit to a side's Pending. It is rolled on a copy of the state
// that has the statuses of this strike, and none of the other's.
func (m *Match) clashHit(s *State, side Side, a *Action, c Chance, turn *Turn) {
	pending, target, alone := &s.Pending[side], side.Other(), *s
	m.landPending(&alone, side, true)
	m.landPending(&alone, side, false)
	damage, recoil, landed := m.rollHit(&alone, side, a, c, turn)
	if landed {
		before := s.Sides[target].pastAbsorb(pending.Damage)
		pending.Damage += damage
		pending.Drain += a.drained(s.Sides[target].pastAbsorb(pending.Damage)-before, turn)
		statuses := a.roll(false, c, turn)
		pending.count(statuses)
		m.landAll(&alone, side, a, statuses)
		if a.Stun {
			pending.Stuns, turn.Events = true, turn.Events|Stunned
		}
		if !pending.Riposted && alone.Sides[target].Riposte != Idle {
			pending.Riposted, recoil = true, m.riposte(&alone, target, turn)
		}
	}
	pending.Recoil += recoil
}

// landPending lands a side's pending statuses on itself, or on its opponent.
func (m *Match) landPending(s *State, side Side, onSelf bool) {
	pending := &s.Pending[side]
	a := &m.Fighters[side].Actions[pending.Slot]
	for i, application := range a.Applies {
		for n := pending.Landed[i]; n > 0 && application.OnSelf == onSelf; n-- {
			m.land(s, application.Bearer(side), a.effects[i])
		}
	}
}

// settle applies both simultaneous strikes. Each step is done for both sides
// before the next, so that neither has the first turn.
func (m *Match) settle(s *State, log *Log) (change Change) {
	for side := range Side(2) {
		own, other := &s.Pending[side], &s.Pending[side.Other()]
		hits, recoil := &log.Turns[side.Other()].Damage, &log.Turns[side].Recoil
		*hits = m.absorb(s, side, other.Damage, log)
		*recoil = m.absorb(s, side, own.Recoil, log)
		a := &m.Fighters[side].Actions[own.Slot]
		*change.Heal.At(side), *change.Harm.At(side), *s.Healing.At(side) = a.heals, *hits+*recoil, own.Drain
		if other.Riposted {
			s.Sides[side].Riposte = Idle
		}
		s.armRiposte(side, a, own.Slot)
		s.Sides[side].Stunned = other.Stuns
		m.landPending(s, side, true)
	}
	for side := range Side(2) {
		m.landPending(s, side, false)
	}
	s.Pending = [2]Pending{}
	if s.advance(); s.Healing != (Pair{}) {
		s.Stage = Drain
	}
	return change
}
