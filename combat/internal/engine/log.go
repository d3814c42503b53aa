package engine

// Events is a set of things that came of one side's action, with the same bits
// as in package combat.
type Events uint16

// The events.
const (
	Acted Events = 1 << iota
	LostAction
	Hit
	Critical
	Dodged
	Blocked
	Riposted
	Stunned
	Poisoned
	Cured
	Fled
)

// Log is the record of a round. Stages write to it and never read it.
type Log struct {
	Turns  [2]Turn
	Order  Order
	Healed Pair // HP in fact regained; kept by Fight.Play, since it depends on HP
}

// Turn is the record of one side's round.
type Turn struct {
	Choice
	Events Events
	Damage int // dealt by its strike
	Recoil int // taken from a counter or a riposte
	Poison int // taken at the end of the round
}
