package engine

// Run carries out s.Stage, moves s to the next stage, and returns what that
// does to HP. Before Open, the caller puts a legal choice in s.Plan[Player].
// Phase matters only to a stage that ReadsPhase.
func (m *Match) Run(s *State, phase int, c Chance, log *Log) Change {
	switch s.Stage {
	case Open:
		return m.open(s, phase, c, log)
	case PlayerStrike:
		return m.strike(s, Player, c, log)
	case EnemyStrike:
		return m.strike(s, Enemy, c, log)
	case Close:
		return m.close(s, log)
	case Reveal:
		m.reveal(s, phase, c)
	case AfterEscape:
	}
	return Change{}
}

// open makes the enemy's choice, applies stuns and support actions, and sets the
// order of the strikes.
func (m *Match) open(s *State, phase int, c Chance, log *Log) Change {
	choice := m.enemyChoice(s, phase, c)
	s.Plan[Enemy], log.Turns[Enemy].Choice = choice, choice
	s.sufferStun(Player, log)
	s.sufferStun(Enemy, log)

	var change Change
	if m.supports(s, Player) {
		change.Heal.Player = m.support(s, Player, c, log)
	}
	if m.supports(s, Enemy) && s.Stage != AfterEscape {
		change.Heal.Enemy = m.support(s, Enemy, c, log)
	}

	log.Order = order(m.speed(s, Player), m.speed(s, Enemy))
	if s.Stage != AfterEscape {
		s.Order = log.Order
		s.advance()
	}
	return change
}

// supports reports whether a side has yet to take an action that strikes nobody.
func (m *Match) supports(s *State, side Side) bool {
	slot := s.Plan[side].Slot
	return slot != Idle && m.Fighters[side].Actions[slot].Multiplier == 0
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
	slot := s.take(side, log)
	m.invoke(s, side, slot, log)
	m.afflict(s, side, slot, log)
	if slot == FleeSlot && c.Happens(m.Rules.FleeOdds(m.speed(s, side), m.speed(s, side.Other()))) {
		log.Turns[side].Events |= Escaped
		s.Stage = AfterEscape
	}
	return m.Fighters[side].Actions[slot].heals
}

func order(player, enemy Fixed) TurnOrder {
	switch {
	case player > enemy:
		return PlayerFirst
	case player < enemy:
		return EnemyFirst
	}
	return Simultaneous
}

// advance moves to the next strike that somebody has left, or else to Close.
func (s *State) advance() {
	player, enemy := s.Plan[Player].Slot != Idle, s.Plan[Enemy].Slot != Idle
	switch {
	case player && (s.Order != EnemyFirst || !enemy):
		s.Stage = PlayerStrike
	case enemy:
		s.Stage = EnemyStrike
	default:
		s.Stage, s.Order = Close, 0
		s.Plan[Player].Stance, s.Plan[Enemy].Stance = 0, 0
	}
}

// close applies poison, counts the timers down and regenerates stamina.
func (m *Match) close(s *State, log *Log) Change {
	player, enemy := &s.Sides[Player], &s.Sides[Enemy]
	harm := Pair{player.sufferPoison(&m.Fighters[Enemy]), enemy.sufferPoison(&m.Fighters[Player])}
	log.Turns[Player].Poison, log.Turns[Enemy].Poison = harm.Player, harm.Enemy
	player.Cooldowns.tick()
	player.Modifiers.tick()
	enemy.Cooldowns.tick()
	enemy.Modifiers.tick()
	s.Stamina = min(s.Stamina+int32(m.Rules.StaminaRegen), m.Fighters[Player].MaxStamina)
	s.Stage = Open
	if s.Revealing {
		s.Stage = Reveal
	}
	return Change{Harm: harm}
}

func (m *Match) reveal(s *State, phase int, c Chance) {
	s.Revealed = c.Stance(&m.Fighters[Enemy].Archetype.Phases[phase].Stances)
	s.Stage, s.Revealing = Open, false
}
