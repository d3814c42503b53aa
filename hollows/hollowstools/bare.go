package hollowstools

import (
	"context"
	"encoding/json"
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
	h, err := bareHandlers(w, config)
	if err != nil {
		return nil, err
	}
	return h.toolSet()
}

// Rebind is [ForWorld] for many worlds with the same content and extensions, such as
// clones. It reuses the schemas of tools, which must come from ForWorld, and so takes
// microseconds in place of milliseconds.
func Rebind(tools *tool.Set, w *hollows.World, config WorldConfig) (tool.Caller, error) {
	h, err := bareHandlers(w, config)
	if err != nil {
		return nil, err
	}
	return rebound{tools, h}, nil
}

// rebound passes its handlers to the tools through the context.
type rebound struct {
	tools    *tool.Set
	handlers *handlers
}

type handlersKey struct{}

func (r rebound) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return r.tools.Call(context.WithValue(ctx, handlersKey{}, r.handlers), name, input)
}

// handlersOf returns the handlers that a call is for: those that made the tool, unless it was rebound.
func handlersOf(ctx context.Context, owner *handlers) *handlers {
	if h, ok := ctx.Value(handlersKey{}).(*handlers); ok {
		return h
	}
	return owner
}

func bareHandlers(w *hollows.World, config WorldConfig) (*handlers, error) {
	if err := w.SetRoundTimeout(config.Agent, -1); err != nil {
		return nil, err
	}
	g := &bareGame{world: w, others: config.Others}
	agentOf := func(context.Context, string) (hollows.AgentID, error) { return config.Agent, nil }
	return &handlers{game: g, agentOf: agentOf, maxWait: time.Hour}, nil
}

type bareGame struct {
	mu     sync.Mutex
	world  *hollows.World
	others func(*hollows.World) // may be nil
}

func (g *bareGame) View(look func(*hollows.World)) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	look(g.world)
	return nil
}

func (g *bareGame) Act(_ context.Context, id hollows.AgentID, action hollows.Action) (hollows.Result, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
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
