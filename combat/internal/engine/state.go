package engine

import "math/bits"

// Stage is the next thing to happen in a round.
type Stage uint8

// The stages, in order, except that the enemy may strike first. A round skips
// those with nothing to do, and is over when Open comes round again. A strike's
// stage runs once for each hit.
const (
	Open Stage = iota // the enemy chooses; then the actions that strike nobody
	PlayerStrike
	EnemyStrike
	Clash       // in place of those two, the simultaneous strikes of a duel
	Drain       // its survivors heal
	Close       // the damage of statuses, countdowns and stamina
	Regenerate  // the healing of statuses
	Reveal      // the enemy's next stance is drawn and shown
	AfterEscape // not run: one side has fled
)

// Choice is a side's move.
type Choice struct {
	Stance Stance
	Slot   Slot
}

// State is all that changes in a fight, apart from HP, the round's number and
// the dice. Fields are zeroed once they no longer matter, so that equivalent
// states are equal as map keys.
type State struct {
	Sides [2]FighterState

	Stage     Stage
	Plan      [2]Choice // what each side has yet to do this round
	Order     TurnOrder // while strikes remain, if both sides make one
	Hits      uint8     // made so far in the present strike
	Recoiled  bool      // the last of them was answered
	Revealing bool      // the enemy's next stance will be shown at the end of this round
	EnemyFled bool      // at AfterEscape, it was the enemy that escaped

	// These two are kept only as far as the enemy's archetype can tell.
	Elapsed    uint8  // the rounds that are over
	LastChoice Choice // the player's, for a script

	Healing Pair // for the Drain or Regenerate that comes next
	Pending [2]Pending
}

// FighterState is the state of one fighter.
type FighterState struct {
	Cooldowns Timers
	Statuses  [MaxPlaces]Active
	Absorb    [MaxStatuses]int32 // what is left, by place
	Charges   [MaxItems]uint16   // from its FirstItem
	Stamina   int32

	Running uint8 // the number of its Statuses that are not empty
	Riposte Slot  // its own action that armed a riposte
	Stunned bool
	Bound   Stance // the stance that a feint holds it to in the next round
}

// Timers count down a number of rounds for each slot.
type Timers struct {
	running uint64              // a bit for each slot whose timer is above 0
	left    [maxSlots + 4]uint8 // a multiple of 8 bytes, so that a State is hashed in few pieces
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

// Legal reports whether a side can take the action in a slot.
func (m *Match) Legal(s *State, side Side, slot Slot) bool {
	f, own := &m.Fighters[side], &s.Sides[side]
	return slot != Idle && own.Cooldowns.left[slot] == 0 && own.Stamina >= f.Actions[slot].Cost &&
		(slot < f.FirstItem || own.Charges[slot-f.FirstItem] > 0)
}
