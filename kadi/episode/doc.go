// Package episode measures agents on seeded tasks. It knows no world and no transport.
//
// A [Task] has an id, a prompt, tools and a score from 0 to 1. An [Episode] is one
// attempt at it, from a seed, in a [Game] of its own. Game time passes only through
// calls, so the same task, seed and calls give the same replies, byte for byte.
//
// [Run] scores an [Agent] on many seeds in parallel, and [Compare] tells whether one
// run is better than another. Package episodetest checks a task of your own.
package episode
