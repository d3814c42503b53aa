package kadi

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/internal/fanout"
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/kadi/internal/topic"
	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// ClientConfig configures a [Client]. Dial is required. Any other zero field
// takes its default, and a negative limit is off.
type ClientConfig struct {
	// Dial opens each connection: [Broker.Dial], or a dialer from kadiws.
	Dial Dialer
	// Name is what others load this client by.
	Name string
	// Networks are those to join. Default "global".
	Networks []string
	// Tools are offered to all in those networks. Each call runs on a goroutine
	// of its own; to take them in a game loop, give the Set of a [tool.Inbox].
	// A handler's context ends when its caller gives up or the connection is lost.
	Tools *tool.Set
	// Key is the client's identity. If it is nil, a new one is made. If it is
	// given, the broker reserves the client's exclusive tools while it is away.
	Key ed25519.PrivateKey
	// Logger is told of lost connections, panics and refused events. Nil discards.
	Logger *slog.Logger

	// CallTimeout limits a request whose context has no deadline. Default 1 minute.
	CallTimeout time.Duration
	// ConnectTimeout limits one attempt to get from Connecting to Ready. Default 10 s.
	ConnectTimeout time.Duration
	// Heartbeat is the time between heartbeats. A broker that is silent for
	// three of them is given up. Default 25 s.
	Heartbeat time.Duration
	// MaxBackoff limits the wait between attempts, which starts at 250 ms and
	// doubles. Up to half is taken off at random. Default 10 s.
	MaxBackoff time.Duration

	// MaxRunningCalls limits the handlers that run at once. Default 1,024.
	MaxRunningCalls int
	// MaxMessageBytes should match the broker's. Default 8 MiB.
	MaxMessageBytes int
}

// A Client is one agent's connection to a broker, kept up by [Client.Run]. Its
// methods are safe for concurrent use. Those that take a context wait for the
// state [Ready].
type Client struct {
	config   ClientConfig
	register []byte // the params of methodRegister
	states   fanout.Hub[State]
	started  atomic.Bool
	running  atomic.Int64 // handlers

	mu       sync.Mutex
	state    State
	changed  chan struct{} // closed and replaced when state or stopped changes
	conn     *clientConn   // once it has been sent the subscriptions
	lastErr  error
	stopped  error
	patterns map[string]map[*subscriber]struct{}
	topics   topic.Index[*subscriber]
}

// NewClient checks config, and returns a client in the state [Disconnected].
func NewClient(config ClientConfig) (*Client, error) {
	var err error
	if config.Networks, err = checkNames(config.Name, config.Networks); err != nil {
		return nil, err
	}
	keepsKey := config.Key != nil
	switch {
	case config.Dial == nil:
		return nil, errors.New("ClientConfig.Dial is nil")
	case config.Key == nil:
		_, config.Key, _ = ed25519.GenerateKey(nil) // the system's source does not fail
	case len(config.Key) != ed25519.PrivateKeySize:
		return nil, errors.New("ClientConfig.Key is not an Ed25519 private key; ed25519.NewKeyFromSeed makes one from 32 bytes")
	}
	config.Key = slices.Clone(config.Key)
	config.Tools = cmp.Or(config.Tools, &tool.Set{})
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	config.CallTimeout = timeLimit(config.CallTimeout, time.Minute)
	config.ConnectTimeout = timeLimit(config.ConnectTimeout, 10*time.Second)
	config.Heartbeat = min(timeLimit(config.Heartbeat, 25*time.Second), forever/3)
	config.MaxBackoff = timeLimit(config.MaxBackoff, 10*time.Second)
	config.MaxRunningCalls = limit(config.MaxRunningCalls, 1024)
	config.MaxMessageBytes = limit(config.MaxMessageBytes, defaultMessageBytes)

	r := registration{Tools: []registeredTool{}, Networks: config.Networks, DisplayName: config.Name}
	for _, spec := range config.Tools.Specs() {
		r.Tools = append(r.Tools, registeredTool{Spec: spec})
		if spec.Exclusive && r.Instance == "" {
			r.Instance, r.Reserve = rand.Text(), keepsKey
		}
	}
	return &Client{
		config:   config,
		register: marshal(r),
		changed:  make(chan struct{}),
		patterns: map[string]map[*subscriber]struct{}{},
	}, nil
}

