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
	Close       // poison, countdowns and stamina
	Reveal      // the enemy's next stance is drawn and shown
	AfterEscape // not run: one side has fled
)

// ReadsPhase reports whether the stage depends on the enemy's phase.
func (s Stage) ReadsPhase() bool { return s == Open || s == Reveal }

// Choice is a side's move.
type Choice struct {
	Stance Stance
	Slot   Slot
}

// State is all that changes in a fight, apart from HP, the round's number and
// the dice. Fields are zeroed once they no longer matter, so that equivalent
// states are equal as map keys.
type State struct {
	Sides   [2]Condition
	Charges [MaxItems]uint16 // the player's, from its FirstItem
	Stamina int32            // the player's; enemies pay none

	Stage     Stage
	Plan      [2]Choice // what each side has yet to do this round
	Order     TurnOrder
	Revealing bool   // the enemy's next stance will be shown at the end of this round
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
	running uint64 // a bit for each slot whose timer is above 0
	left    [maxSlots]uint8
}

// Left returns the rounds left on a slot.
func (t *Timers) Left(slot Slot) uint8 { return t.left[slot] }

// Set starts or renews a slot's timer, with at least one round.
func (t *Timers) Set(slot Slot, rounds uint8) {
	t.left[slot] = rounds
	t.running |= 1 << slot
}

// tick takes one round off each running timer.
func (t *Timers) tick() {
	for rest := t.running; rest != 0; rest &= rest - 1 {
		slot := bits.TrailingZeros64(rest)
		if t.left[slot]--; t.left[slot] == 0 {
			t.running &^= 1 << slot
		}
	}
}

// Legal reports whether the player can take the action in a slot.
func (m *Match) Legal(s *State, slot Slot) bool {
	f := &m.Fighters[Player]
	return slot != Idle && s.Sides[Player].Cooldowns.left[slot] == 0 &&
		s.Stamina >= f.Actions[slot].Cost &&
		(slot < f.FirstItem || s.Charges[slot-f.FirstItem] > 0)
}

// modified multiplies x by each running modifier of one side's stat, whoever
// cast it. The order is fixed, because each product is rounded.
func (m *Match) modified(s *State, side Side, stat Stat, x Fixed) Fixed {
	for caster := range Side(2) {
		for rest := s.Sides[caster].Modifiers.running; rest != 0; rest &= rest - 1 {
			mod := &m.Fighters[caster].Actions[bits.TrailingZeros64(rest)].Modifier
			if mod.Stat == stat && mod.OnOpponent == (caster != side) {
				x = x.Times(mod.Multiplier)
			}
		}
	}
	return x
}

func (m *Match) speed(s *State, side Side) Fixed {
	return m.modified(s, side, SPD, Points(m.Fighters[side].SPD))
}
