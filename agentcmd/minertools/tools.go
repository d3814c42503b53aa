// Package minertools offers the agents of package agentcmd as SimpleMiner's
// tools, for language models and remote agents. Their names begin "simpleminer_".
//
// The tools run on a [Host], which owns the world, its mutex and its clock.
// Package simpleminer has one for the built-in world, and [RealTime] and [Simulated]
// make one of any engine. The package knows no transport:
// give the set to a KADI client or an MCP server, or call it directly.
package minertools

import (
	"cmp"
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
	s := &server{
		host: host, book: book, shortReplies: config.ShortReplies, requests: cmp.Or(config.Requests, &RequestCache{}),
		owners: config.Owners, symbols: mapSymbols(book.Catalog()),
	}
	handlers := map[string]func(tool.Spec) (*tool.Tool, error){
		toolwire.SpawnAgent:        handle("spawn agent", s.spawnAgent),
		toolwire.QueueCommand:      handle("queue command", s.queueCommand),
		toolwire.GetNearbyBlocks:   handle("get nearby blocks", s.nearbyBlocks),
		toolwire.GetAgentInventory: handle("get agent inventory", s.inventory),
		toolwire.GetAgentStatus:    handle("get agent status", s.status),
		toolwire.ListAgents:        handle("list agents", s.listAgents),
		toolwire.DespawnAgent:      handle("despawn agent", s.despawnAgent),
		toolwire.ClearQueue:        handle("clear queue", s.clearQueue),
		toolwire.GetNearbyEntities: handle("get nearby entities", s.nearbyEntities),
		toolwire.GetCatalog:        handle("get catalog", s.catalog),
		toolwire.Run:               handle("run commands", s.run),
		toolwire.GetMap:            handle("get map", s.getMap),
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
	host         Host
	book         *agentcmd.Rulebook
	shortReplies bool
	requests     *RequestCache
	owners       *Owners // nil if agents obey anyone
	symbols      map[agentcmd.BlockID]string
}

// handle makes a tool of run, with the error messages that SimpleMiner's clients expect.
func handle[In, Out any](action string, run func(context.Context, In) (Out, error)) func(tool.Spec) (*tool.Tool, error) {
	return func(spec tool.Spec) (*tool.Tool, error) {
		return tool.NewWithSchema(spec, func(ctx context.Context, in In) (Out, error) {
			out, err := run(ctx, in)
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
