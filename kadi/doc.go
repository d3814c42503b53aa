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
// # Errors of a call
//
// A call ends exactly once, and is never sent twice. These errors mean that the
// tool did not run: [tool.ErrUnknown], [tool.ErrInvalidInput], [tool.ErrBusy].
// These mean that it did: [ErrToolFailed], [tool.ErrPanic]. After any other,
// such as [ErrDisconnected], [ErrProviderGone] or [context.DeadlineExceeded], it
// may have.
package kadi
