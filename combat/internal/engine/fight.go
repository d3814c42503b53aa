package engine

// Pair is a number for each side.
type Pair struct{ Player, Enemy int }

func (p Pair) less(harm Pair) Pair {
	return Pair{max(0, p.Player-harm.Player), max(0, p.Enemy-harm.Enemy)}
}

// Change is what a stage does to HP: first Heal, then Harm.
type Change struct{ Heal, Harm Pair }

// Outcome is how a fight stands, numbered as in package combat.
type Outcome uint8

// The outcomes.
const (
	Ongoing Outcome = iota
	Victory
	Defeat
	Escape
)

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

// heal passes over a fighter that a simultaneous strike has already felled.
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
func (s *State) Outcome(hp Pair) Outcome {
	switch {
	case s.Stage == Escaped:
		return Escape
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
// It is a loop over Match.Run, Match.Apply and State.Outcome, unrolled for speed.
func (f *Fight) Play(choice Choice, log *Log) {
	m, s, c := f.Match, &f.State, Chance(&f.Dice)
	s.Plan[Player], log.Turns[Player].Choice = choice, choice
	if heal := m.open(s, m.Phase(f.HP.Enemy), c, log).Heal; heal != (Pair{}) {
		f.heal(heal, log)
	}
	for s.Stage == PlayerStrike || s.Stage == EnemyStrike {
		var change Change
		if s.Stage == PlayerStrike {
			change = m.strike(s, Player, c, log)
		} else {
			change = m.strike(s, Enemy, c, log)
		}
		if change.Heal != (Pair{}) {
			f.heal(change.Heal, log)
		}
		f.HP = f.HP.less(change.Harm)
		if f.Outcome = s.Outcome(f.HP); f.Outcome != Ongoing {
			return
		}
	}
	if s.Stage == Close {
		f.HP = f.HP.less(m.close(s, log).Harm)
	}
	if f.Outcome = s.Outcome(f.HP); f.Outcome != Ongoing {
		return
	}
	if s.Stage == Reveal {
		m.reveal(s, m.Phase(f.HP.Enemy), c)
	}
	f.Round++
}

func (f *Fight) heal(by Pair, log *Log) {
	before := f.HP
	f.HP = f.Match.heal(before, by)
	log.Healed.Player += f.HP.Player - before.Player
	log.Healed.Enemy += f.HP.Enemy - before.Enemy
}

// Sealed is a Fight with no exported field. Package combat defines its own
// Fight as this type, so that only importers of this package can see inside:
//
//	inner := (*engine.Sealed)(fight).Open()
type Sealed struct{ fight Fight }

// Open returns the Fight within.
func (s *Sealed) Open() *Fight { return &s.fight }
