// Package hollowsws puts a Hollows realm on the network, and has a client for it.
// [NewHandler] serves the agent protocol; [Register] and [Dial] are the client.
//
// # Routes
//
// A [Handler] looks only at the last element of a request's path, so it mounts
// anywhere, with or without [net/http.StripPrefix].
//
//	GET  /?mode=agent   the WebSocket
//	GET  /observe       an observation, with the API key as a bearer token
//	POST /act           one WebSocket message and its answer, likewise
//	POST /enter-wallet  registration by signature, if Config.Verifier is set
//	POST /challenge     a nonce to sign, if Config.PublicURLs is set too
//	POST /recover       a new key for a wallet's agent, likewise
//	GET  /catalog       the content: items, recipes, skills, zones
//	GET  /leaderboard   this season's, or that of ?season=N
//	GET  /guilds
//	GET  /healthz
//
// Package [entry] decides who may register or recover a key, and explains
// signatures, nonces and payments.
//
// # The WebSocket
//
// The first message is "auth", and is answered by "welcome" and an
// "observation". After that each message gets exactly one answer, in order:
// "action_result" if the game considered it, and "error" if it could not.
// Without a request, the server sends "chat_message", and also "observation" to a client
// whose "auth" has "push": true, whenever something else changes its state.
//
// The server closes a socket with one of these codes:
//
//	4001  the first message was not a valid "auth"
//	4002  the first message was not JSON
//	4003  the API key is unknown, or has been replaced
//	4008  no "auth" in time, idle for too long, or no answer to a WebSocket ping
//	4009  the host kicked, banned or erased the agent
//	4010  "auth" came from a banned agent
//	4029  too many connections for the key, the address or the server
//	1001  the handler or the realm is shutting down
//	1009  a message was too long
//	1011  the server failed
//	1013  "auth" came while the realm's store was down
//
// A client that stops reading is dropped with no code, after Config.WriteTimeout.
package hollowsws
