package zappytcp

import (
	"cmp"
	"log/slog"
	"time"
)

// Config configures a [Server]. A zero field takes its default, and a negative
// limit is off.
type Config struct {
	// Team, if set, is the only team that AIs may join through this server. To keep
	// rivals out of each other's teams, give each a server of its own on one arena.
	Team string
	// NoGUI refuses GRAPHIC clients, which see all that the players must find out.
	NoGUI bool
	// GUIControl lets any GUI change the frequency with "sst". A high frequency
	// starves every player.
	GUIControl bool
	// BareIDs sends GUIs "7" in place of "#7".
	BareIDs bool

	// Logger is told why each client was refused or dropped, and at debug level
	// of every other close. Nil discards.
	Logger *slog.Logger

	// HandshakeTimeout is the time to name a team. Default 30 s.
	HandshakeTimeout time.Duration
	// WriteTimeout drops a client that takes longer to accept one write. Default 10 s.
	WriteTimeout time.Duration

	// MaxConns limits all connections together. Default 10,000.
	MaxConns int
	// MaxConnsPerIP limits those from one address. An IPv6 /64 counts as one,
	// and so do all peers that have no IP address. Default 2,000.
	MaxConnsPerIP int
	// MaxGUIs limits the GRAPHIC clients. Default 64.
	MaxGUIs int
	// LinesPerSecond paces each client, after a burst of 1,024: a faster one is
	// slowed, not refused. Every 16 lines of a GUI's answer count as one more.
	// Default 50,000.
	LinesPerSecond int
}

func (c Config) withDefaults() Config {
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.HandshakeTimeout = cmp.Or(c.HandshakeTimeout, 30*time.Second)
	c.WriteTimeout = cmp.Or(c.WriteTimeout, 10*time.Second)
	c.MaxConns = cmp.Or(c.MaxConns, 10_000)
	c.MaxConnsPerIP = cmp.Or(c.MaxConnsPerIP, 2_000)
	c.MaxGUIs = cmp.Or(c.MaxGUIs, 64)
	c.LinesPerSecond = cmp.Or(c.LinesPerSecond, 50_000)
	return c
}

// deadline returns the zero time, which means none, for a timeout that is off.
func deadline(timeout time.Duration) time.Time {
	if timeout < 0 {
		return time.Time{}
	}
	return time.Now().Add(timeout)
}
