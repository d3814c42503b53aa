// Package exact works out the odds of a fight by enumerating the engine's own
// stages.
//
// A stage never reads HP, so its outcomes are listed once for each state, in a
// graph, and then applied to whole tables of HP. [Forward] pushes probability
// through that graph a round at a time. [Best] pulls the chance of victory back
// through it, from the lowest HP up.
package exact
