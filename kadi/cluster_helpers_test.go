package kadi_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/agentworlds/agentworlds/kadi"
)

// A broker is one broker, or a cluster that must behave like one.
type broker interface {
	Dial(context.Context) (kadi.Conn, error)
	Sessions() []kadi.Session
	Stats() kadi.BrokerStats
	Close() error
}

// A cluster is brokers linked in memory. It gives each connection to the next
// broker in turn, so a test's providers and callers are at different ones.
type cluster struct {
	brokers []*kadi.Broker

	mu    sync.Mutex
	dials int
}

// withCluster runs test on a fake clock, with brokers that are not yet linked.
func withCluster(t *testing.T, config kadi.BrokerConfig, size int, test func(*testing.T, *cluster)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		c := &cluster{}
		for range size {
			c.brokers = append(c.brokers, kadi.NewBroker(config))
		}
		defer c.Close()
		test(t, c)
	})
}

// link joins two brokers until cut is called.
func link(t *testing.T, x, y *kadi.Broker) (cut func()) {
	near, far := kadi.Pipe()
	linkOver(t, x, y, near, far)
	return func() {
		near.Close()
		synctest.Wait()
	}
}

func linkOver(t *testing.T, x, y *kadi.Broker, near, far kadi.Conn) {
	go func() { _ = x.Link(t.Context(), near) }()
	go func() { _ = y.Link(t.Context(), far) }()
	synctest.Wait()
}

func (c *cluster) linkAll(t *testing.T) {
	for i, x := range c.brokers {
		for _, y := range c.brokers[:i] {
			link(t, x, y)
		}
	}
}

func (c *cluster) Dial(ctx context.Context) (kadi.Conn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dials++
	return c.brokers[(c.dials-1)%len(c.brokers)].Dial(ctx)
}

// Sessions returns those of all the brokers, in the order that they dialled.
func (c *cluster) Sessions() (all []kadi.Session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for dial := range c.dials {
		sessions, id := c.brokers[dial%len(c.brokers)].Sessions(), fmt.Sprint("s", dial/len(c.brokers)+1)
		if i := slices.IndexFunc(sessions, func(s kadi.Session) bool { return s.ID == id }); i >= 0 {
			all = append(all, sessions[i])
		}
	}
	return all
}

// Stats sums the counters that the tests read.
func (c *cluster) Stats() (sum kadi.BrokerStats) {
	for _, b := range c.brokers {
		s := b.Stats()
		sum.Pending += s.Pending
		sum.Delayed += s.Delayed
		sum.Delivered += s.Delivered
		sum.Refused += s.Refused
		sum.Dropped += s.Dropped
		sum.Evicted += s.Evicted
	}
	return sum
}

func (c *cluster) Close() error {
	for _, b := range c.brokers {
		b.Close()
	}
	return nil
}
