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

// A playerConn is the connection under both [Client] and [Conn]. One goroutine
// sends commands as the server's queue has room, and another reads replies.
type playerConn struct {
	socket  net.Conn
	in      *wire.Reader
	dialect zappy.Dialect
	welcome zappy.Welcome

	unsent chan []pendingCommand
	sent   chan pendingCommand // unanswered, oldest first
	window chan struct{}       // a semaphore with one slot per unanswered command

	ctx     context.Context // its cause is why the connection ended
	cancel  context.CancelCauseFunc
	workers sync.WaitGroup
}

// A pendingCommand is a command that has not been answered yet.
type pendingCommand struct {
	verb zappy.Verb
	line []byte
	call *Call // nil for a Conn
}

func dialPlayer(ctx context.Context, addr string, config ClientConfig) (*playerConn, error) {
	if config.Team == wire.Graphic {
		return nil, fmt.Errorf("zappytcp: %s is not a team: use DialGUI", wire.Graphic)
	}
	limit := config.Dialect.QueueLimit()
	pc := &playerConn{
		dialect: config.Dialect,
		unsent:  make(chan []pendingCommand, maxUnsent),
		sent:    make(chan pendingCommand, limit),
		window:  make(chan struct{}, limit),
	}
	var err error
	pc.socket, pc.in, err = connect(ctx, config.DialContext, addr, config.Team, func(in *wire.Reader) (err error) {
		pc.welcome, err = in.ReadWelcome()
		return err
	})
	return pc, err
}

// start passes each line to deliver, with its call if it has one, and then
// calls finish.
func (pc *playerConn) start(deliver func(zappy.Reply, *Call), finish func()) {
	pc.ctx, pc.cancel = context.WithCancelCause(context.Background())
	pc.workers.Go(pc.write)
	pc.workers.Go(func() {
		matcher := replyMatcher{dialect: pc.dialect, sent: pc.sent, window: pc.window, deliver: deliver}
		err := pc.read(&matcher)
		matcher.resolveHeld()
		pc.cancel(err)
		pc.socket.Close()
		finish()
	})
}

func (pc *playerConn) read(matcher *replyMatcher) error {
	for {
		reply, err := pc.in.ReadReply(pc.dialect)
		if err == nil {
			err = matcher.match(reply)
		}
		if err != nil {
			return err
		}
	}
}

// write ignores errors: read reports a broken connection, after the last replies.
func (pc *playerConn) write() {
	out := bufio.NewWriter(pc.socket)
	for {
		select {
		case batch := <-pc.unsent:
			for _, cmd := range batch {
				if len(pc.window) == cap(pc.window) {
					out.Flush()
				}
				select {
				case pc.window <- struct{}{}:
				case <-pc.ctx.Done():
					return
				}
				pc.sent <- cmd
				_, _ = out.Write(cmd.line)
			}
			if len(pc.unsent) == 0 {
				out.Flush()
			}
		case <-pc.ctx.Done():
			return
		}
	}
}

// send queues all of the commands or none. Calls is nil, or has one for each.
func (pc *playerConn) send(ctx context.Context, commands []zappy.Command, calls []*Call) error {
	batch := make([]pendingCommand, 0, len(commands))
	for i, c := range commands {
		line, err := wire.AppendCommand(nil, c)
		if err != nil {
			return err
		}
		cmd := pendingCommand{verb: c.Verb, line: line}
		if calls != nil {
			cmd.call = calls[i]
		}
		batch = append(batch, cmd)
		if needsMarker(pc.dialect, c.Verb) {
			batch = append(batch, pendingCommand{verb: zappy.ConnectNbr, line: []byte(zappy.ConnectNbr.String() + "\n")})
		}
	}
	for ctx.Err() == nil && pc.ctx.Err() == nil {
		select {
		case pc.unsent <- batch:
			return nil
		case <-ctx.Done():
		case <-pc.ctx.Done():
		}
	}
	if err := context.Cause(pc.ctx); err != nil {
		return err
	}
	return ctx.Err()
}

func (pc *playerConn) close() error {
	pc.cancel(io.EOF)
	pc.socket.Close() // the reader may have closed it already
	pc.workers.Wait()
	return nil
}
