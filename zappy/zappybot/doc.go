// Package zappybot has a Zappy team that wins, and plays matches between any
// bots with no server.
//
// A [Bot] turns the replies that one player receives into its commands, so the
// same bot plays in process and over a socket. [New] makes this package's own.
// [Play] runs one seeded [Match], and [Simulate] runs many and gives each
// team's win rate and ticks to win.
package zappybot
