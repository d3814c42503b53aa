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
// A [Solver] makes passes through the fight. A pass keeps a table for each node:
// the probability of being in that state, with a column for each HP of the enemy.
// It plays a round by visiting the nodes in the order of the stages. Damage shifts
// a row, so a strike is a convolution with the distribution of damage, which running
// sums make cheap (see segment). Probability that reaches 0 HP, or an escape, leaves
// the tables for the tally. So does a negligible amount at the ends of each row.
//
// The methods differ only in what the rows of a table stand for (see axis):
//
//   - A row for each HP of the player is exact, and suits every fight.
//   - A row for each multiset of blows taken is exact too, and often far smaller.
//   - A row for each few HP, rounded one way and then the other, gives bounds.
//   - A row for each of two exponents gives a Chernoff bound on the risk of death.
//
// A dry run is the same pass with coarse columns. It tells which method is cheapest,
// and whether that is within the budget, in a small part of the time.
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
