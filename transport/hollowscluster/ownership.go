package hollowscluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/await"
	"github.com/agentworlds/agentworlds/internal/panics"
	"github.com/agentworlds/agentworlds/internal/retry"
)

const (
	// drainTimeout is how long a realm's clients have to finish before it is handed over.
	drainTimeout = time.Second
	// acquireTimeout limits taking a lease, which is a few short statements.
	acquireTimeout = 10 * time.Second
	// A node takes a realm that has failed on it only if no other does, for this long.
	failureMemory = 10 * time.Minute
	// It backs off exponentially between tries.
	minRetryDelay = 250 * time.Millisecond
	maxRetryDelay = 10 * time.Second
)

// These are the reasons for which a node gives a realm up.
var (
	errHandedOver = errors.New("handed over")
	errLeaseLost  = errors.New("the lease ran out")
	errRunEnded   = errors.New("the service's Run returned")
)

// realmState is what a node knows of one realm. Node.mu guards it.
type realmState struct {
	name      string
	ownership *ownership // nil unless the node is opening, serving or closing the realm
	ownedAt   time.Time  // when it was last seen with an owner, or first seen without one
	failures  int        // in a row
	retryAt   time.Time
}

// An ownership is one period for which a node has a realm.
type ownership struct {
	ctx      context.Context // ends when the node gives the realm up
	end      context.CancelCauseFunc
	service  *Service       // nil until the realm is open
	requests sync.WaitGroup // under way in the service's handlers
}

func (r *realmState) isServed() bool {
	return r.ownership != nil && r.ownership.service != nil && r.ownership.ctx.Err() == nil
}

func (r *realmState) hasFailedLately() bool {
	return r.failures > 0 && time.Since(r.retryAt) < failureMemory
}

func (r *realmState) giveUp(reason error) {
	if r.ownership != nil {
		r.ownership.end(reason)
	}
}

// take tries to become the realm's owner, in a new goroutine. The caller holds n.mu.
func (n *Node) take(ctx context.Context, r *realmState) {
	o := new(ownership)
	o.ctx, o.end = context.WithCancelCause(ctx)
	r.ownership = o
	go func() {
		o.end(n.own(r, o))
		n.recordEnd(r, o)
		select {
		case n.wake <- struct{}{}:
		default:
		}
	}()
}

// own takes the lease, and serves the realm until o ends.
func (n *Node) own(r *realmState, o *ownership) error {
	acquiring, cancel := context.WithTimeout(o.ctx, acquireTimeout)
	store, err := n.member.Acquire(acquiring, r.name)
	cancel()
	if err != nil {
		return err
	}
	defer store.Close()
	var service Service
	err = panics.Catch(func() (err error) {
		service, err = n.config.Open(o.ctx, r.name, store)
		return err
	})
	if err != nil {
		return fmt.Errorf("opening: %w", err)
	}

	playing, stop := context.WithCancel(context.WithoutCancel(o.ctx))
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { o.end(cmp.Or(panics.Catch(func() error { return service.Run(playing) }), errRunEnded)) })

	n.mu.Lock()
	o.service, r.failures = &service, 0
	n.stats.Takeovers++
	n.notify()
	n.mu.Unlock()
	n.config.Logger.InfoContext(o.ctx, "hollowscluster: serving a realm", "realm", r.name)

	<-o.ctx.Done()
	n.drain(r, o)
	return nil
}

// drain closes the service's connections, and waits for its requests.
func (n *Node) drain(r *realmState, o *ownership) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(o.ctx), drainTimeout)
	defer cancel()
	n.mu.Lock()
	n.notify() // taking the mutex also ensures that no request joins o after this
	n.mu.Unlock()
	if shutdown := o.service.Shutdown; shutdown != nil {
		if err := panics.Catch(func() error { return shutdown(ctx) }); err != nil && ctx.Err() == nil {
			n.config.Logger.ErrorContext(ctx, "hollowscluster: a realm's Shutdown failed", "realm", r.name, "err", err)
		}
	}
	_ = await.Call(ctx, o.requests.Wait) // the realm is given up even if some are left
}

// recordEnd counts and logs the reason for which o ended.
func (n *Node) recordEnd(r *realmState, o *ownership) {
	reason := context.Cause(o.ctx)
	lost := errors.Is(reason, errLeaseLost) || errors.Is(reason, realm.ErrInUse)
	log := func(context.Context, string, ...any) {}

	n.mu.Lock()
	r.ownership, r.ownedAt = nil, time.Now()
	switch {
	case !lost && !errors.Is(reason, errHandedOver):
		r.retryAt = time.Now().Add(retry.Backoff(minRetryDelay, maxRetryDelay, r.failures))
		r.failures++
		n.stats.RealmFailures++
		log = n.config.Logger.ErrorContext
	case o.service == nil: // another node was quicker, or this one is stopping
	case lost:
		n.stats.LeasesLost++
		log = n.config.Logger.WarnContext
	default:
		n.stats.Handovers++
		log = n.config.Logger.InfoContext
	}
	n.mu.Unlock()
	log(o.ctx, "hollowscluster: gave up a realm", "realm", r.name, "reason", reason)
}
