package hollowscluster

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/hollows/sqlstore"
)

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

func (n *Node) tryHeartbeat(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, n.config.Lease)
	defer cancel()
	if err := n.heartbeat(ctx); err != nil {
		n.recordFailure(err)
	}
}

// recordFailure gives up every realm once heartbeats have failed for a whole
// lease, since other nodes may have taken them.
func (n *Node) recordFailure(err error) {
	n.failureLog.Do(func() { n.config.Logger.Error("hollowscluster: a heartbeat failed", "err", err) })
	n.mu.Lock()
	defer n.mu.Unlock()
	n.failing = true
	n.stats.HeartbeatFailures++
	if !n.hasFreshRoster() {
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
	if rejoined := n.recordRoster(roster, began); rejoined {
		n.config.Logger.InfoContext(ctx, "hollowscluster: the database answers again")
	}
	return nil
}

// recordRoster takes in the answer to a heartbeat, and reports whether the one before had failed.
func (n *Node) recordRoster(roster sqlstore.Roster, began time.Time) (rejoined bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	rejoined, n.failing = n.failing, false
	if rejoined {
		n.rejoinedAt = began
	}
	n.placement, n.heartbeatAt = newPlacement(roster), began
	n.updatePeers(roster.Servers)
	for name, r := range n.realms {
		if rejoined {
			r.ownedAt = time.Time{}
		}
		if owner := roster.Owners[name]; owner != "" && owner != n.id() {
			r.giveUp(errLeaseLost)
		}
	}
	n.notify()
	return rejoined
}

// offers returns the realms that the node is willing to be given.
func (n *Node) offers() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(n.config.Realms), func(name string) bool {
		return n.stopping || n.isUnreached() || n.realms[name].hasFailedLately()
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
