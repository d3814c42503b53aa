// Package zappy holds the rules of Zappy: teams of players walk a torus, eat,
// gather stones and meet for rituals, until six of one team reach level 8.
//
// A [World] is one game. [World.Join] adds a player, [World.Act] queues a
// [Command], and [World.Advance] moves the game time, jumping from one due
// thing to the next. What happened comes back in a [Report]: each [Reply] is a
// line for one player, and each [Event] is news for spectators. A world reads
// no clock and does no I/O; the same seed and inputs give the same game on
// every CPU.
//
// [Torus], [Heading], [Dialect], [Stock] and [Requirement] need no world, and
// serve the authors of bots as they are.
package zappy
