package zappytcp

import (
	"errors"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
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

// A census counts the clients and keeps them within their limits.
type census struct {
	players                          atomic.Int64
	refused, dropped, lines, replies atomic.Uint64

	mu          sync.Mutex
	conns, guis int
	perIP       map[netip.Addr]int
}

// Stats returns the counters as they are now.
func (s *Server) Stats() Stats {
	c := &s.census
	c.mu.Lock()
	defer c.mu.Unlock()
	return Stats{
		Connections: c.conns, Players: int(c.players.Load()), GUIs: c.guis,
		Refused: c.refused.Load(), Dropped: c.dropped.Load(), Lines: c.lines.Load(), Replies: c.replies.Load(),
	}
}

func (c *census) admit(from net.Addr, config *Config) (release func(), err error) {
	ip := origin(from)
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case reached(c.conns, config.MaxConns):
		return nil, errTooManyConns
	case reached(c.perIP[ip], config.MaxConnsPerIP):
		return nil, errTooManyPerIP
	}
	c.conns++
	c.perIP[ip]++
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.conns--
		if c.perIP[ip]--; c.perIP[ip] == 0 {
			delete(c.perIP, ip)
		}
	}, nil
}

func (c *census) admitGUI(config *Config) (release func(), err error) {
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

// origin returns the address that a peer counts against.
func origin(addr net.Addr) netip.Addr {
	tcp, ok := addr.(*net.TCPAddr)
	if !ok {
		return netip.Addr{}
	}
	ip := tcp.AddrPort().Addr().Unmap()
	if ip.Is6() {
		return netip.PrefixFrom(ip, 64).Masked().Addr()
	}
	return ip
}
