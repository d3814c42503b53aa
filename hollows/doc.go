// Package hollows is The Hollows, a role-playing game in which death is final,
// as a pure state machine.
//
// # The model
//
// A [World] has no clock, goroutine or I/O. It changes only through
// [World.Apply], which takes an [Input] and returns what happened as [Event]
// values. [World.Enter], [World.Act] and [World.Advance] are short forms of the
// common inputs: an agent joins, an agent acts, time passes. [World.Observe]
// shows what one agent can see.
//
// Time moves only when the host advances it. An action happens at the world's
// current time and takes none. What happens by itself, such as a round that times
// out, happens during an advance, and [World.NextDue] says when.
//
// An input that fails changes nothing, and its error is an [*Error] with a [Code]
// that errors.Is can test. The same [Config] and the same inputs give the same
// world on every machine.
//
// # Copies
//
//   - [World.Clone] plays on exactly as the original would. [World.CloneWithSeed]
//     has fresh dice, and is the one for search, with [World.LegalActions].
//   - [World.Save] writes the whole state, and [Restore] reads it, also under
//     changed content.
//   - [World.Changes] returns only the parts of the state that have changed, for a
//     database, and [RestoreRecords] reads them.
//   - [World.Record] writes a start and the inputs after it. A [Replay] plays them
//     again, stops at any point, and forks a new world there.
//
// # Extensions
//
// An [Extension] adds a host's own actions, state, timers and reactions to events.
// Packages market and achievements are two.
//
// # Terms
//
//   - The host is the program that embeds the world.
//   - An agent is a player's character. It is in one zone at a time.
//   - [Content] is all that play does not change: zones, mobs, items, skills,
//     quests and every number. A host can amend or replace it.
//   - A mob is a kind of enemy. A gate boss is a mob that each agent beats once to
//     enter a zone. The world boss is one whose HP all its attackers, the raiders, share.
//   - An [Action] is one thing that an agent does. Its target is its main argument.
//   - A fight is between one agent and one mob, in rounds, and package combat plays
//     it. In a fight the only action is a move, one for each round.
//   - A request is an action from a live player. The cooldown is the least time
//     between two of them.
//   - A refusal is the failure of a well-formed action that the rules do not allow
//     now. A veto is a refusal by the host.
//   - A [Recap] tells an agent what happened in its fight while it sent no move.
//   - The dice are the random generators, which are part of the state: one for the
//     world, and one for each open fight.
//   - A [Record] is one part of the state, by key. A recording is a start and a
//     list of inputs.
//
// Package realm runs a World on the real clock for many goroutines.
package hollows
