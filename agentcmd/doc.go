// Package agentcmd runs the commands of agents in a world of blocks: MOVE, MINE,
// PLACE, CRAFT, WAIT, GOTO, and any that a host adds with [Define].
//
// A [Crew] holds the agents, each with a queue and an inventory. It works on any
// engine that has the three methods of [World]; package voxel is a complete one.
// Queue a command with [Crew.Act], pass time with [Crew.Advance], and read how
// each command ended in its [Outcome].
//
// The package has no clock, goroutine or I/O. The same calls in the same order
// give the same state on every CPU.
package agentcmd
