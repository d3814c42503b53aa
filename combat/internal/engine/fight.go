package engine

// Pair is a number for each side.
type Pair struct{ Player, Enemy int }

func (p Pair) with(side Side, n int) Pair {
	if side == Player {
		return Pair{n, p.Enemy}
	}
	return Pair{p.Player, n}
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
	phase := len(m.phaseHP) - 1
	for phase > 0 && enemyHP > m.phaseHP[phase] {
		phase--
	}
	return phase
}

// Apply returns HP after a change. Each side's depends only on its own.
func (m *Match) Apply(hp Pair, c Change) Pair {
	return Pair{
		changed(hp.Player, m.Fighters[Player].MaxHP, c.Heal.Player, c.Harm.Player),
		changed(hp.Enemy, m.Fighters[Enemy].MaxHP, c.Heal.Enemy, c.Harm.Enemy),
	}
}

func changed(hp, maxHP, heal, harm int) int {
	if hp == 0 {
		return 0 // felled by a simultaneous strike, and past healing
	}
	return max(0, min(hp+heal, maxHP)-harm)
}

// Outcome returns how the fight stands once a stage's change has been applied.
func (s *State) Outcome(hp Pair) Outcome {
	switch {
	case s.Stage == Escaped:
		return Escape
	case hp.Player > 0 && hp.Enemy > 0, s.Stage == SecondStrike && s.Order == Simultaneous:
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
	m, s, hp := f.Match, &f.State, f.HP
	s.Plan[Player] = choice
	for {
		phase := 0
		if s.Stage.ReadsPhase() {
			phase = m.Phase(hp.Enemy)
		}
		change := m.Run(s, phase, &f.Dice, log)
		if change.Heal != (Pair{}) {
			healed := m.Apply(hp, Change{Heal: change.Heal})
			log.Healed.Player += healed.Player - hp.Player
			log.Healed.Enemy += healed.Enemy - hp.Enemy
		}
		hp = m.Apply(hp, change)
		if f.Outcome = s.Outcome(hp); f.Outcome != Ongoing {
			break
		}
		if s.Stage == Open {
			f.Round++
			break
		}
	}
	f.HP = hp
}

// Sealed is a Fight with no exported field. Package combat defines its own
// Fight as this type, so that only importers of this package can see inside:
//
//	inner := (*engine.Sealed)(fight).Open()
type Sealed struct{ fight Fight }

// Open returns the Fight within.
func (s *Sealed) Open() *Fight { return &s.fight }
