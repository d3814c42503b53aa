package hollowscluster

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

const (
	heartbeatsPerLease   = 12
	maxHeartbeatInterval = 250 * time.Millisecond
	// graceHeartbeats is how long a free realm is left to the node that it falls to.
	graceHeartbeats = 6
	// settleLeases is how many leases a node must have been in the cluster for before
	// realms move to it, so that one which keeps crashing does not interrupt play.
	settleLeases = 2
)

var (
	errStopping   = errors.New("hollowscluster: the node is stopping")
	errOutOfTouch = errors.New("hollowscluster: the node has no recent answer from the database")
)

// A Node is one server's part in a cluster. It is safe for concurrent use.
type Node struct {
	config  Config
	member  *sqlstore.Member
	started atomic.Bool
	wake    chan struct{} // asks for a heartbeat now

	forwarded atomic.Int64 // requests that are being forwarded or are waiting
	writes    atomic.Int64 // those of them that may change something

	mu          sync.Mutex // guards the rest
	realms      map[string]*realmState
	peers       map[string]*peer // the other nodes, by ID
	placement   placement
	heartbeatAt time.Time     // when the last successful heartbeat began
	changed     chan struct{} // closed and replaced when a route may have changed
	stopping    bool
	stopped     bool
	stats       Stats
}

// A peer is another node.
type peer struct {
	url      *url.URL
	token    string
	joinedAt time.Time
	ctx      context.Context // ends when it leaves the roster, which drops what is forwarded to it
	drop     context.CancelFunc
}

// New returns a node on a PostgreSQL database. The pool must allow a connection
// for each realm, one for the node, and a few more. It does nothing until [Node.Run].
func New(db *sql.DB, config Config) (*Node, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	if limit, least := db.Stats().MaxOpenConnections, len(config.Realms)+2; limit != 0 && limit < least {
		return nil, fmt.Errorf("hollowscluster: the pool allows %d connections: allow at least %d for these realms", limit, least)
	}
	member, err := sqlstore.NewMember(db, config.PeerURL, config.Lease)
	if err != nil {
		return nil, err
	}
	n := &Node{
		config: config.withDefaults(), member: member, wake: make(chan struct{}, 1),
		realms: make(map[string]*realmState), peers: make(map[string]*peer), changed: make(chan struct{}),
	}
	for _, name := range config.Realms {
		n.realms[name] = &realmState{name: name}
	}
	return n, nil
}

// Run takes part in the cluster until ctx ends. It then hands its realms over,
// drops the WebSockets that it was forwarding, and returns nil. Keep the HTTP
// servers running until then, so that requests under way reach the new owners.
//
// Run fails only if its first heartbeat does, or if it has been called before.
func (n *Node) Run(ctx context.Context) error {
	if n.started.Swap(true) {
		return errors.New("hollowscluster: a node runs only once")
	}
	defer n.leave()
	if err := n.heartbeat(ctx); err != nil && ctx.Err() == nil { // with no time limit, since it may migrate the schema
		return err
	}
	detached := context.WithoutCancel(ctx)
	for ctx.Err() == nil {
		n.place(detached)
		n.awaitHeartbeat(ctx)
		n.tryHeartbeat(detached)
	}
	n.handOverAll(detached)
	return nil
}

func (n *Node) heartbeatInterval() time.Duration {
	return min(n.config.Lease/heartbeatsPerLease, maxHeartbeatInterval)
}

func (n *Node) awaitHeartbeat(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-n.wake:
	case <-time.After(n.heartbeatInterval()):
	}
}

// tryHeartbeat gives up every realm once heartbeats have failed for a whole
// lease, since other nodes may have taken them.
func (n *Node) tryHeartbeat(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, n.config.Lease)
	defer cancel()
	err := n.heartbeat(ctx)
	if err == nil {
		return
	}
	n.config.Logger.ErrorContext(ctx, "hollowscluster: a heartbeat failed", "err", err)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.stats.HeartbeatFailures++
	if !n.isInTouch() {
		for _, r := range n.realms {
			r.giveUp(errLeaseLost)
		}
	}
}

func (n *Node) heartbeat(ctx context.Context) error {
	began := time.Now()
	roster, err := n.member.Heartbeat(ctx, n.offers())
	if err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.placement, n.heartbeatAt = newPlacement(roster), began
	n.updatePeers(roster.Servers)
	for name, r := range n.realms {
		if owner := roster.Owners[name]; owner != "" && owner != n.id() {
			r.giveUp(errLeaseLost)
		}
	}
	n.notify()
	return nil
}

// offers returns the realms that the node is willing to be given.
func (n *Node) offers() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(n.config.Realms), func(name string) bool {
		return n.stopping || n.realms[name].hasFailedLately()
	})
}

