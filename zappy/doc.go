// Package zappy holds the rules of Zappy: teams of players walk a torus, eat,
// gather stones and meet for rituals, until six of one team reach level 8.
//
// # The model
//
// A [World] is one game. It reads no clock and does no I/O, and it changes only
// when [World.Apply] is given an [Input]. [World.Join], [World.Act],
// [World.Advance] and the like each apply one. The same seed and inputs give the
// same game on every CPU.
//
// Time is counted in ticks, and only an advance moves it. Act merely queues a
// [Command]. A player's commands run one at a time, and each takes effect when
// its cost in ticks has passed. An advance jumps from one due tick to the next,
// so idle time is free.
//
// Each input gives a [Report]. A [Reply] in it is a line of the protocol for one
// player, and an [Event] is something that a spectator can see.
//
// # Words
//
//   - A player is a character on the map. A client is whatever sends its commands.
//   - An egg is an unused place in a team. A join hatches one, and Fork lays one.
//   - A detached player has no client, and the team's next join takes it over.
//   - A slot is an egg or a detached player.
//   - An answer is the reply that ends a command. Other replies come unasked.
//   - A ritual is an Incantation under way. Its caster is the player that sent it.
//   - A [Dialect] is a version of the protocol, and decides what players are told.
//   - The dice are the random generator, which is part of the state.
//
// # Copies of a game
//
// [World.Save] and [Restore] store the state. [World.Record] writes the state and
// then every input, which [NewReplay] plays again up to any tick, where
// [Replay.Fork] can go on under other rules. For search, try each of
// [World.LegalActions] on a [World.CloneWithSeed], and judge the outcome by
// [World.Perceive].
//
// [Torus], [Heading], [Dialect], [Stock] and [Requirement] need no world, so a
// bot can use them for its own geometry and sums.
package zappy
