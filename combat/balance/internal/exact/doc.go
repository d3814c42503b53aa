// Package exact computes the odds of a fight without sampling.
//
// # The graph
//
// A fight is a Markov chain over (state, player HP, enemy HP), where the state is
// an engine.State: cooldowns, stamina, the stage of the round and so on. Stages
// hardly read HP, so the chain factors. Each state is a node of a graph, and its
// transitions are listed once, by running the engine's own stage along every path
// of its random events (see pathEnumerator). That list then serves every pair of
// HP values, called a cell. A stage that compares HP with some limits, as the
// enemy's choice does, has one list for each band of cells between them.
// This package holds no copy of a rule.
//
// # The odds under a policy
//
// [Forward] keeps a table for each node: the probability of being in that state
// at each cell. It plays a round by visiting the nodes in the order of the stages.
// Damage shifts a table, so a strike is a convolution of the table with the
// distribution of damage. Probability that reaches 0 HP, or an escape, leaves the
// tables and is added to the result. It stops when almost none remains.
//
// # Best play
//
// With the player's choices left open the chain is a Markov decision process,
// which [Best] solves by value iteration. A value is the probability of victory
// from a node at a cell. Best explores the whole graph, merges equivalent nodes,
// and visits the cells from the lowest HP up. Damage leads only to cells already
// solved, so one sweep is enough unless somebody can heal. Within a cell, rounds
// that change no HP form cycles. These are found as strongly connected
// components, and only they are iterated until they converge.
//
// Both solvers charge their memory and work to a [Budget] in advance, so that a
// fight that is too large fails quickly.
package exact