// AgentID returns the id by which others know this client.
func (c *Client) AgentID() string { return AgentID(c.config.Key.Public().(ed25519.PublicKey)) }

// Run connects, and connects again whenever that fails or the connection is
// lost, with the same key, tools and subscriptions. It returns nil when ctx ends,
// or [ErrRefused] if the broker turns the client down. It can be called once.
//
// It does not wait for handlers that ignore their context.
func (c *Client) Run(ctx context.Context) (err error) {
	if c.started.Swap(true) {
		return errors.New("the client has been run before")
	}
	defer func() { c.stop(err) }()

	for retries := 0; ; retries++ {
		cause := c.connect(ctx)
		c.mu.Lock()
		c.lastErr = cause
		if c.state == Ready {
			retries = 0
		}
		c.mu.Unlock()
		c.setState(Disconnected)
		if ctx.Err() != nil {
			return nil
		}
		if errors.Is(cause, ErrRefused) {
			return cause
		}
		wait := retry.Backoff(250*time.Millisecond, c.config.MaxBackoff, retries)
		c.config.Logger.Warn("kadi: no connection to the broker", "reason", cause, "retry", wait.Round(time.Millisecond))
		if retry.Sleep(ctx, wait) != nil {
			return nil
		}
	}
}

func (c *Client) stop(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = fmt.Errorf("the client is %w", ErrClosed)
	if cause != nil {
		c.stopped = fmt.Errorf("%w: %w", c.stopped, cause)
	}
	for _, subscriptions := range c.patterns {
		for s := range subscriptions {
			c.unsubscribe(s)
		}
	}
	c.wakeWaiters()
	c.states.Close()
}

// connect opens a connection, serves it until it ends, and returns the cause.
func (c *Client) connect(ctx context.Context) error {
	attempt, cancel := context.WithTimeout(ctx, c.config.ConnectTimeout)
	defer cancel()
	c.setState(Connecting)
	conn, err := c.dial(attempt)
	if err != nil {
		return err
	}
	cc := newClientConn(ctx, c, conn)
	var loops sync.WaitGroup
	defer loops.Wait()
	loops.Go(func() { _ = cc.run(cc.handle, cc.failAll) })

	if err := c.handshake(attempt, cc); err != nil {
		cc.cancel(err)
		return err
	}
	c.setState(Ready)
	for retry.Sleep(cc.ctx, c.config.Heartbeat) == nil {
		cc.send(wire.Request(cc.newID(), methodHeartbeat, fmt.Appendf(nil, `{"timestamp":%d}`, time.Now().UnixMilli())))
	}
	return context.Cause(cc.ctx)
}

// dial turns a panic in the host's Dialer into a failed attempt.
func (c *Client) dial(ctx context.Context) (conn Conn, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the dialer panicked: %v", cause)
		}
	}()
	return c.config.Dial(ctx)
}

func (c *Client) handshake(ctx context.Context, cc *clientConn) error {
	roundTrip := func(state State, method string, params []byte) ([]byte, error) {
		c.setState(state)
		result, err := cc.roundTrip(ctx, method, params)
		// An error reply is permanent, unlike a timeout, so Run must not retry.
		if _, answered := errors.AsType[*remoteError](err); (answered || errors.Is(err, ErrTooLarge)) && !errors.Is(err, ErrRefused) {
			err = fmt.Errorf("%w: %s: %w", ErrRefused, method, err)
		}
		return result, err
	}
	hello, err := roundTrip(Connected, methodHello, []byte(`{"role":"agent"}`))
	if err != nil {
		return err
	}
	nonce := string(wire.Text(wire.Member(hello, "nonce")))
	if nonce == "" {
		return errors.New("the broker sent no nonce")
	}
	if _, err := roundTrip(Authenticating, methodAuthenticate, marshal(sign(c.config.Key, nonce))); err != nil {
		return err
	}
	c.setState(Authenticated)
	registered, err := roundTrip(RegisteringTools, methodRegister, c.register)
	if err != nil {
		return err
	}
	for network := range wire.Items(wire.Member(registered, "droppedNetworks")) {
		c.config.Logger.Warn("kadi: the broker left out a network", "network", string(wire.Text(network)))
	}
	return c.resubscribe(ctx, cc)
}

// withCallTimeout applies CallTimeout to a context that has no deadline.
func (c *Client) withCallTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, has := ctx.Deadline(); has || c.config.CallTimeout == forever {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, c.config.CallTimeout)
}
