package engine

// Pair is a number for each side.
type Pair struct{ Player, Enemy int }

func (p Pair) less(harm Pair) Pair {
	return Pair{max(0, p.Player-harm.Player), max(0, p.Enemy-harm.Enemy)}
}

// Change is what a stage does to HP: first Heal, then Harm.
type Change struct{ Heal, Harm Pair }

// Phase returns the index of the enemy's phase at some HP.
func (m *Match) Phase(enemyHP int) int {
	phase := 0
	for _, limit := range m.phaseHP {
		if enemyHP <= limit {
			phase++
		}
	}
	return phase
}

// Apply returns HP after a change. Each side's depends only on its own.
func (m *Match) Apply(hp Pair, c Change) Pair {
	return m.heal(hp, c.Heal).less(c.Harm)
}

// heal does not revive a fighter that a simultaneous strike has taken to 0 HP.
func (m *Match) heal(hp, by Pair) Pair {
	if hp.Player > 0 {
		hp.Player = min(hp.Player+by.Player, m.Fighters[Player].MaxHP)
	}
	if hp.Enemy > 0 {
		hp.Enemy = min(hp.Enemy+by.Enemy, m.Fighters[Enemy].MaxHP)
	}
	return hp
}

// Outcome returns how the fight stands once a stage's change has been applied.
// Between two simultaneous strikes it is Ongoing, whatever the HP.
func (s *State) Outcome(hp Pair) Outcome {
	switch {
	case s.Stage == AfterEscape:
		return Fled
	case hp.Player > 0 && hp.Enemy > 0, s.Stage == EnemyStrike && s.Order == Simultaneous:
		return Ongoing
	case hp.Player == 0:
		return Defeat
	}
	return Victory
}

// Fight is a fight in progress. Assignment copies it.
type Fight struct {
	Match   *Match
	State   State
	HP      Pair
	Round   int
	Outcome Outcome
	Dice    Dice
}

// Play plays one round of an ongoing fight, from the player's legal choice.
func (f *Fight) Play(choice Choice, log *Log) {
	m, s := f.Match, &f.State
	s.Plan[Player], log.Turns[Player].Choice = choice, choice
	for {
		phase := 0
		if s.Stage.ReadsPhase() {
			phase = m.Phase(f.HP.Enemy)
		}
		change := m.Run(s, phase, &f.Dice, log)
		if change.Heal != (Pair{}) {
			healed := m.heal(f.HP, change.Heal)
			log.Healed.Player += healed.Player - f.HP.Player
			log.Healed.Enemy += healed.Enemy - f.HP.Enemy
			f.HP = healed
		}
		f.HP = f.HP.less(change.Harm)
		if f.Outcome = s.Outcome(f.HP); f.Outcome != Ongoing {
			return
		}
		if s.Stage == Open {
			f.Round++
			return
		}
	}
}

// Sealed is a Fight with no exported field. Package combat defines its own
// Fight as this type, so that only importers of this package can see inside:
//
//	inner := (*engine.Sealed)(fight).Open()
type Sealed struct{ fight Fight }

// Open returns the Fight within.
func (s *Sealed) Open() *Fight { return &s.fight }
