package engine

import "math/bits"

// Stage is the next thing to happen in a round.
type Stage uint8

// The stages, in order, except that the enemy may strike first. A round skips
// those with nothing to do, and is over when Open comes round again.
const (
	Open Stage = iota // the enemy chooses; then the actions that strike nobody
	PlayerStrike
	EnemyStrike
	Close   // poison, countdowns and stamina
	Reveal  // the enemy's next stance is drawn and shown
	Escaped // not run: one side has fled
)

// ReadsPhase reports whether the stage depends on the enemy's phase.
func (s Stage) ReadsPhase() bool { return s == Open || s == Reveal }

// Order says who strikes first, numbered as in package combat.
type Order uint8

// The orders of striking.
const (
	PlayerFirst Order = iota + 1
	EnemyFirst
	Simultaneous
)

// Choice is a side's move.
type Choice struct {
	Stance Stance
	Slot   Slot
}

// State is all that changes in a fight, apart from HP, the round's number and
// the dice. Whatever no longer matters is zeroed, so that it makes a good key.
type State struct {
	Sides   [2]Condition
	Charges [MaxItems]uint16 // the player's, from its FirstItem
	Stamina int32            // the player's; enemies pay none

	Stage     Stage
	Plan      [2]Choice // what each side has yet to do this round
	Order     Order
	Revealing bool   // the player has earned a look at the enemy's next stance
	Revealed  Stance // that stance, once drawn
}

// Condition is the state of one fighter.
type Condition struct {
	Cooldowns Timers
	Modifiers Timers // those that it cast, on either side

	Poison       Slot // the opponent's action that poisoned it
	PoisonRounds uint8
	Riposte      Slot // its own action that armed a riposte
	Stunned      bool
}

// Timers count down a number of rounds for each slot.
type Timers struct {
	running uint64 // a bit for each slot above 0, so that idle ones cost nothing
	left    [maxSlots]uint8
}

// Left returns the rounds left on a slot.
func (t *Timers) Left(slot Slot) uint8 { return t.left[slot] }

// Set starts or renews a slot's timer, with at least one round.
func (t *Timers) Set(slot Slot, rounds uint8) {
	t.left[slot] = rounds
	t.running |= 1 << (slot & 63)
}

func (t *Timers) tick() {
	for rest := t.running; rest != 0; rest &= rest - 1 {
		slot := bits.TrailingZeros64(rest)
		left := t.left[slot] - 1
		t.left[slot] = left
		// Only 0 wraps round to set the top bit. A branch here is often mispredicted.
		t.running ^= (uint64(left) - 1) >> 63 << (slot & 63)
	}
}

// Legal reports whether the player can take the action in a slot.
func (m *Match) Legal(s *State, slot Slot) bool {
	f := &m.Fighters[Player]
	return slot != Idle && s.Sides[Player].Cooldowns.left[slot] == 0 &&
		s.Stamina >= f.Actions[slot].Cost &&
		(slot < f.FirstItem || s.Charges[slot-f.FirstItem] > 0)
}

// modifierSet picks out the modifiers of one fighter's stat: a bit for each
// slot of the player, and of the enemy, that casts one.
type modifierSet [2]uint64

func (s *State) anyRunning(set *modifierSet) bool {
	return s.Sides[Player].Modifiers.running&set[Player]|s.Sides[Enemy].Modifiers.running&set[Enemy] != 0
}

// modified multiplies x by each modifier in a set that is running.
func (m *Match) modified(s *State, set *modifierSet, x Fixed) Fixed {
	for rest := s.Sides[Player].Modifiers.running & set[Player]; rest != 0; rest &= rest - 1 {
		x = x.Times(m.Fighters[Player].Actions[bits.TrailingZeros64(rest)].Modifier.Multiplier)
	}
	for rest := s.Sides[Enemy].Modifiers.running & set[Enemy]; rest != 0; rest &= rest - 1 {
		x = x.Times(m.Fighters[Enemy].Actions[bits.TrailingZeros64(rest)].Modifier.Multiplier)
	}
	return x
}

func (m *Match) speed(s *State, side Side) Fixed {
	f := &m.Fighters[side]
	return m.modified(s, &f.modifiers[SPD], f.spd)
}
