package engine

// Run carries out s.Stage, moves s to the next stage, and returns what that
// does to HP. Before Open, the caller puts each player's legal choice in s.Plan.
// It may put any part of an enemy's there too; its archetype chooses the rest.
func (m *Match) Run(s *State, hp Pair, c Chance, log *Log) (change Change) {
	switch s.Stage {
	case Open:
		change.Heal = m.open(s, hp, c, log)
	case PlayerStrike:
		return m.strike(s, Player, hp, c, log)
	case EnemyStrike:
		return m.strike(s, Enemy, hp, c, log)
	case Clash:
		return m.clash(s, hp, c, log)
	case Drain:
		change.Heal, s.Healing, s.Stage = s.Healing, Pair{}, Close
	case Close:
		change.Harm = m.close(s, log)
	case Regenerate:
		change.Heal, s.Healing = s.Healing, Pair{}
		s.finishRound()
	case Reveal:
		s.Sides[Enemy].Bound = c.Stance(m.Phase(hp.Enemy).Stances)
		s.Stage, s.Revealing = Open, false
	case AfterEscape:
	}
	return change
}

// open completes the choices, applies stuns and support actions, and sets the
// order of the strikes. It returns the HP healed.
func (m *Match) open(s *State, hp Pair, c Chance, log *Log) (heal Pair) {
	s.bindStance(Player, log)
	s.bindStance(Enemy, log)
	if !m.Duel {
		m.chooseForEnemy(s, hp, c)
	}
	for side := range Side(2) {
		log.Turns[side].Choice = s.Plan[side]
		if own := &s.Sides[side]; own.Stunned || own.Running > 0 && m.skips(s, side) {
			s.loseAction(side, log)
		}
	}
	if m.Duel {
		heal = m.supportTogether(s, c, log)
	} else {
		if m.supports(s, Player) {
			heal.Player = m.support(s, Player, c, log)
		}
		if m.supports(s, Enemy) && s.Stage != AfterEscape {
			heal.Enemy = m.support(s, Enemy, c, log)
		}
	}
	log.Order = order(m.speed(s, Player), m.speed(s, Enemy))
	if s.Stage != AfterEscape {
		m.beginStrikes(s, log.Order)
	}
	return heal
}

// bindStance gives a side the stance that a feint holds it to, if any.
func (s *State) bindStance(side Side, log *Log) {
	bound := s.Sides[side].Bound
	if bound == 0 {
		return
	}
	if chosen := s.Plan[side].Stance; chosen != 0 && chosen != bound {
		log.Turns[side].Events |= Held
	}
	s.Plan[side].Stance, s.Sides[side].Bound = bound, 0
}

// chooseForEnemy fills in what s.Plan[Enemy] lacks, from the enemy's archetype.
func (m *Match) chooseForEnemy(s *State, hp Pair, c Chance) {
	phase, plan := m.Phase(hp.Enemy), &s.Plan[Enemy]
	if m.Fighters[Enemy].Archetype.Script != nil {
		s.LastChoice = s.Plan[Player]
	}
	if plan.Stance == 0 {
		plan.Stance = c.Stance(phase.Stances)
	}
	if plan.Slot != Idle {
		return
	}
	for _, try := range phase.Tries {
		if m.ready(try, s, hp) && c.Happens(try.Chance.Odds()) {
			plan.Slot = try.Slot
			return
		}
	}
	plan.Slot = AttackSlot
}

// EnemyChoices yields each choice that the enemy's phase can make, with its probability.
func (m *Match) EnemyChoices(s *State, hp Pair, yield func(Choice, float64) bool) {
	phase, bound := m.Phase(hp.Enemy), s.Sides[Enemy].Bound
	inEachStance := func(slot Slot, p float64) bool {
		if bound != 0 {
			return p == 0 || yield(Choice{bound, slot}, p)
		}
		for i, weight := range phase.Stances[1:] {
			if share := float64(weight) / float64(phase.Stances[0]); p*share > 0 && !yield(Choice{Stance(i + 1), slot}, p*share) {
				return false
			}
		}
		return true
	}
	rest := 1.0
	for _, try := range phase.Tries {
		if m.ready(try, s, hp) {
			if !inEachStance(try.Slot, rest*try.Chance.Float()) {
				return
			}
			rest *= (Whole - try.Chance).Float()
		}
	}
	inEachStance(AttackSlot, rest)
}

