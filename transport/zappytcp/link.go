package zappytcp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"sync"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

// maxUnsent is how many calls of Act or Send may wait for room on the server.
const maxUnsent = 128

// A link is an AI's connection, under both [Client] and [Conn]. One goroutine
// sends commands as the server has room for them, and another reads.
type link struct {
	socket  net.Conn
	in      *wire.Reader
	dialect zappy.Dialect
	welcome zappy.Welcome

	unsent chan []order
	sent   chan order    // unanswered, oldest first
	window chan struct{} // a token for each command outstanding

	alive   context.Context // its cause is why the link ended
	end     context.CancelCauseFunc
	workers sync.WaitGroup
}

// An order is a command on its way.
type order struct {
	verb zappy.Verb
	line []byte
	call *Call // nil for a Conn
}

func dialLink(ctx context.Context, addr string, config ClientConfig) (*link, error) {
	if config.Team == wire.Graphic {
		return nil, fmt.Errorf("zappytcp: %s is not a team: use DialGUI", wire.Graphic)
	}
	limit := config.Dialect.QueueLimit()
	l := &link{
		dialect: config.Dialect,
		unsent:  make(chan []order, maxUnsent),
		sent:    make(chan order, limit),
		window:  make(chan struct{}, limit),
	}
	var err error
	l.socket, l.in, err = connect(ctx, config.DialContext, addr, config.Team, func(in *wire.Reader) (err error) {
		l.welcome, err = in.ReadWelcome()
		return err
	})
	return l, err
}

// start passes each line to deliver, with its call if it has one, and then
// calls finish.
func (l *link) start(deliver func(zappy.Reply, *Call), finish func()) {
	l.alive, l.end = context.WithCancelCause(context.Background())
	l.workers.Go(l.write)
	l.workers.Go(func() {
		pairs := pairer{dialect: l.dialect, sent: l.sent, window: l.window, deliver: deliver}
		err := l.read(&pairs)
		pairs.settle()
		l.end(err)
		l.socket.Close()
		finish()
	})
}

func (l *link) read(pairs *pairer) error {
	for {
		reply, err := l.in.ReadReply(l.dialect)
		if err == nil {
			err = pairs.take(reply)
		}
		if err != nil {
			return err
		}
	}
}

// write leaves it to read to report a broken connection, after the last replies.
func (l *link) write() {
	out := bufio.NewWriter(l.socket)
	for {
		select {
		case orders := <-l.unsent:
			for _, o := range orders {
				if len(l.window) == cap(l.window) {
					out.Flush()
				}
				select {
				case l.window <- struct{}{}:
				case <-l.alive.Done():
					return
				}
				l.sent <- o
				_, _ = out.Write(o.line)
			}
			if len(l.unsent) == 0 {
				out.Flush()
			}
		case <-l.alive.Done():
			return
		}
	}
}

// send queues all of the commands or none. Calls is nil, or has one for each.
func (l *link) send(ctx context.Context, commands []zappy.Command, calls []*Call) error {
	orders := make([]order, 0, len(commands))
	for i, c := range commands {
		line, err := wire.AppendCommand(nil, c)
		if err != nil {
			return err
		}
		o := order{verb: c.Verb, line: line}
		if calls != nil {
			o.call = calls[i]
		}
		orders = append(orders, o)
		if needsMarker(l.dialect, c.Verb) {
			orders = append(orders, order{verb: zappy.ConnectNbr, line: []byte(zappy.ConnectNbr.String() + "\n")})
		}
	}
	for ctx.Err() == nil && l.alive.Err() == nil {
		select {
		case l.unsent <- orders:
			return nil
		case <-ctx.Done():
		case <-l.alive.Done():
		}
	}
	if err := context.Cause(l.alive); err != nil {
		return err
	}
	return ctx.Err()
}

func (l *link) close() error {
	l.end(io.EOF)
	l.socket.Close() // the reader may have closed it already
	l.workers.Wait()
	return nil
}
