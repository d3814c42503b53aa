package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/hollows/wallet"
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// maxConnecting is how many agents register and connect at a time.
const maxConnecting = 64

type agentGroup []*agent

func connect(ctx context.Context, p plan) (agentGroup, error) {
	key, err := wallet.NewKey()
	if err != nil {
		return nil, err
	}
	config := hollowsws.ClientConfig{HTTPClient: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: maxConnecting}}}
	defer config.HTTPClient.CloseIdleConnections()

	agents, namePrefix := make(agentGroup, p.agents), rand.Text()[:6]
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxConnecting)
	for i := 0; i < p.agents && ctx.Err() == nil; i++ {
		group.Go(func() error {
			registration, err := hollowsws.Register(ctx, p.url, fmt.Sprint(namePrefix, " ", i), key, config)
			if err == nil {
				agents[i], err = dial(ctx, p.url, registration.Key)
			}
			if err != nil {
				return fmt.Errorf("agent %d: %w (does the server have -cooldown 0 -max-conns-per-ip 0?)", i+1, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil || slices.Contains(agents, nil) {
		agents.close()
		return nil, cmp.Or(err, context.Cause(ctx))
	}
	// Agents with neighbouring ids share a page of the database, so that order would understate its cost.
	mathrand.Shuffle(len(agents), func(i, j int) { agents[i], agents[j] = agents[j], agents[i] })
	return agents, nil
}

func (c agentGroup) close() {
	for _, a := range c {
		if a != nil {
			_ = a.conn.CloseNow()
		}
	}
}

// play spreads the agents' requests evenly over each period. A reply is timed from
// when its request was due, so a stall counts against every request that it delays.
// If ctx ends, the result is of the requests so far.
func (c agentGroup) play(ctx context.Context, p plan) (result, error) {
	group, playing := errgroup.WithContext(ctx)
	defer context.AfterFunc(playing, c.close)()
	// Only agents with a request due have a goroutine, or our own garbage collector
	// would be much of what is measured.
	backlog, results := make([]atomic.Int64, len(c)), make([]result, len(c))
	start := time.Now()
	for turn := 0; playing.Err() == nil; turn++ {
		i, round := turn%len(c), turn/len(c)
		due := start.Add(p.every*time.Duration(round) + p.every/time.Duration(len(c))*time.Duration(i))
		if due.Sub(start) >= p.duration {
			break
		}
		if retry.Sleep(playing, time.Until(due)) != nil || backlog[i].Add(1) > 1 {
			continue
		}
		group.Go(func() error {
			for more := true; more; more, due = backlog[i].Add(-1) > 0, due.Add(p.every) {
				succeeded, err := c[i].request()
				if err != nil {
					return fmt.Errorf("agent %d: %w", i+1, err)
				}
				results[i].add(time.Since(due), succeeded)
			}
			return nil
		})
	}
	err := group.Wait()
	if ctx.Err() != nil {
		err = nil
	}
	return merge(results, time.Since(start)), err
}
