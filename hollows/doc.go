// Package hollows is The Hollows, a role-playing game in which death is final,
// as a pure state machine.
//
// A [World] has no clock, goroutine or I/O. [World.Enter] adds an agent,
// [World.Observe] shows what it can see, [World.Act] carries out its action at
// the world's current time, and [World.Advance] moves that time on. What
// happened comes back as [Event] values. The same [Config] and the same calls
// give the same world on every machine, and it can be cloned, saved and
// restored at any point.
//
// Zones, mobs, items and every number are [Content], which a host can amend or
// replace. Fights are played by package combat. Package realm runs a World on
// the real clock for many goroutines.
package hollows
