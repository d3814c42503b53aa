package zappytcp

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/wire"
)

// ClientConfig configures a [Client] or a [Conn].
type ClientConfig struct {
	// Team is the team to join.
	Team string
	// Dialect must be the server's, since the handshake does not show it. If it
	// is not, the first Look ends the connection with [wire.ErrDialect].
	Dialect zappy.Dialect
	// DialContext makes the connection. Nil is that of a zero [net.Dialer].
	DialContext func(ctx context.Context, network, addr string) (net.Conn, error)
}

type dialFunc = func(ctx context.Context, network, addr string) (net.Conn, error)

// connect dials, gives a name, and calls finish to read the server's answer.
// The context bounds all of that, and nothing after.
func connect(ctx context.Context, dial dialFunc, addr, name string, finish func(*wire.Reader) error) (net.Conn, *wire.Reader, error) {
	if strings.ContainsAny(name, "\r\n") {
		return nil, nil, fmt.Errorf("zappytcp: the team name %.40q is more than one line", name)
	}
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	socket, err := dial(ctx, "tcp", addr)
	if err != nil {
		return nil, nil, fmt.Errorf("zappytcp: %w", err)
	}
	keep := context.AfterFunc(ctx, func() { socket.Close() })
	in := wire.NewReader(socket)
	if err = in.ReadGreeting(); err != nil {
		err = fmt.Errorf("no greeting, so the server is full or does not speak Zappy: %w", err)
	} else if _, err = io.WriteString(socket, name+"\n"); err == nil {
		err = finish(in)
	}
	if !keep() {
		err = ctx.Err()
	}
	if err != nil {
		socket.Close()
		return nil, nil, fmt.Errorf("zappytcp: joining %s as %.40q: %w", addr, name, err)
	}
	return socket, in, nil
}
