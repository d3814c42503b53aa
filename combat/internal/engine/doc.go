// Package engine is the one implementation of a combat round, structured so that
// it can be enumerated as well as played.
//
// A fight is a constant [Match], a comparable [State] and a [Pair] of HP. A
// round is a few stages, which [Match.Run] carries out one at a time. A stage
// never reads HP: it returns a [Change], and takes all its randomness from a
// [Chance]. So a solver can list a stage's outcomes once for each State, and
// use that list for every pair of HP values.
//
// Three functions read HP, all between stages: [Match.Phase], [Match.Apply]
// and [State.Outcome]. [Fight.Play] shows how they fit together.
//
// Nothing here validates its input; package combat does that.
package engine
