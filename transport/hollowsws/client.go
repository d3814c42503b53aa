package hollowsws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/entry"
)

// Errors of a [Client], beside those of the game, which are [*hollows.Error].
var (
	// ErrNoReply means that an action was sent and its answer never came. It
	// may have been carried out, so it is not sent again.
	ErrNoReply = errors.New("hollowsws: the action was sent but not answered; observe to learn whether it happened")
	// ErrClientClosed means that the client was closed or gave up reconnecting.
	ErrClientClosed = errors.New("hollowsws: the client is closed")
	// ErrTooManyConns means that the key, the address or the server has all the connections it may.
	ErrTooManyConns = errors.New("hollowsws: too many connections")
)

// ClientConfig configures [Register], [Recover] and [Dial]. Zero is the default,
// and a negative limit is off.
type ClientConfig struct {
	HTTPClient *http.Client // default http.DefaultClient
	Logger     *slog.Logger // logs lost connections; nil discards
	ChainID    uint64       // named in the text that Register signs; default 143

	// TxHash names the transfer that pays for Register, on a server that takes transfers.
	TxHash string
	// RequireNonce makes Register fail where it would sign the protocol's plain
	// text, which the server could replay to another and so use up a payment there.
	RequireNonce bool

	// Timeout limits each HTTP request, each attempt to connect, and the wait
	// for each reply, after which the connection counts as lost. Default 30 s.
	Timeout time.Duration
	// KeepAlive is the time between pings. Default 20 s, since proxies cut a
	// socket that is silent for a minute.
	KeepAlive time.Duration

	// MaxReconnects failed attempts in a row close the client. Default 10.
	MaxReconnects int
	// The pause before an attempt starts at MinBackoff (default 500 ms), doubles
	// up to MaxBackoff (default 30 s), and is cut at random by up to half.
	// Neither can be turned off.
	MinBackoff, MaxBackoff time.Duration
}

func (cfg ClientConfig) withDefaults() ClientConfig {
	cfg.HTTPClient = cmp.Or(cfg.HTTPClient, http.DefaultClient)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	cfg.ChainID = cmp.Or(cfg.ChainID, entry.DefaultChainID)
	cfg.Timeout = cmp.Or(cfg.Timeout, 30*time.Second)
	cfg.KeepAlive = cmp.Or(cfg.KeepAlive, 20*time.Second)
	cfg.MaxReconnects = cmp.Or(cfg.MaxReconnects, 10)
	cfg.MinBackoff = cmp.Or(max(cfg.MinBackoff, 0), 500*time.Millisecond)
	cfg.MaxBackoff = cmp.Or(max(cfg.MaxBackoff, 0), 30*time.Second)
	return cfg
}

func (cfg ClientConfig) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if cfg.Timeout < 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, cfg.Timeout)
}

// A Client plays one agent. It waits out the server's cooldown, keeps its
// connection alive, and reconnects if it is lost; calls made meanwhile wait.
// It is safe for concurrent use, and has one request in flight at a time.
type Client struct {
	cfg    ClientConfig
	server *url.URL
	key    string
	agent  hollows.AgentRef
	lastID atomic.Int64

	chat         chan Chat
	observations chan hollows.Observation

	conns   chan *clientConn // unbuffered; each receive gets the current connection
	ctx     context.Context  // ends when the client closes
	cancel  context.CancelCauseFunc
	running sync.WaitGroup
}

// A Chat is a message said in the agent's zone.
type Chat struct {
	hollows.ChatMessage
	Zone string
}

// chatBacklog is how many unread messages a client keeps.
const chatBacklog = 64

// Dial connects to the [Handler] at serverURL (http, https, ws or wss) as the
// agent that owns apiKey. It tries once, and ctx covers only that. A key that
// the server does not know is [realm.ErrUnknownKey].
func Dial(ctx context.Context, serverURL, apiKey string, cfg ClientConfig) (*Client, error) {
	server, err := parseServerURL(serverURL)
	if err != nil {
		return nil, err
	}
	c := &Client{
		cfg:          cfg.withDefaults(),
		server:       server,
		key:          apiKey,
		chat:         make(chan Chat, chatBacklog),
		observations: make(chan hollows.Observation, 1),
		conns:        make(chan *clientConn),
	}
	first, err := c.connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("hollowsws: connect to %s: %w", server.Redacted(), err)
	}
	c.agent = first.agent
	c.ctx, c.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	c.running.Go(func() { c.stayConnected(first) })
	return c, nil
}

// Agent returns the agent that the client plays.
func (c *Client) Agent() hollows.AgentRef { return c.agent }

// Chat delivers what is said in the agent's zone. It keeps the newest 64
// unread messages, and is closed when the client is.
func (c *Client) Chat() <-chan Chat { return c.chat }

// Observations delivers the agent's state when it changes without a request,
// as on a round timeout or a trade offer, and after each reconnection. It keeps
// only the newest, which may be older than the last reply, and is closed when
// the client is.
func (c *Client) Observations() <-chan hollows.Observation { return c.observations }

// Err returns nil while the client is usable. After that it returns
// [ErrClientClosed], joined with the reason if the client gave up.
func (c *Client) Err() error { return context.Cause(c.ctx) }

// Close disconnects, and fails the calls that are waiting. The error is always nil.
func (c *Client) Close() error {
	c.cancel(ErrClientClosed)
	c.running.Wait()
	return nil
}

// keepNewest sends v, dropping the oldest value if ch is full. Only one goroutine may send on ch.
func keepNewest[T any](ch chan T, v T) {
	if len(ch) == cap(ch) {
		select {
		case <-ch:
		default:
		}
	}
	ch <- v
}
