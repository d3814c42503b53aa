// Package zappytcp puts a Zappy arena on TCP, and has Go clients for it.
//
// A [Server] speaks the arena's dialect to AIs and GRAPHIC to spectators, on
// any [net.Listener]. A client that floods, stalls or vanishes delays no other.
//
// There are three clients, which need nothing from the server but the protocol:
//
//   - [Dial] gives a [Client], with a method for each command and a channel for
//     the lines that no command asked for.
//   - [DialConn] gives a [Conn], which keeps every line in one ordered stream,
//     as an [arena.Seat] does. Use it for a bot that also plays in process.
//   - [DialGUI] gives a [GUI], for a spectator.
package zappytcp
