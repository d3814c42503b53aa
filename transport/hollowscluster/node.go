package hollowscluster

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

const (
	heartbeatsPerLease   = 12
	maxHeartbeatInterval = 250 * time.Millisecond
	// graceHeartbeats is how long a free realm is left to the node that it falls to,
	// and how long a node that has regained the database waits for the others to do so.
	graceHeartbeats = 6
	// settleLeases is how many leases a node must have been in the cluster for before
	// realms move to it, so that one which keeps crashing does not interrupt play.
	settleLeases = 2
)

var (
	errStopping    = errors.New("hollowscluster: the node is stopping")
	errStaleRoster = errors.New("hollowscluster: the node has no recent answer from the database")
)

// A Node is one server's part in a cluster. It is safe for concurrent use.
type Node struct {
	config  Config
	member  *sqlstore.Member
	started atomic.Bool
	reached atomic.Bool // a request from another node has arrived
	probes  sync.WaitGroup
	wake    chan struct{} // asks for a heartbeat now

	forwarded atomic.Int64 // requests that are being forwarded or are waiting
	awaited   atomic.Int64 // those of them that are not streams, which a stopping node waits for

	failureLog, unreachedLog, forwardLog rate.Sometimes // each logs its error at most once a minute

	mu          sync.Mutex // guards the rest
	realms      map[string]*realmState
	peers       map[string]*peer // the other nodes, by ID
	placement   placement
	heartbeatAt time.Time     // when the last successful heartbeat began
	failing     bool          // the last heartbeat failed
	rejoinedAt  time.Time     // when the last successful heartbeat after a failed one began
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
	probed   bool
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
		failureLog: rate.Sometimes{Interval: time.Minute}, unreachedLog: rate.Sometimes{Interval: time.Minute}, forwardLog: rate.Sometimes{Interval: time.Minute},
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
		n.probeNewPeers()
		n.logIfUnreached(ctx)
		n.awaitHeartbeat(ctx)
		n.tryHeartbeat(detached)
	}
	n.handOverAll(detached)
	return nil
}

// place takes the realms that fall to this node, and hands one over if it has too many.
func (n *Node) place(ctx context.Context) {
	n.mu.Lock()
	defer n.mu.Unlock()
	take, handOver := n.plan()
	for _, name := range take {
		n.take(ctx, n.realms[name])
	}
	if r := n.realms[handOver]; r != nil && r.isServed() {
		r.giveUp(errHandedOver)
	}
}

// plan returns the realms to take, and one to hand over or "". The caller holds n.mu.
func (n *Node) plan() (take []string, handOver string) {
	grace := graceHeartbeats * n.heartbeatInterval()
	// Just after an outage the roster lacks the nodes that have yet to reconnect,
	// so the first one back would take every realm.
	if n.failing || !n.hasFreshRoster() || n.heartbeatAt.Sub(n.rejoinedAt) < grace {
		return nil, ""
	}
	assigned := n.placement.assignments()
	for _, name := range n.config.Realms {
		r, owned := n.realms[name], n.placement.Owners[name] != ""
		if owned || r.ownedAt.IsZero() {
			r.ownedAt = n.heartbeatAt
		}
		overdue := n.heartbeatAt.Sub(r.ownedAt) > grace
		if !owned && r.ownership == nil && time.Now().After(r.retryAt) && (assigned[name] == n.id() || overdue) {
			take = append(take, name)
		}
	}
	move := n.placement.nextMove(func(id string) bool { return n.isSettled(n.peers[id]) })
	if n.placement.Owners[move] == n.id() {
		handOver = move
	}
	return take, handOver
}

// isSettled reports whether p has been in the roster for longer than settleLeases leases.
func (n *Node) isSettled(p *peer) bool {
	return p != nil && time.Since(p.joinedAt) > settleLeases*n.config.Lease
}

// handOverAll releases every realm. It then waits, for one lease at most, until
// they have new owners and the requests that it is forwarding have been answered.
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
		taken, alone := len(n.placement.assignments()) == 0, len(n.peers) == 0
		n.mu.Unlock()
		if released && (alone || taken && n.awaited.Load() == 0 || time.Now().After(deadline)) {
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
	n.probes.Wait()
	_ = n.member.Close()
	(&http.Client{Transport: n.config.Transport}).CloseIdleConnections()
}

func (n *Node) id() string { return n.member.Self().ID }

// hasFreshRoster reports whether the roster is less than a lease old. The caller holds n.mu.
func (n *Node) hasFreshRoster() bool { return time.Since(n.heartbeatAt) < n.config.Lease }

// notify wakes the requests that wait for an owner. The caller holds n.mu.
func (n *Node) notify() {
	close(n.changed)
	n.changed = make(chan struct{})
}

// Ready returns nil if a load balancer should send the node clients: the
// database has answered it within the last lease, and it is not stopping. It need not own a realm.
func (n *Node) Ready() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case n.stopping:
		return errStopping
	case !n.hasFreshRoster():
		return errStaleRoster
	}
	return nil
}

// Stats holds a [Node]'s view of the cluster, and its counters. A node whose last
// successful heartbeat is over a lease old sees no servers and no owners.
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
	var roster sqlstore.Roster
	if n.hasFreshRoster() {
		roster = n.placement.Roster
	}
	stats.Servers, stats.Forwarded = len(roster.Servers), int(n.forwarded.Load())
	for _, name := range n.config.Realms {
		if n.realms[name].isServed() {
			stats.Serving = append(stats.Serving, name)
		}
		if roster.Owners[name] == "" {
			stats.Unowned++
		}
	}
	return stats
}
