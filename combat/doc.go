// Package combat plays one turn-based fight between a player and an enemy, by
// the rules of The Hollows or by your own.
//
// [DefaultRules] returns every number, ability and enemy archetype as data.
// [New] checks them once and returns an [Engine], which starts fights. Each
// call of [Fight.Step] plays a round: the player and the enemy choose a stance
// and an action, blind to each other.
//
// A fight holds its own random generator and does its arithmetic in integers,
// so the same seed and moves give the same fight on every CPU. It can be
// cloned, saved and restored. A round allocates nothing; its story is told only
// on request, by [Round.Resolution].
package combat
