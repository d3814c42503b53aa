package testenv

import (
	"context"
	"io"
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// A Proxy forwards TCP connections on loopback. It stands in for a load balancer,
// or for a network that can be cut.
type Proxy struct {
	Addr string // host:port

	mu     sync.Mutex
	healed chan struct{} // closed unless the network is cut
}

// StartProxy forwards each connection to the first of targets that accepts it, until t ends.
func StartProxy(t testing.TB, targets ...string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &Proxy{Addr: listener.Addr().String(), healed: make(chan struct{})}
	close(p.healed)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go p.forward(t.Context(), client, targets)
		}
	}()
	return p
}

// Cut stops all bytes until heal is called. It closes no connection, so neither end is told.
func (p *Proxy) Cut() (heal func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	healed := make(chan struct{})
	p.healed = healed
	return func() { close(healed) }
}

func (p *Proxy) forward(ctx context.Context, client net.Conn, targets []string) {
	defer client.Close()
	for _, target := range targets {
		server, err := net.Dial("tcp", target)
		if err != nil {
			continue
		}
		p.splice(ctx, client, server)
		_ = server.Close()
		return
	}
}

// splice copies both ways, and returns when either connection or ctx ends.
func (p *Proxy) splice(ctx context.Context, x, y net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for from, to := range map[net.Conn]net.Conn{x: y, y: x} {
		go func() {
			defer cancel()
			_, _ = io.Copy(gatedWriter{to, p, ctx.Done()}, from)
		}()
	}
	<-ctx.Done()
}

// A gatedWriter waits while its proxy is cut.
type gatedWriter struct {
	to    io.Writer
	proxy *Proxy
	done  <-chan struct{}
}

func (w gatedWriter) Write(data []byte) (int, error) {
	w.proxy.mu.Lock()
	healed := w.proxy.healed
	w.proxy.mu.Unlock()
	select {
	case <-healed:
		return w.to.Write(data)
	case <-w.done:
		return 0, net.ErrClosed
	}
}
