// Package kadinats joins KADI brokers into a cluster through NATS. Clients of any
// broker then see the tools and events of all, and need no change.
//
// It uses core NATS only, with no JetStream, and stores nothing there. Whoever can
// publish on the cluster's subjects can pose as any agent, so give NATS
// credentials and TLS unless only the brokers can reach it.
//
// # How it works
//
// Each broker has a random id, and subscribes to two subjects: "kadi.all", on which
// all publish a beacon twice a second, and "kadi.ID". Of two brokers that hear each
// other, the one with the lower id opens a link, which both hand to
// [kadi.Broker.Link]. No name that a client chose is ever part of a subject.
//
// A link is a stream of numbered frames in each direction. A message is cut into
// frames that fit NATS's payload limit, and a sender stays within a window of
// unacknowledged bytes, so that NATS never has much to buffer.
//
// NATS may lose a frame, and nothing is sent again. A link ends at a gap in the
// numbers, after 3 s of silence, or when NATS disconnects. The next beacon opens a
// new one, on which the brokers exchange their whole state.
package kadinats
