package hollowscluster

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/internal/retry"
)

// A node with a wrong PeerURL would cut its realms off from the clients of every
// other node. So each node probes those that join, and a node with peers offers
// to take realms only once a request from one of them has arrived.

const (
	probeTimeout = 10 * time.Second
	// The first few failed probes are not logged, since a peer's listener can be slow to start.
	unloggedFailures = 3
)

// probeNewPeers starts a probe of each peer that has had none.
func (n *Node) probeNewPeers() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range n.peers {
		if !p.probed {
			p.probed = true
			n.probes.Go(func() { n.probe(p) })
		}
	}
}

// probe sends p empty requests until one arrives, or p leaves the roster.
func (n *Node) probe(p *peer) {
	for failures := 0; ; failures++ {
		err := n.probeOnce(p)
		if err == nil || p.ctx.Err() != nil {
			return
		}
		if failures >= unloggedFailures {
			n.config.Logger.ErrorContext(p.ctx, "hollowscluster: cannot reach another server: check its peer URL", "url", p.url, "err", err)
		}
		if retry.Sleep(p.ctx, retry.Backoff(minRetryDelay, maxRetryDelay, failures)) != nil {
			return
		}
	}
}

func (n *Node) probeOnce(p *peer) error {
	ctx, cancel := context.WithTimeout(p.ctx, probeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.url.String(), nil)
	if err != nil {
		return err
	}
	request.Header.Set(tokenHeader, p.token)
	response, err := n.config.Transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		return fmt.Errorf("something else answers there, with status %d", response.StatusCode)
	}
	return nil
}

// isUnreached reports whether the node has peers, and none has reached it. The caller holds n.mu.
func (n *Node) isUnreached() bool { return len(n.peers) > 0 && !n.reached.Load() }

// logIfUnreached logs an error if no peer has reached this node, although one has had time to.
func (n *Node) logIfUnreached(ctx context.Context) {
	n.mu.Lock()
	overdue := n.isUnreached() && slices.ContainsFunc(slices.Collect(maps.Values(n.peers)), n.isSettled)
	n.mu.Unlock()
	if overdue {
		n.unreachedLog.Do(func() {
			n.config.Logger.ErrorContext(ctx, "hollowscluster: no other server has reached this one, so it is given no realms: check its peer URL", "url", n.config.PeerURL)
		})
	}
}
