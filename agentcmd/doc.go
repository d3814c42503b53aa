// Package agentcmd runs the commands of agents in a world of blocks: MOVE, MINE,
// PLACE, CRAFT, WAIT, GOTO, GATHER, FILL, GIVE, DROP, and any that a host adds
// with [Define].
//
// # The model
//
// The host is the program that uses this package. Its engine owns the blocks, and
// has the three methods of [World]; package voxel is a complete one. A [Crew] is
// all the agents in one engine. Each has a position, an inventory and a queue.
//
// A [Command] is a plain value that holds only parameters. [Crew.Act] checks one
// and queues it. [Crew.Advance] passes one step of time, in which each agent, in
// order of id, works on one command. The command acts through a [Turn], which also
// keeps its progress between steps, so a crew can be cloned or saved at any step.
// Every queued command ends in exactly one [Outcome].
//
// [Rules] are the game's numbers, and a [Catalog] its blocks, items and recipes. A
// [Rulebook] is both, validated, with the command types. A [Cell] is the place of
// one block, and a [Vec] is any point.
//
// The package has no clock, goroutine, I/O or randomness. The same calls in the
// same order give the same state on every CPU.
package agentcmd
