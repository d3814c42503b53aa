package hollowstools

import (
	"context"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// WorldConfig sets up the tools of a bare world.
type WorldConfig struct {
	// Agent is the one that every call plays.
	Agent hollows.AgentID
	// Others, if set, plays the other agents, such as an opponent in a duel. It is
	// called after each of Agent's actions, before time passes, and before each of
	// Agent's moves in a duel.
	Others func(*hollows.World)
}

// ForWorld returns the tools for one agent of a bare world. Game time passes only
// in hollows_wait, by up to an hour a call, and when hollows_act waits for the
// cooldown. ForWorld lifts the agent's round timeout, so thinking is free. The same
// world and calls give the same replies, byte for byte.
//
// Use the world only between calls.
func ForWorld(w *hollows.World, config WorldConfig) (*tool.Set, error) {
	h, err := bareHandlers(&bareGame{world: w, others: config.Others}, config.Agent)
	if err != nil {
		return nil, err
	}
	return h.toolSet()
}

func bareHandlers(g *bareGame, agent hollows.AgentID) (*handlers, error) {
	if err := g.world.SetRoundTimeout(agent, -1); err != nil {
		return nil, err
	}
	agentOf := func(context.Context, string) (hollows.AgentID, error) { return agent, nil }
	return &handlers{game: g, agentOf: agentOf, maxWait: time.Hour}, nil
}

type bareGame struct {
	mu     sync.Mutex
	world  *hollows.World
	others func(*hollows.World) // may be nil

	// exclusive means that only Act and Wait change the world, so that a snapshot holds until the next of them.
	exclusive bool
	latest    *snapshot // nil if the world may have changed since
}

func (g *bareGame) View(look func(*hollows.World)) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	look(g.world)
	return nil
}

func (g *bareGame) snapshot(id hollows.AgentID) (_ *snapshot, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.latest == nil || !g.exclusive {
		g.latest, err = snapshotOf(g.world, id)
	}
	return g.latest, err
}

func (g *bareGame) Act(_ context.Context, id hollows.AgentID, action hollows.Action) (hollows.Result, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.latest = nil
	if g.others != nil && g.inDuel(id) {
		g.others(g.world) // the opponent chooses first, so that this move plays the round
	}
	result, err := g.world.Apply(hollows.Input{Kind: hollows.InputRequest, Agent: id, Action: action})
	if err != nil {
		return result, err
	}
	g.playOthers()
	if result.Refusal != nil {
		return result, result.Refusal
	}
	return result, nil
}

func (g *bareGame) inDuel(id hollows.AgentID) bool {
	seen, err := g.world.Observe(id)
	return err == nil && seen.Combat.Duel != nil
}

func (g *bareGame) playOthers() {
	if g.others != nil {
		g.others(g.world)
	}
}

// Wait goes from one due time to the next, so that it can stop at any of them.
func (g *bareGame) Wait(_ context.Context, id hollows.AgentID, d time.Duration, done func(*hollows.Observation) bool) (*hollows.Result, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.latest = nil
	end := g.world.Now().Add(d.Truncate(time.Millisecond))
	for g.world.Now().Before(end) {
		g.playOthers()
		if done != nil {
			if seen, err := g.world.Observe(id); err != nil || done(&seen) {
				return nil, err
			}
		}
		next, due := g.world.NextDue()
		if !due || next.After(end) {
			next = end
		}
		g.world.Advance(next)
	}
	return nil, nil
}
