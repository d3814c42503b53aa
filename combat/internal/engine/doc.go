// Package engine is the one implementation of a combat round, structured so that
// it can be enumerated as well as played.
//
// A fight is a constant [Match], a comparable [State] and a [Pair] of HP. A
// round is a few stages, which [Match.Run] carries out one at a time. A stage
// does not write HP: it returns a [Change], and takes all its randomness from a
// [Chance]. Most stages do not read HP either, and the rest only compare it with
// the few values that [Match.Limits] lists. So a solver can list a stage's
// outcomes once for each State and range of HP, and use that list for every pair
// of HP values in the range.
//
// [Match.Apply] and [Match.Outcome] run between stages. [Fight.Play] shows how
// they fit together.
//
// Nothing here validates its input; package combat does that.
package engine
