// Package kadi is a client and a broker for KADI, the protocol by which agents
// offer each other tools and publish events.
//
// A [Client] proves an Ed25519 identity to a [Broker], joins some networks, and
// registers its tools. It can then call the tools, and hear the events, of all
// who share a network with it. Tools are made with the tool package.
//
// The two talk over a [Conn]. [Broker.Dial] joins them in memory, and the kadiws
// package joins them over WebSocket, where the broker also serves the existing
// TypeScript and C++ clients.
//
// # Terms
//
//   - An agent is a key pair, known by its [AgentID]. A session is one of its
//     connections to a broker.
//   - A network is a named group of sessions. Tools and events are visible only
//     within it.
//   - A provider is a session that offers a tool, and a caller is one that calls
//     it. A call goes to the longest-connected provider, unless it names one.
//   - An exclusive tool has at most one provider in a network, because the
//     provider has state that no other shares.
//   - A channel is an event's name, such as "mining.done". A subscription is a
//     pattern of channels.
//
// # The path of a call
//
// The broker checks a call's input, replies "pending", and forwards the call once
// the caller's rate limit allows. It later sends the caller one notification, with
// the provider's result or an error. It passes inputs and results on as JSON text,
// without decoding them. Each connection has a bounded send queue, so a client
// that stops reading delays no other.
//
// # Clusters
//
// [Broker.Link] joins two brokers over a Conn, and the kadinats package links all
// the brokers on one NATS. Each broker keeps a copy of the others' tools and
// subscriptions, so it routes a call by itself: a call to a provider of its own
// touches no link, and any other crosses one. The caller's broker applies the limits
// and the timeout. Nothing is ever sent again, so when a link fails, the calls that
// were crossing it end with [ErrProviderGone].
//
// # Errors of a call
//
// A call ends exactly once, and is never sent twice. These errors mean that the
// tool did not run: [tool.ErrUnknown], [tool.ErrInvalidInput], [tool.ErrBusy].
// These mean that it did: [ErrToolFailed], [tool.ErrPanic]. After any other,
// such as [ErrDisconnected], [ErrProviderGone] or [context.DeadlineExceeded], it
// may have.
package kadi
