package memnet

import (
	"context"
	"net"
	"net/http"
	"time"
)

// ProxiedClient is like [Listener.Client], but behaves as if through a proxy
// that cuts a connection on which the server has sent nothing for idle.
func (l *Listener) ProxiedClient(idle time.Duration) *http.Client {
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		conn, err := l.DialBuffered(ctx, network, addr)
		if err != nil {
			return nil, err
		}
		return idleConn{conn, idle}, nil
	}
	return &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}
}

type idleConn struct {
	net.Conn
	idle time.Duration
}

func (c idleConn) Read(p []byte) (int, error) {
	defer time.AfterFunc(c.idle, func() { _ = c.Close() }).Stop()
	return c.Conn.Read(p)
}
