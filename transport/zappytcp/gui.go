package zappytcp

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"

	"github.com/agentworlds/agentworlds/zappy/wire"
)

// GUIConfig configures a [GUI]. The zero value suits a [Server].
type GUIConfig struct {
	// BareIDs leaves the "#" out of requests, for servers that do not expect it.
	BareIDs bool
	// DialContext makes the connection. Nil is that of a zero [net.Dialer].
	DialContext func(ctx context.Context, network, addr string) (net.Conn, error)
}

// A GUI is a GRAPHIC client. Give its updates to a [wire.Scene] to keep a
// picture of the world. It is safe for concurrent use.
type GUI struct {
	socket  net.Conn
	encoder wire.GUI
	lines   chan guiLine

	ctx    context.Context // its cause is why the connection ended
	cancel context.CancelCauseFunc
	reader sync.WaitGroup
}

type guiLine struct {
	update wire.Update
	err    error // wraps wire.ErrSyntax
}

// DialGUI starts to watch the server at host:port. The context bounds only the
// handshake, which has no answer: a refusal comes from the first [GUI.Next].
func DialGUI(ctx context.Context, addr string, config GUIConfig) (*GUI, error) {
	socket, in, err := connect(ctx, config.DialContext, addr, wire.Graphic, func(*wire.Reader) error { return nil })
	if err != nil {
		return nil, err
	}
	g := &GUI{socket: socket, encoder: wire.GUI{BareIDs: config.BareIDs}, lines: make(chan guiLine, 256)}
	g.ctx, g.cancel = context.WithCancelCause(context.Background())
	g.reader.Go(func() {
		g.cancel(g.read(in))
		socket.Close()
		close(g.lines)
	})
	return g, nil
}

func (g *GUI) read(in *wire.Reader) error {
	for first := true; ; first = false {
		update, err := in.ReadUpdate()
		if first && errors.Is(err, io.EOF) {
			return wire.ErrRefused
		}
		if err != nil && !errors.Is(err, wire.ErrSyntax) {
			return err
		}
		select {
		case g.lines <- guiLine{update, err}:
		case <-g.ctx.Done():
			return io.EOF
		}
	}
}

// Next waits for the next update, asked for or not. It skips lines whose tag it
// does not know, and can go on after a [wire.ErrSyntax]. After the last update
// it returns [io.EOF] if either side closed the connection, [wire.ErrRefused]
// if the server sent none, and otherwise what broke the connection.
func (g *GUI) Next(ctx context.Context) (wire.Update, error) {
	select {
	case line, open := <-g.lines:
		if !open {
			return wire.Update{}, context.Cause(g.ctx)
		}
		return line.update, line.err
	case <-ctx.Done():
		return wire.Update{}, ctx.Err()
	}
}

// Request sends all of the requests or, if one cannot be encoded, none. Their
// answers come from [GUI.Next]. If ctx ends during the write, the connection
// is closed.
func (g *GUI) Request(ctx context.Context, requests ...wire.Request) (err error) {
	var text []byte
	for _, r := range requests {
		if text, err = g.encoder.AppendRequest(text, r); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { g.stop(ctx.Err()) })()
	if _, err = g.socket.Write(text); err != nil && g.ctx.Err() != nil {
		return context.Cause(g.ctx)
	}
	return err
}

// Close ends the connection. The error is always nil.
func (g *GUI) Close() error {
	g.stop(io.EOF)
	g.reader.Wait()
	return nil
}

func (g *GUI) stop(why error) {
	g.cancel(why)
	g.socket.Close() // the reader may have closed it already
}
