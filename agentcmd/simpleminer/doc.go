// Package simpleminer runs a live voxel world that many goroutines can use.
//
// Packages agentcmd and voxel have the rules. A [Game] adds a mutex, a clock and
// subscribers. Time passes in steps of [agentcmd.Frame], and every call takes
// effect between two steps. Keep [Game.Run] going for real time, or call
// [Game.Advance] for simulated time.
//
// # Keeping a game
//
// A save is the world at one moment: [Game.Save] writes one, and [Restore] reads
// it. A recording is a save and every input since, from which [voxel.NewReplay]
// plays the game again: set [Config.Record]. [Open] keeps a game in a file, and
// writes each change there before the call that made it returns.
//
// # Playing
//
// Go code calls [Game.Spawn] and [Game.Act]. Language models and remote agents
// call [Game.Tools], through a KADI client or an MCP server, and people type at
// [Game.Console]. The package knows no transport.
package simpleminer
