package engine

// Log is the record of a round. It has no effect on play, so a caller that
// ignores it may reuse one.
type Log struct {
	Turns  [2]Turn
	Order  TurnOrder
	Healed Pair // HP regained, which Fight.Play fills in because it depends on HP
}

// Turn is the record of one side's round.
type Turn struct {
	Choice
	Events Events
	Damage int // dealt by its strike
	Recoil int // taken from a counter or a riposte
	Poison int // taken at the end of the round
}
