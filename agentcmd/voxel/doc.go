// Package voxel is a complete headless world for the agents of package agentcmd:
// seeded terrain with trees, caves and ores, and loose items that fall, fly to
// agents and expire. It has no clock, goroutine or I/O.
//
// # Inputs and events
//
// A [World] changes only by inputs. An [Input] is a plain value that can be
// written as JSON: an agent spawns, a command is queued, the host sets a block,
// time passes. [World.Apply] takes one, and returns a [Report] with the events
// that it caused. A refused input changes nothing. [World.Spawn], [World.Act],
// [World.Advance] and the other methods that change the world each apply one input.
//
// Only an advance moves the game time, which it does in steps. In a step the
// drops move, and then each agent works on one command. What a command does to
// the world is part of the step, and not an input of its own.
//
// The same configuration and inputs give the same events and state on every CPU.
//
// # Recordings
//
// A recording is a starting state, its rules, and the inputs since, with a hash of
// the state now and then. [World.Record] writes one. A [Replay] plays it back,
// checks the hashes, stops at any time, and can fork there: that is, make an
// independent world, under the same or changed rules.
//
// # Terrain
//
// A cell is the place of one block, and a chunk is a cube of 16 cells a side. A
// chunk is generated from the seed when it is first read, and kept in a cache of
// limited size. An edit is a cell that differs from what was generated. The state
// is the seed and the edits, so memory and saves grow only with what is changed,
// and the contents of the cache never affect play.
//
// A drop is one loose item, such as a mined block leaves.
//
// # Search
//
// Play has no chance in it, but the terrain out of sight is hidden, and a plain
// [World.Clone] would show it to a player that looks ahead. Such a player should
// use [World.CloneWithSeed], and choose among [World.LegalActions].
package voxel
