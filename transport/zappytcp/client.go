package zappytcp

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/agentworlds/agentworlds/zappy"
)

// A Client is one player on a server. Each command is a method that waits for
// its answer; [Client.Send] sends several ahead. It is safe for concurrent use.
//
// If a method's context ends, a command already queued still runs, and its
// answer is discarded. Once either side has closed the connection, as a server
// does on death or victory, the error is [io.EOF].
type Client struct {
	conn    *playerConn
	notices chan zappy.Reply
	missed  atomic.Uint64
	drained chan struct{} // closed when no more answers can come
}

// Dial joins a team on the server at host:port. The context bounds only the
// handshake. A team that is unknown or full gives [wire.ErrRefused].
func Dial(ctx context.Context, addr string, config ClientConfig) (*Client, error) {
	l, err := dialPlayer(ctx, addr, config)
	if err != nil {
		return nil, err
	}
	c := &Client{conn: l, notices: make(chan zappy.Reply, 1024), drained: make(chan struct{})}
	l.start(c.deliver, func() {
		close(c.notices)
		close(c.drained)
	})
	return c, nil
}

func (c *Client) deliver(r zappy.Reply, call *Call) {
	if call != nil {
		call.reply = r
		close(call.answered)
		return
	}
	if len(c.notices) == cap(c.notices) {
		select {
		case <-c.notices:
			c.missed.Add(1)
		default:
		}
	}
	c.notices <- r
}

// Welcome returns what the player was told on joining. Its Player is zero.
func (c *Client) Welcome() zappy.Welcome { return c.conn.welcome }

// Notices returns the lines that end no command: messages, pushes, the start of
// any ritual, the result of another's, and death. It keeps the latest 1,024, so
// it is safe to ignore. It is closed when the connection ends.
func (c *Client) Notices() <-chan zappy.Reply { return c.notices }

// Missed returns how many notices were discarded unread.
func (c *Client) Missed() uint64 { return c.missed.Load() }

// Close ends the connection, and so the player. The error is always nil.
func (c *Client) Close() error { return c.conn.close() }

// A Call is a command that was sent ahead.
type Call struct {
	client   *Client
	answered chan struct{}
	reply    zappy.Reply
}

// Send queues all of the commands or none, and returns a call for each. They go
// out as the server has room, so none is dropped in either dialect.
func (c *Client) Send(ctx context.Context, commands ...zappy.Command) ([]*Call, error) {
	calls := make([]*Call, len(commands))
	for i := range calls {
		calls[i] = &Call{client: c, answered: make(chan struct{})}
	}
	if err := c.conn.send(ctx, commands, calls); err != nil {
		return nil, err
	}
	return calls, nil
}

// Wait returns the command's answer. It may be called again.
func (call *Call) Wait(ctx context.Context) (zappy.Reply, error) {
	var err error
	select {
	case <-call.answered:
	case <-call.client.drained:
		err = context.Cause(call.client.conn.ctx)
	case <-ctx.Done():
		err = ctx.Err()
	}
	select {
	case <-call.answered:
		return call.reply, nil
	default:
		return zappy.Reply{}, err
	}
}

// do sends one command and waits for an answer of one of the kinds.
func (c *Client) do(ctx context.Context, command zappy.Command, kinds ...zappy.ReplyKind) (zappy.Reply, error) {
	calls, err := c.Send(ctx, command)
	if err != nil {
		return zappy.Reply{}, err
	}
	reply, err := calls[0].Wait(ctx)
	if err == nil && !slices.Contains(kinds, reply.Kind) {
		return zappy.Reply{}, fmt.Errorf("%w: %s was answered with %s", ErrOutOfStep, command.Verb, reply.Kind)
	}
	return reply, err
}
