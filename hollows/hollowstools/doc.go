// Package hollowstools offers The Hollows as tools for a language model, over Go
// calls, MCP or KADI.
//
// [New] serves a live realm to many players. [ForWorld] serves one agent of a bare
// world, in which time passes only through calls. Both offer the same tools:
//
//	hollows_observe  the agent's view, or some parts of it
//	hollows_act      one action outside a fight
//	hollows_combat   one round of a fight
//	hollows_wait     lets time pass
//	hollows_lookup   a few entries of the catalog
//	hollows_enter    a new agent, if the host of a realm allows it
//
// All but hollows_lookup answer with a [Reply], which says what happened, what
// changed and what can be done now. A refusal by the rules is a Reply too. Only
// malformed input, a missing key and a fault of the server are errors.
//
// # Who plays an agent
//
// In a realm, an agent obeys whoever has its API key. The key comes as a bearer
// token (see [Authenticate]) or as the "key" argument of a call. No state is kept
// for a session or a connection.
package hollowstools
