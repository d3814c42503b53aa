package hollowsws

import (
	"cmp"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"net/netip"
	"time"

	"github.com/agentworlds/agentworlds/hollows/entry"
)

// A Verifier checks entry signatures. The wallet package's Verifier is one.
type Verifier = entry.Verifier

// A PaymentChecker decides who has paid to enter. The wallet package has two.
type PaymentChecker = entry.PaymentChecker

// Config configures a [Handler]. A zero field takes its default, and a negative
// limit is off.
type Config struct {
	// Verifier enables POST /enter-wallet. If it is nil, only the host can enrol
	// agents.
	Verifier Verifier
	// Payments makes wallets pay for each agent. If it is nil, entry is free.
	Payments PaymentChecker
	// PublicURLs lists where players reach this server, such as
	// "https://hollows.example.com". It enables POST /challenge and POST /recover,
	// whose signatures name one of these origins. Payments requires it.
	PublicURLs []string
	// PlainSignature lets paid entry accept the protocol's plain signature, for
	// clients that cannot sign a nonce. Whoever has seen that signature, at any
	// server, can then spend the signer's payment here.
	PlainSignature bool
	// RequireNonce makes free entry refuse the plain signature too. It requires
	// PublicURLs.
	RequireNonce bool
	// ChainID is the chain that the signed entry text names. Default 143.
	ChainID uint64

	// ClientAddr returns the address that a request counts against, for a host
	// behind a proxy. If it is nil, or returns the zero Addr, the request's
	// RemoteAddr is used. An IPv6 /64 counts as one address, and so do all
	// peers that have no IP address.
	ClientAddr func(*http.Request) netip.Addr
	// Origins lists the other sites whose pages may open the WebSocket, as
	// [path.Match] patterns such as "*.example.com". Clients that are not
	// browsers need none.
	Origins []string

	// Logger receives the server's own failures, and at debug level the reason
	// for each close. It never sees an API key. Nil discards.
	Logger *slog.Logger

	// AuthTimeout is the time to send "auth", or the body of a POST. Default 5 s.
	AuthTimeout time.Duration
	// IdleTimeout closes a socket that sends no message. Default 30 minutes.
	IdleTimeout time.Duration
	// WriteTimeout drops a socket that takes longer to accept one message. Default 10 s.
	WriteTimeout time.Duration
	// ProbeTimeout is how long a key's connections have to answer a WebSocket
	// ping when one too many arrives. One that does not is closed. Default 2 s;
	// if it is off, the new connection is refused at once.
	ProbeTimeout time.Duration

	// MaxConnsPerKey limits the sockets of one agent. Default 2.
	MaxConnsPerKey int
	// MaxConnsPerIP limits the sockets from one address, authenticated or not. Default 30.
	MaxConnsPerIP int
	// MaxConns limits all sockets together. Default 50,000.
	MaxConns int
	// MaxMessageBytes limits a WebSocket message or the body of a POST. Default 64 KiB.
	MaxMessageBytes int64

	// MessageRate throttles each socket: a faster one is slowed, not refused. It
	// also limits each address's reads of /leaderboard and /guilds, and each
	// agent's requests to /observe and /act, with 429. One address may send those
	// two routes as much as MaxConnsPerIP sockets could.
	// Default 50 a second, in bursts of 100.
	MessageRate Rate
	// EntryRatePerIP limits one address's attempts to register or recover.
	// Default 1 a second, in bursts of 100.
	EntryRatePerIP Rate
	// EntryRate limits all such attempts. Default 50 a second, in bursts of 1,000.
	EntryRate Rate
}

// Validate returns an error if c is invalid, which makes [NewHandler] panic. Call
// it first if the values come from flags or a file.
func (c Config) Validate() error {
	_, err := c.entryConfig()
	return err
}

func (c Config) entryConfig() (entry.Config, error) {
	config := entry.Config{
		Verifier: c.Verifier, Payments: c.Payments, ChainID: c.ChainID, Logger: c.Logger,
		PlainSignature: c.PlainSignature, RequireNonce: c.RequireNonce,
	}
	for i, raw := range c.PublicURLs {
		u, err := parseServerURL(raw)
		if err != nil {
			return config, fmt.Errorf("%w, in Config.PublicURLs[%d]", err, i)
		}
		config.PublicURLs = append(config.PublicURLs, u)
	}
	return config, config.Validate()
}

// A Rate allows Burst events at once, and PerSecond on average. A zero field
// takes its default, and if either is negative the limit is off.
type Rate struct {
	PerSecond float64
	Burst     int
}

func (r Rate) or(fallback Rate) Rate {
	return Rate{PerSecond: cmp.Or(r.PerSecond, fallback.PerSecond), Burst: cmp.Or(r.Burst, fallback.Burst)}
}

// playRatePerIP is the rate that all of one address's sockets could reach together.
func (c Config) playRatePerIP() Rate {
	if c.MaxConnsPerIP < 0 {
		return Rate{PerSecond: -1}
	}
	sockets := float64(c.MaxConnsPerIP)
	return Rate{PerSecond: c.MessageRate.PerSecond * sockets, Burst: int(min(float64(c.MessageRate.Burst)*sockets, math.MaxInt32))}
}

func (c Config) withDefaults() Config {
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.AuthTimeout = cmp.Or(c.AuthTimeout, 5*time.Second)
	c.IdleTimeout = cmp.Or(c.IdleTimeout, 30*time.Minute)
	c.WriteTimeout = cmp.Or(c.WriteTimeout, 10*time.Second)
	c.ProbeTimeout = cmp.Or(c.ProbeTimeout, 2*time.Second)
	c.MaxConnsPerKey = cmp.Or(c.MaxConnsPerKey, 2)
	c.MaxConnsPerIP = cmp.Or(c.MaxConnsPerIP, 30)
	c.MaxConns = cmp.Or(c.MaxConns, 50_000)
	c.MaxMessageBytes = cmp.Or(c.MaxMessageBytes, 64<<10)
	c.MessageRate = c.MessageRate.or(Rate{PerSecond: 50, Burst: 100})
	c.EntryRatePerIP = c.EntryRatePerIP.or(Rate{PerSecond: 1, Burst: 100})
	c.EntryRate = c.EntryRate.or(Rate{PerSecond: 50, Burst: 1000})
	return c
}
