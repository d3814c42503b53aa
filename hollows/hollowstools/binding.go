package hollowstools

import (
	"context"
	"encoding/json"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A Binding is a [tool.Caller] that plays one agent of one bare world, one call at a time.
type Binding struct {
	tools    *tool.Set
	handlers *handlers // passed to the tools through the context
	outcome  string
}

// Rebind is [ForWorld] for many worlds with the same content and extensions, such as
// clones. It reuses the schemas of tools, which must come from ForWorld, and so takes
// microseconds in place of milliseconds.
//
// Each call starts from the observation that the one before it ended with. So between
// calls you may read and reseed the world, but after any other change you must Rebind it.
func Rebind(tools *tool.Set, w *hollows.World, config WorldConfig) (*Binding, error) {
	h, err := bareHandlers(&bareGame{world: w, others: config.Others, exclusive: true}, config.Agent)
	if err != nil {
		return nil, err
	}
	b := &Binding{tools: tools, handlers: h}
	h.onOutcome = func(outcome string) { b.outcome = outcome }
	return b, nil
}

// Call runs the named tool.
func (b *Binding) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	b.outcome = ""
	return b.tools.Call(context.WithValue(ctx, handlersKey{}, b.handlers), name, input)
}

// Observe returns what the agent sees now. The tools share it, so it must not be changed.
func (b *Binding) Observe(ctx context.Context) (*hollows.Observation, error) {
	seen, err := b.handlers.look(ctx, "")
	if err != nil {
		return nil, err
	}
	return &seen.Observation, nil
}

// Outcome returns the Outcome of the last call's [Reply], so that the reply need not be decoded.
func (b *Binding) Outcome() string { return b.outcome }

type handlersKey struct{}

// handlersOf returns the handlers that a call is for: those that made the tool, unless it was rebound.
func handlersOf(ctx context.Context, owner *handlers) *handlers {
	if h, ok := ctx.Value(handlersKey{}).(*handlers); ok {
		return h
	}
	return owner
}
