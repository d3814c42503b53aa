// Package combat plays one turn-based fight between a player and an enemy, or
// a [Duel] between two players, by the rules of The Hollows or by your own.
//
// # Rules, engines and fights
//
// [Rules] hold every number, ability and enemy archetype as plain data; start
// from [DefaultRules]. [New] validates them and returns an [Engine], which is
// immutable and may be shared. [Engine.Start] takes two [Fighter] values and a
// seed, and returns a [Fight]. Each call of [Fight.Step] plays one round and
// returns its record, a [Round], until the fight has an [Outcome].
//
// # Words
//
//   - A [Move] is what a fighter chooses for a round: a stance and an action.
//   - A [Stance] scales ATK and DEF for the round, and may give a chance to
//     block, dodge or land a critical hit. An [Interaction] is a bonus for the
//     player when a particular pair of stances meets.
//   - An [Action] is a basic attack, a guard, an attempt to flee, or the use of an
//     [Ability] or a consumable. The player pays stamina for an ability and a
//     charge for a consumable; a cooldown then bars it for some rounds.
//   - A strike is an action with a damage multiplier. It is a hit unless it is
//     dodged or blocked. Every other action is a support action.
//   - A [Status] stays on a fighter for some rounds; a [Modifier] and a [Poison]
//     are short forms of one. A stun and a riposte last until they are spent.
//     Views show each of these as an [Effect].
//   - An [Archetype] chooses an enemy's moves. It has a [Phase] for each range of
//     the enemy's HP, with weights for the stances and a list of actions to [Try].
//     A [Script] can choose for it in Go.
//   - A [Policy] chooses the player's moves. A [Tactic] is a simple one, as data.
//     Tactics and tries may have [Conditions].
//
// # A round
//
//  1. Both sides choose a move, neither seeing the other's.
//  2. Support actions take effect, the player's first.
//  3. Strikes are made, the faster fighter's first. At equal SPD both are made,
//     even if the first is fatal.
//  4. Statuses deal damage and heal, timers count down and stamina regenerates.
//
// # Determinism
//
// A fight holds its own random generator and does its arithmetic in integers,
// so the same seed and moves give the same fight on every CPU. [Fight.Clone]
// copies the generator too, so a search should [Fight.Reseed] each copy.
// json.Marshal saves a fight without its rules, and [Engine.Restore] reads it.
//
// A round allocates nothing, unless a script plays it.
// Text is built only by [Round.Resolution].
package combat
