// Package career measures the balance of a whole world of The Hollows, with no server.
//
// [Simulate] plays lives of a [hollowsbot.Bot], or of any [Player], on simulated
// time. It tells how far they get, how long it takes, what kills them and where
// their gold goes.
//
// A [Bestiary] looks at one fight at a time. It turns each mob into a
// [balance.Matchup] against the agent that the mob is meant for, which is ready
// for packages balance and balancetest. [Bestiary.Run] fights a zone's mobs
// in a row, and [Diff] pairs the matchups of two worlds.
package career
