// Package memnet is a listener whose connections never touch the network, so
// that a server can be tested inside a [testing/synctest] bubble.
//
// A connection is a [net.Pipe] and has no buffer: a write waits until the other
// end reads. So a test sees at once when a peer stops reading.
// [Listener.DialBuffered] and the HTTP clients buffer what the client writes.
package memnet

import (
	"context"
	"net"
	"net/http"
	"sync"
)

// A Listener accepts the connections made by its Dial method.
type Listener struct {
	conns     chan net.Conn
	closed    chan struct{}
	closeOnce sync.Once
}

// Listen returns a new Listener. Call it inside the bubble that will use it.
func Listen() *Listener {
	return &Listener{conns: make(chan net.Conn), closed: make(chan struct{})}
}

// Accept waits for a call of Dial.
func (l *Listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

// Close ends Accept and Dial. Open connections stay open.
func (l *Listener) Close() error {
	l.closeOnce.Do(func() { close(l.closed) })
	return nil
}

// Addr returns a placeholder.
func (*Listener) Addr() net.Addr { return &net.UnixAddr{Net: "memnet", Name: "memnet"} }

// Dial connects to l, whatever the network and address. It has the signature
// of [net.Dialer.DialContext].
func (l *Listener) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	client, server := net.Pipe()
	if err := l.offer(ctx, server); err != nil {
		return nil, err
	}
	return client, nil
}

// offer waits for Accept to take the server's end of a connection.
func (l *Listener) offer(ctx context.Context, server net.Conn) error {
	select {
	case l.conns <- server:
		return nil
	case <-l.closed:
		return net.ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Client returns an HTTP client that sends every request to l. It keeps no
// idle connection, which would outlive the bubble.
func (l *Listener) Client() *http.Client {
	return &http.Client{Transport: &http.Transport{DialContext: l.DialBuffered, DisableKeepAlives: true}}
}
