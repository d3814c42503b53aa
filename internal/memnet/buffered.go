package memnet

import (
	"bytes"
	"context"
	"net"
	"sync"
	"time"
)

// maxQueuedWrites is how many of a client's writes may wait for the server to read.
const maxQueuedWrites = 16

// DialBuffered is like [Listener.Dial], but the client's writes are queued, as a
// socket's are. The server's writes still wait for the client to read.
//
// Use it where a reader writes replies itself, as a WebSocket's does for a ping.
// With no buffer in either direction, both ends could block writing.
func (l *Listener) DialBuffered(ctx context.Context, _, _ string) (net.Conn, error) {
	clientIn, serverOut := net.Pipe()
	clientOut, serverIn := net.Pipe()
	if err := l.offer(ctx, duplexConn{Conn: serverIn, out: serverOut}); err != nil {
		return nil, err
	}
	c := &bufferedConn{Conn: clientIn, queue: make(chan []byte, maxQueuedWrites), closed: make(chan struct{})}
	go c.forward(clientOut)
	return c, nil
}

// A duplexConn reads from one pipe and writes to another.
type duplexConn struct {
	net.Conn
	out net.Conn
}

func (c duplexConn) Write(p []byte) (int, error)        { return c.out.Write(p) }
func (c duplexConn) SetWriteDeadline(t time.Time) error { return c.out.SetWriteDeadline(t) }

func (c duplexConn) SetDeadline(t time.Time) error {
	_ = c.out.SetDeadline(t)
	return c.Conn.SetDeadline(t)
}

func (c duplexConn) Close() error {
	_ = c.out.Close()
	return c.Conn.Close()
}

// A bufferedConn reads from a pipe and writes to a queue. It ignores write deadlines.
type bufferedConn struct {
	net.Conn
	queue     chan []byte
	closed    chan struct{} // once no more can be written
	closeOnce sync.Once
}

func (c *bufferedConn) Write(p []byte) (int, error) {
	select {
	case <-c.closed:
		return 0, net.ErrClosed
	default:
	}
	select {
	case c.queue <- bytes.Clone(p):
		return len(p), nil
	case <-c.closed:
		return 0, net.ErrClosed
	}
}

func (c *bufferedConn) Close() error {
	c.closeWrite()
	return c.Conn.Close()
}

func (c *bufferedConn) closeWrite() { c.closeOnce.Do(func() { close(c.closed) }) }

// forward copies the queue to out, including what was written before Close.
func (c *bufferedConn) forward(out net.Conn) {
	defer out.Close()
	go func() {
		_, _ = out.Read(make([]byte, 1)) // nothing is sent this way, so it returns when either end closes
		c.closeWrite()
	}()
	for {
		select {
		case p := <-c.queue:
			_, _ = out.Write(p) // fails only if the server has closed
		case <-c.closed:
			if len(c.queue) == 0 {
				return
			}
		}
	}
}
