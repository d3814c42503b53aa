// Package balance tells you the odds of a fight, with no server.
//
// Describe a [Matchup], which is a fight or a run of them, and ask:
//
//   - [Solve] for its exact odds, down to a one-in-a-billion death;
//   - [Simulate] for sampled odds, however large the fight, and [Replay] for
//     the rounds of any fight in the sample;
//   - [Measure] for the first where it is affordable, and otherwise the second;
//   - [Best] for the highest win rate that any policy reaches, and [Search] for a
//     strong tactic where that is out of reach;
//   - [Explain] for what each ability and status did;
//   - [Tune] for the number that gives the odds you want;
//   - [Diff] for what a change of rules or content did.
//
// All of them run the round of package combat itself, so they hold for your own
// rules and abilities. Package balancetest turns them into test assertions.
package balance
