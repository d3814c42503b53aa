// Package minertools offers the agents of package agentcmd as SimpleMiner's
// tools, for language models and remote agents. Their names begin "simpleminer_".
//
// The tools run on a [Host], which owns the world, its mutex and its clock.
// Package simpleminer has one for the built-in world, and [RealTime] and [Simulated]
// make one of any engine. The package knows no transport:
// give the set to a KADI client or an MCP server, or call it directly.
package minertools

import (
	"context"
	"errors"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolschema"
	"github.com/agentworlds/agentworlds/agentcmd/internal/toolwire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// Config sets up the tools. Its zero value works.
type Config struct {
	// ShortReplies gives every caller the short lists of blocks and entities that
	// otherwise only callers over MCP get.
	ShortReplies bool
	// Requests remembers the calls that had a request_id. A host that saves its
	// world sets it, and saves it too. Nil means a new cache.
	Requests *RequestCache
	// Owners, if set, makes an agent obey only the caller that spawned it. Anyone may
	// still look. Callers that the transport cannot tell apart count as one.
	Owners *Owners
}

// New returns the tools, with schemas that follow book's rules and command types.
// The error of a call that the host refuses matches [tool.ErrFailed] and the host's error.
func New(host Host, book *agentcmd.Rulebook, config Config) (*tool.Set, error) {
	s := &server{binding: newBinding(host, config), book: book, symbols: mapSymbols(book.Catalog())}
	handlers := map[string]func(tool.Spec) (*tool.Tool, error){
		toolwire.SpawnAgent:        handle(s, "spawn agent", (*server).spawnAgent),
		toolwire.QueueCommand:      handle(s, "queue command", (*server).queueCommand),
		toolwire.GetNearbyBlocks:   handle(s, "get nearby blocks", (*server).nearbyBlocks),
		toolwire.GetAgentInventory: handle(s, "get agent inventory", (*server).inventory),
		toolwire.GetAgentStatus:    handle(s, "get agent status", (*server).status),
		toolwire.ListAgents:        handle(s, "list agents", (*server).listAgents),
		toolwire.DespawnAgent:      handle(s, "despawn agent", (*server).despawnAgent),
		toolwire.ClearQueue:        handle(s, "clear queue", (*server).clearQueue),
		toolwire.GetNearbyEntities: handle(s, "get nearby entities", (*server).nearbyEntities),
		toolwire.GetCatalog:        handle(s, "get catalog", (*server).catalog),
		toolwire.Run:               handle(s, "run commands", (*server).run),
		toolwire.GetMap:            handle(s, "get map", (*server).getMap),
	}
	var tools []*tool.Tool
	for _, def := range toolschema.Tools(book) {
		spec, err := def.Spec()
		if err != nil {
			return nil, err
		}
		t, err := handlers[def.Name](spec)
		if err != nil {
			return nil, err
		}
		tools = append(tools, t)
	}
	return tool.NewSet(tools...)
}

type server struct {
	*binding
	book    *agentcmd.Rulebook
	symbols map[agentcmd.BlockID]string
}

// handle makes a tool of run, with the error messages that SimpleMiner's clients expect.
func handle[In, Out any](s *server, action string, run func(*server, context.Context, In) (Out, error)) func(tool.Spec) (*tool.Tool, error) {
	return func(spec tool.Spec) (*tool.Tool, error) {
		return tool.NewWithSchema(spec, func(ctx context.Context, in In) (Out, error) {
			out, err := run(s.forCall(ctx), ctx, in)
			if err != nil {
				return out, refusal{action, err}
			}
			return out, nil
		})
	}
}

type refusal struct {
	action string
	cause  error
}

func (r refusal) Error() string {
	if errors.Is(r.cause, agentcmd.ErrUnknownAgent) {
		return toolwire.NotFound
	}
	return "Failed to " + r.action + ": " + toolwire.Message(r.cause)
}

func (r refusal) Unwrap() []error { return []error{tool.ErrFailed, r.cause} }