// ready reports whether an enemy's try is off cooldown, and its conditions hold.
func (m *Match) ready(try Try, s *State, hp Pair) bool {
	return s.Sides[Enemy].Cooldowns.left[try.Slot] == 0 && (try.If == nil || m.Holds(try.If, s, Enemy, hp, int(s.Elapsed)+1))
}

// supports reports whether a side has yet to take an action that strikes nobody.
func (m *Match) supports(s *State, side Side) bool {
	slot := s.Plan[side].Slot
	return slot != Idle && m.Fighters[side].Actions[slot].Multiplier == 0
}

// support carries out an action that strikes nobody, and returns the HP it heals.
func (m *Match) support(s *State, side Side, c Chance, log *Log) int {
	slot := s.Plan[side].Slot
	s.Plan[side].Slot = Idle
	m.invoke(s, side, slot, c, log)
	m.afflict(s, side, slot, c, log)
	s.sufferStun(side.Other(), log)
	m.flee(s, side, slot, c, log)
	return m.Fighters[side].Actions[slot].heals
}

// supportTogether carries out the support actions of a duel. Each step is done
// for both sides before the next, so that neither has the first turn.
func (m *Match) supportTogether(s *State, c Chance, log *Log) (heal Pair) {
	var slots [2]Slot
	for side := range Side(2) {
		if m.supports(s, side) {
			slots[side], s.Plan[side].Slot = s.Plan[side].Slot, Idle
			m.flee(s, side, slots[side], c, log)
		}
	}
	for side := range Side(2) {
		if slots[side] != Idle {
			m.invoke(s, side, slots[side], c, log)
			*heal.At(side) = m.Fighters[side].Actions[slots[side]].heals
		}
	}
	for side := range Side(2) {
		m.afflict(s, side, slots[side], c, log)
		s.sufferStun(side.Other(), log)
	}
	return heal
}

// flee rolls for an escape, if the action is an attempt at one.
func (m *Match) flee(s *State, side Side, slot Slot, c Chance, log *Log) {
	if slot == FleeSlot && c.Happens(m.FleeOdds(s, side)) {
		log.Turns[side].Events |= Escaped
		s.Stage, s.EnemyFled = AfterEscape, side == Enemy
	}
}

// FleeOdds returns the chance that a side escapes.
func (m *Match) FleeOdds(s *State, side Side) Odds {
	return m.Rules.FleeOdds(m.speed(s, side), m.speed(s, side.Other()))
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

// beginStrikes keeps the order only if both sides strike.
func (m *Match) beginStrikes(s *State, order TurnOrder) {
	if s.Plan[Player].Slot != Idle && s.Plan[Enemy].Slot != Idle {
		s.Order = order
	}
	if m.Duel && s.Order == Simultaneous {
		s.Stage = Clash
		return
	}
	s.advance()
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

// close counts the timers down, regenerates stamina, and returns the damage of statuses.
func (m *Match) close(s *State, log *Log) (harm Pair) {
	for side := range Side(2) {
		own := &s.Sides[side]
		if own.Running > 0 {
			*harm.At(side), *s.Healing.At(side) = m.tickStatuses(s, side, log)
		}
		own.Cooldowns.tick()
		own.Stamina = min(own.Stamina+int32(m.Rules.StaminaRegen), m.Fighters[side].MaxStamina)
	}
	s.Elapsed = min(s.Elapsed+1, m.maxElapsed)
	if s.Healing != (Pair{}) {
		s.Stage = Regenerate
	} else {
		s.finishRound()
	}
	return harm
}

func (s *State) finishRound() {
	s.Stage = Open
	if s.Revealing {
		s.Stage = Reveal
	}
}
