// Package hollowscluster spreads realms of The Hollows over servers that share
// one PostgreSQL database.
//
// Each server runs a [Node]. A realm has one owner at a time, which holds its
// lease in the database. The nodes take the realms that have no owner, even out
// their numbers, and hand theirs over when they stop. The database is all that
// they agree through: there is no leader and no list of peers to configure.
//
// [Node.Public] and [Node.Admin] serve a realm on any node, by forwarding each
// request or WebSocket to the owner's [Node.Peer]. The owner's handlers see the
// client's own address, host and headers, so limits and access checks work as on
// one server. docs/deploying-realms.md describes the behaviour in full.
package hollowscluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

// Config sets up a [Node]. Realms, PeerURL and Open are required. Otherwise a
// zero field takes its default, and a negative limit is off.
type Config struct {
	// Realms names the realms that this node may own, as in [sqlstore.Config].
	Realms []string
	// PeerURL is where the other nodes reach this one's [Node.Peer]. Until one of
	// them has, this node takes only realms that no other does.
	PeerURL string
	// Open opens a realm whose lease the node has just taken. The node closes the
	// store. ctx ends if the node gives the realm up. If Open fails or panics, the
	// realm is left to the other nodes, and tried again if none takes it.
	Open func(ctx context.Context, name string, store *sqlstore.Store) (Service, error)

	// Lease is how long a frozen or unreachable node keeps its realms. Give every
	// node the same. Default [sqlstore.DefaultLease].
	Lease time.Duration
	// OwnerTimeout is how long a request waits for its realm to have an owner.
	// Default 5 s.
	OwnerTimeout time.Duration
	// MaxForwarded limits the requests and WebSockets that are being forwarded or
	// are waiting for an owner. Default 50,000.
	MaxForwarded int
	// Transport reaches the other nodes. Set it for an https PeerURL that needs
	// your own certificates. It must not add to requests, as compression does.
	Transport http.RoundTripper
	// Logger is told of faults, and of each realm that comes or goes. Nil discards.
	Logger *slog.Logger
}

// A Service is an open realm with its adapters. Only Run is required.
type Service struct {
	// Public and Admin serve what [Node.Public] and [Node.Admin] bring to the owner.
	Public, Admin http.Handler
	// Run runs the realm until ctx ends. If it returns sooner, the node gives the realm up.
	Run func(ctx context.Context) error
	// Shutdown closes the adapters' connections, before Run's context ends. The
	// realm is not handed over until it returns, so ctx allows it one second.
	Shutdown func(ctx context.Context) error
}

func (c Config) validate() error {
	if len(c.Realms) == 0 || c.Open == nil {
		return errors.New("hollowscluster: Config needs Realms and Open")
	}
	for i, name := range c.Realms {
		switch {
		case name == "":
			return errors.New("hollowscluster: a realm's name is empty")
		case slices.Contains(c.Realms[:i], name):
			return fmt.Errorf("hollowscluster: the realm %q is listed twice", name)
		}
		if err := (sqlstore.Config{Realm: name}).Validate(); err != nil {
			return err
		}
	}
	if u, err := url.Parse(c.PeerURL); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return fmt.Errorf("hollowscluster: the peer URL is %q: use one such as http://10.0.0.5:4002", c.PeerURL)
	}
	return nil
}

func (c Config) withDefaults() Config {
	c.Realms = slices.Clone(c.Realms)
	c.Lease = cmp.Or(c.Lease, sqlstore.DefaultLease)
	c.OwnerTimeout = cmp.Or(c.OwnerTimeout, 5*time.Second)
	c.MaxForwarded = cmp.Or(c.MaxForwarded, 50_000)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	if c.Transport == nil {
		c.Transport = &http.Transport{
			DialContext:         (&net.Dialer{Timeout: c.Lease}).DialContext,
			DisableCompression:  true,
			MaxIdleConnsPerHost: 256,
			IdleConnTimeout:     time.Minute,
		}
	}
	return c
}