// updatePeers makes n.peers match the roster. The caller holds n.mu.
func (n *Node) updatePeers(servers []sqlstore.Server) {
	former := n.peers
	n.peers = make(map[string]*peer)
	for _, server := range servers {
		if known := former[server.ID]; known != nil {
			n.peers[server.ID] = known
			delete(former, server.ID)
		} else if address, err := url.Parse(server.Address); err == nil && server.ID != n.id() {
			ctx, drop := context.WithCancel(context.Background())
			n.peers[server.ID] = &peer{url: address, token: server.Token, joinedAt: time.Now(), ctx: ctx, drop: drop}
		}
	}
	for _, gone := range former {
		gone.drop()
	}
}

// place takes the realms that fall to this node, and hands one over if it has too many.
func (n *Node) place(ctx context.Context) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.isInTouch() {
		return
	}
	assigned := n.placement.assignments()
	for name, r := range n.realms {
		if n.placement.Owners[name] != "" {
			r.ownedAt = n.heartbeatAt
			continue
		}
		if r.ownedAt.IsZero() {
			r.ownedAt = n.heartbeatAt
		}
		overdue := n.heartbeatAt.Sub(r.ownedAt) > graceHeartbeats*n.heartbeatInterval()
		if r.ownership == nil && time.Now().After(r.retryAt) && (assigned[name] == n.id() || overdue) {
			n.take(ctx, r)
		}
	}
	move := n.placement.nextMove(func(id string) bool {
		taker := n.peers[id]
		return taker != nil && time.Since(taker.joinedAt) > settleLeases*n.config.Lease
	})
	if r := n.realms[move]; r != nil && n.placement.Owners[move] == n.id() && r.isServed() {
		r.giveUp(errHandedOver)
	}
}

// handOverAll releases every realm. It then waits, for one lease at most, until
// they have new owners and the writes that it is forwarding have been answered.
func (n *Node) handOverAll(ctx context.Context) {
	n.mu.Lock()
	n.stopping = true
	for _, r := range n.realms {
		r.giveUp(errHandedOver)
	}
	n.mu.Unlock()

	for deadline := time.Now().Add(n.config.Lease); ; n.awaitHeartbeat(ctx) {
		n.mu.Lock()
		released := true
		for _, r := range n.realms {
			released = released && r.ownership == nil
		}
		n.mu.Unlock()

		n.tryHeartbeat(ctx)
		n.mu.Lock()
		taken := len(n.placement.assignments()) == 0
		n.mu.Unlock()
		if released && (taken && n.writes.Load() == 0 || time.Now().After(deadline)) {
			return
		}
	}
}

func (n *Node) leave() {
	n.mu.Lock()
	n.stopping, n.stopped = true, true
	n.updatePeers(nil)
	n.notify()
	n.mu.Unlock()
	_ = n.member.Close()
	(&http.Client{Transport: n.config.Transport}).CloseIdleConnections()
}

func (n *Node) id() string { return n.member.Self().ID }

// isInTouch reports whether the roster is less than a lease old. The caller holds n.mu.
func (n *Node) isInTouch() bool { return time.Since(n.heartbeatAt) < n.config.Lease }

// notify wakes the requests that wait for an owner. The caller holds n.mu.
func (n *Node) notify() {
	close(n.changed)
	n.changed = make(chan struct{})
}

// Ready returns nil if a load balancer should send the node clients: it is in
// touch with the database, and is not stopping. It need not own a realm.
func (n *Node) Ready() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case n.stopping:
		return errStopping
	case !n.isInTouch():
		return errOutOfTouch
	}
	return nil
}

// Stats holds a [Node]'s view of the cluster, and its counters.
type Stats struct {
	Servers   int      // in the cluster at the last heartbeat, this one included
	Serving   []string // the realms that this node serves now
	Unowned   int      // those of Config.Realms that had no owner at the last heartbeat
	Forwarded int      // requests and WebSockets being forwarded or waiting for an owner now

	Takeovers         uint64 // realms that it has opened
	Handovers         uint64 // realms that it has given up, to stop or to even out the load
	LeasesLost        uint64 // realms that it has given up because their lease ran out
	RealmFailures     uint64 // realms that failed to open, or stopped by themselves
	HeartbeatFailures uint64
	Forwards          uint64 // attempts to forward a request or a WebSocket
	Unavailable       uint64 // requests that it has answered with 503
}

// Stats returns the counters.
func (n *Node) Stats() Stats {
	n.mu.Lock()
	defer n.mu.Unlock()
	stats := n.stats
	stats.Servers, stats.Forwarded = len(n.placement.Servers), int(n.forwarded.Load())
	for _, name := range n.config.Realms {
		if n.realms[name].isServed() {
			stats.Serving = append(stats.Serving, name)
		}
		if n.placement.Owners[name] == "" {
			stats.Unowned++
		}
	}
	return stats
}
