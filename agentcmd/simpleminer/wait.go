package simpleminer

import (
	"context"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minertools"
)

// nextStep is the key in Game.waiters of those that wake after every step.
const nextStep agentcmd.AgentID = 0

// awaitIdle is [minertools.Host.AwaitIdle]. Under Run's clock the limit is real time. With a
// manual clock it is also game time. With neither, the wait itself steps the game.
func (g *Game) awaitIdle(ctx context.Context, id agentcmd.AgentID, limit time.Duration) (agentcmd.Agent, error) {
	g.mu.Lock()
	end := g.world.Now() + limit
	g.mu.Unlock()
	if err := g.stepWhileBusy(ctx, id, end); err != nil {
		return agentcmd.Agent{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, min(limit, minertools.MaxRealWait))
	defer cancel()
	for {
		agent, changed, err := g.observeOrWait(ctx, id, end)
		if changed == nil {
			return agent, err
		}
		select {
		case <-changed:
		case <-g.stopped:
		case <-ctx.Done():
		}
	}
}

// stepWhileBusy passes game time for as long as no clock does.
func (g *Game) stepWhileBusy(ctx context.Context, id agentcmd.AgentID, end time.Duration) error {
	for {
		g.mu.Lock()
		wanted := !g.running && !g.config.ManualClock && g.world.Now() < end && g.world.Busy(id)
		g.mu.Unlock()
		if !wanted || ctx.Err() != nil {
			return nil
		}
		if err := g.step(agentcmd.Frame); err != nil {
			return err
		}
	}
}

// observeOrWait returns the agent if the wait is over, and else a channel to wait on.
func (g *Game) observeOrWait(ctx context.Context, id agentcmd.AgentID, end time.Duration) (agentcmd.Agent, <-chan struct{}, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	agent, err := g.world.Observe(id)
	simulated := !g.running || g.config.ManualClock
	if g.writeErr == nil && (!g.world.Busy(id) || ctx.Err() != nil || simulated && g.world.Now() >= end) {
		return agent, nil, err
	}
	if err := g.errLocked(); err != nil {
		return agent, nil, err
	}
	key := id
	if simulated || agent.Current == nil && len(agent.Queue) == 0 {
		key = nextStep // no outcome will mark the end of the wait
	}
	if g.waiters[key] == nil {
		g.waiters[key] = make(chan struct{})
	}
	return agent, g.waiters[key], nil
}

func (g *Game) wakeLocked(key agentcmd.AgentID) {
	if waiter, ok := g.waiters[key]; ok {
		close(waiter)
		delete(g.waiters, key)
	}
}
