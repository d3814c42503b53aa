package engine

// Pair is a number for each side.
type Pair struct{ Player, Enemy int }

// Of returns one side's number.
func (p Pair) Of(side Side) int { return *p.At(side) }

// At returns the place of one side's number.
func (p *Pair) At(side Side) *int {
	if side == Player {
		return &p.Player
	}
	return &p.Enemy
}

func (p Pair) less(harm Pair) Pair {
	return Pair{max(0, p.Player-harm.Player), max(0, p.Enemy-harm.Enemy)}
}

// Change is what a stage does to HP: first Heal, then Harm.
type Change struct{ Heal, Harm Pair }

// Phase returns the enemy's phase at some HP.
func (m *Match) Phase(enemyHP int) *Phase {
	phase := 0
	for _, limit := range m.phaseHP {
		if enemyHP <= limit {
			phase++
		}
	}
	return &m.Fighters[Enemy].Archetype.Phases[phase]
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
// It is Ongoing, whatever the HP, while a simultaneous strike or a survivor's
// healing is still to come.
func (m *Match) Outcome(s *State, hp Pair) Outcome {
	switch {
	case s.Stage == AfterEscape:
		return Fled
	case hp.Player > 0 && hp.Enemy > 0, s.Stage == Drain, s.Stage == Regenerate,
		s.Order == Simultaneous && (s.Stage == EnemyStrike || s.Stage == PlayerStrike && s.Hits > 0):
		return Ongoing
	case hp.Player > 0:
		return Victory
	case hp.Enemy == 0 && m.Duel:
		return Draw
	}
	return Defeat
}

// TimeUp reports whether a fight in which both stand after a round is a draw.
func (m *Match) TimeUp(round int) bool { return m.Duel && round >= m.Rules.DuelRounds }

// Fight is a fight in progress. Assignment copies it.
type Fight struct {
	Match   *Match
	State   State
	HP      Pair
	Round   int
	Outcome Outcome
	Dice    Dice

	Viewer      Side  // the side that package combat shows as the player
	InScript    bool  // it is the copy that a script was given
	ScriptError error // from the last round
}

// SetRound sets the number of the round that awaits a move.
func (f *Fight) SetRound(round int) {
	f.Round, f.State.Elapsed = round, uint8(min(round-1, int(f.Match.maxElapsed)))
}

// Script returns the enemy's script, or nil. A script's own copy of the fight
// has none, so that it can look ahead without calling itself.
func (f *Fight) Script() func(*Fight) (Choice, error) {
	if f.Match.Duel || f.InScript {
		return nil
	}
	return f.Match.Fighters[Enemy].Archetype.Script
}

// Play plays one round of an ongoing fight, from choices as [Match.Run] takes
// them, and adds to the log.
func (f *Fight) Play(plan [2]Choice, log *Log) {
	f.State.Plan = plan
	for f.PlayStage(log) {
	}
}

// PlayStage plays the next stage of a round whose choices are in f.State.Plan,
// and reports whether the round goes on.
func (f *Fight) PlayStage(log *Log) bool {
	m, s := f.Match, &f.State
	stage := s.Stage
	change := m.Run(s, f.HP, &f.Dice, log)
	if change.Heal != (Pair{}) {
		f.heal(change.Heal, stage, log)
	}
	f.HP = f.HP.less(change.Harm)
	f.Outcome = m.Outcome(s, f.HP)
	switch {
	case f.Outcome != Ongoing:
	case s.Stage != Open:
		return true
	case m.TimeUp(f.Round):
		f.Outcome = Draw
	default:
		f.Round++
	}
	return false
}

func (f *Fight) heal(by Pair, stage Stage, log *Log) {
	healed := f.Match.heal(f.HP, by)
	for side := range Side(2) {
		if gain := healed.Of(side) - f.HP.Of(side); stage == Regenerate {
			log.Turns[side].StatusHealed += gain
		} else {
			log.Turns[side].Healed += gain
		}
	}
	f.HP = healed
}

// Sealed is a Fight with no exported field. Package combat defines its own
// Fight as this type, so that only importers of this package can see inside:
//
//	inner := (*engine.Sealed)(fight).Open()
type Sealed struct{ fight Fight }

// Open returns the Fight within.
func (s *Sealed) Open() *Fight { return &s.fight }
