package zappytcp

import (
	"context"

	"github.com/agentworlds/agentworlds/zappy"
)

// A Conn is one player on a server, with the methods of an [arena.Seat]. Every
// line comes from [Conn.Next], in order, which matters to a bot that follows
// sounds while it turns. One goroutine may call Next while others call the rest.
type Conn struct {
	conn    *playerConn
	replies chan zappy.Reply
	batch   []zappy.Reply
}

// DialConn joins a team on the server at host:port. The context bounds only the
// handshake. A team that is unknown or full gives [wire.ErrRefused].
func DialConn(ctx context.Context, addr string, config ClientConfig) (*Conn, error) {
	l, err := dialPlayer(ctx, addr, config)
	if err != nil {
		return nil, err
	}
	c := &Conn{conn: l, replies: make(chan zappy.Reply, 256)}
	l.start(c.deliver, func() { close(c.replies) })
	return c, nil
}

func (c *Conn) deliver(r zappy.Reply, _ *Call) {
	select {
	case c.replies <- r:
	case <-c.conn.ctx.Done():
	}
}

// Welcome returns what the player was told on joining. Its Player is zero.
func (c *Conn) Welcome() zappy.Welcome { return c.conn.welcome }

// Act queues all of the commands or none, and does not wait for their answers.
// They go out as the server has room, so none is dropped in either dialect.
// Once the connection has ended it returns the same error as Next.
func (c *Conn) Act(ctx context.Context, commands ...zappy.Command) error {
	return c.conn.send(ctx, commands, nil)
}

// Next waits for replies, asked for or not, and returns those that are unread,
// with Done set on each that ends a command. They are valid until the next
// call. After the last of them it returns [io.EOF] if either side closed the
// connection, and otherwise what broke it.
func (c *Conn) Next(ctx context.Context) ([]zappy.Reply, error) {
	select {
	case r, open := <-c.replies:
		if !open {
			return nil, context.Cause(c.conn.ctx)
		}
		c.batch = append(c.batch[:0], r)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	for range len(c.replies) {
		c.batch = append(c.batch, <-c.replies)
	}
	return c.batch, nil
}

// Close ends the connection, and so the player. The error is always nil.
func (c *Conn) Close() error { return c.conn.close() }
