// Package search finds a strong tactic by local search over sampled fights.
//
// A hill climb keeps one tactic, the incumbent. Each generation proposes some
// dozens of edits to it. Some are random, such as another threshold or a new order
// of abilities. The rest are new exceptions, found as in policy iteration: single
// deviations from the incumbent are played out, and for each choice a few
// conditions are fitted to the states in which it gained.
//
// The edits are compared by successive halving: all play a few fights, the better
// half play more, and so on. Those left are adopted if their gain is clear of the
// noise. If none is, the next generation gets a larger sample.
//
// Three things get past local optima. Several climbs start from different tactics,
// and the worse are dropped along the way. They try each other's exceptions. And
// early on, half of the fights open with random moves (exploring starts).
//
// Two things make a comparison cheap. A candidate is played only from the first
// round in which it chooses otherwise than the incumbent. And the dice of a stage
// depend only on the fight's seed, the round and the stage, so the two meet the
// same luck afterwards (common random numbers).
//
// A fight's score is 1 for a victory, plus a weighted margin: the HP that the
// winner had left. The margin guides the search where every tactic loses or every
// tactic wins, and its weight falls as the search goes on.
//
// Last, whatever makes no measurable difference is removed from the tactic.
package search
