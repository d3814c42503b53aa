package zappytcp

import (
	"errors"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"

	"github.com/agentworlds/agentworlds/internal/ipcount"
)

var (
	errTooManyConns = errors.New("too many connections")
	errTooManyPerIP = errors.New("too many connections from the address")
	errTooManyGUIs  = errors.New("too many GUIs")
	errNoGUI        = errors.New("GUIs are turned off")
)

// Stats holds a [Server]'s counters. All but the first three only grow.
type Stats struct {
	Connections int // open now, past the handshake or not
	Players     int // of those, AIs in the game
	GUIs        int // of those, GRAPHIC clients

	Refused uint64 // connections turned away: by a limit, or for their team
	Dropped uint64 // connections cut for a long line, no team, or not reading
	Lines   uint64 // received after the handshake
	Replies uint64 // sent to AIs, asked for or not
}

// A connCounter counts the clients and keeps them within their limits.
type connCounter struct {
	players                          atomic.Int64
	refused, dropped, lines, replies atomic.Uint64

	mu          sync.Mutex
	conns, guis int
	perIP       ipcount.Counter
}

// Stats returns the counters as they are now.
func (s *Server) Stats() Stats {
	c := &s.counter
	c.mu.Lock()
	defer c.mu.Unlock()
	return Stats{
		Connections: c.conns, Players: int(c.players.Load()), GUIs: c.guis,
		Refused: c.refused.Load(), Dropped: c.dropped.Load(), Lines: c.lines.Load(), Replies: c.replies.Load(),
	}
}

func (c *connCounter) admit(from net.Addr, config *Config) (release func(), err error) {
	var ip netip.Addr // peers with no IP address all count as the zero one
	if tcp, ok := from.(*net.TCPAddr); ok {
		ip = tcp.AddrPort().Addr()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case reached(c.conns, config.MaxConns):
		return nil, errTooManyConns
	case !c.perIP.Add(ip, config.MaxConnsPerIP):
		return nil, errTooManyPerIP
	}
	c.conns++
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.conns--
		c.perIP.Remove(ip)
	}, nil
}

func (c *connCounter) admitGUI(config *Config) (release func(), err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case config.NoGUI:
		return nil, errNoGUI
	case reached(c.guis, config.MaxGUIs):
		return nil, errTooManyGUIs
	}
	c.guis++
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.guis--
	}, nil
}

func reached(count, limit int) bool { return limit >= 0 && count >= limit }
