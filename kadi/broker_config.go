package kadi

import (
	"cmp"
	"context"
	"log/slog"
	"time"
)

// BrokerConfig configures a [Broker]. A zero field takes its default, and a
// negative limit is off.
type BrokerConfig struct {
	// Admit decides whether a client may have the name, networks and tools that
	// it asks for. It is called for each registration, and for the first request
	// of a client that has not registered, which asks for the network "global".
	// The text of its error goes to the client.
	//
	// It runs outside the broker's lock, for many clients at once, with a
	// context derived from the one given to [Broker.Serve]. If it is nil, any
	// key may join any network.
	Admit func(context.Context, Session) error

	// Logger is told who joins, leaves or is refused. Nil discards.
	Logger *slog.Logger

	// CallRate is how many tool calls one session may make in a second. Default 10.
	CallRate float64
	// CallBurst is how many it may make at once, after a rest. Default 10.
	CallBurst int
	// MaxCallDelay is how long a call may be held back to keep to CallRate.
	// One that would wait longer is refused. Default 5 s.
	MaxCallDelay time.Duration
	// CallTimeout ends a call whose caller has set no shorter limit. Default
	// 10 minutes, which is what the TypeScript client expects.
	CallTimeout time.Duration
	// ReserveTime is how long the exclusive tools of a provider that has left are
	// refused to other keys, if it keeps its key. Default 1 hour.
	ReserveTime time.Duration

	// AuthTimeout is the time to authenticate. Default 10 s.
	AuthTimeout time.Duration
	// IdleTimeout drops a client that sends nothing, not even a heartbeat. Default 90 s.
	IdleTimeout time.Duration
	// WriteTimeout drops a client that takes longer to accept a message, or each
	// MiB of a large one. Default 10 s.
	WriteTimeout time.Duration

	// MaxSessions limits connections, authenticated or not. Default 20,000.
	MaxSessions int
	// MaxPendingCalls limits the unanswered calls made by one session. Default 256.
	MaxPendingCalls int
	// MaxTools limits the tools of one session. Default 256.
	MaxTools int
	// MaxSubscriptions limits the patterns of one session. Default 256.
	MaxSubscriptions int
	// MaxMessageBytes limits a message from a client. A larger one fails its
	// request or call, and the connection stays. Default 8 MiB.
	MaxMessageBytes int
	// MaxQueuedBytes limits what waits to be written to one client. Past three
	// quarters of it, calls to and from that client fail; past all of it, the
	// client is dropped. Default 64 MiB.
	MaxQueuedBytes int
}

func (c BrokerConfig) withDefaults() BrokerConfig {
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.CallRate = cmp.Or(c.CallRate, 10)
	c.CallBurst = limit(c.CallBurst, 10)
	c.MaxCallDelay = timeLimit(c.MaxCallDelay, 5*time.Second)
	c.CallTimeout = timeLimit(c.CallTimeout, 10*time.Minute)
	c.ReserveTime = timeLimit(c.ReserveTime, time.Hour)
	c.AuthTimeout = timeLimit(c.AuthTimeout, 10*time.Second)
	c.IdleTimeout = timeLimit(c.IdleTimeout, 90*time.Second)
	c.WriteTimeout = timeLimit(c.WriteTimeout, defaultWriteTimeout)
	c.MaxSessions = limit(c.MaxSessions, 20_000)
	c.MaxPendingCalls = limit(c.MaxPendingCalls, 256)
	c.MaxTools = limit(c.MaxTools, 256)
	c.MaxSubscriptions = limit(c.MaxSubscriptions, 256)
	c.MaxMessageBytes = limit(c.MaxMessageBytes, defaultMessageBytes)
	c.MaxQueuedBytes = limit(c.MaxQueuedBytes, defaultQueuedBytes)
	return c
}
