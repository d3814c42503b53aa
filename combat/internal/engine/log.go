package engine

// Log is the record of a round. It has no effect on play.
type Log struct {
	Turns [2]Turn
	Order TurnOrder
	// Effects is filled in only if the caller makes it, with an entry for each of a side's Effects.
	Effects [2][]EffectLog
}

// EffectLog is what one status did to its bearer in a round. Healing includes
// any that was lost to the limit of max HP.
type EffectLog struct{ Damage, Healing, Absorbed int }

// Turn is the record of one side's round. Damage is what got past any absorb.
type Turn struct {
	Choice
	Events                      Events
	Hits, Crits, Dodges, Blocks uint8 // what came of its own attempts to hit
	Landed                      uint8 // a bit for each of its action's Applies

	Damage   int // dealt by its strike
	Recoil   int // taken from counters and ripostes
	Absorbed int // kept from it by its own statuses
	Healed   int // regained by its action

	Riposte       Slot // the opponent's action that answered its hit
	RiposteDamage int  // of that answer, before any absorb

	// At the end of the round:
	Poison, StatusDamage, StatusHealed int
	HurtBy                             *Status // nil unless one status dealt all of StatusDamage
}
