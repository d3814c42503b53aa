package mcpbridge

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

const (
	// KADI does not announce changes to tools, so they are polled.
	pollInterval = 2 * time.Second
	listTimeout  = 5 * time.Second
)

// A toolSyncer keeps a server's tools the same as a broker's.
type toolSyncer struct {
	server *Server
	client *kadi.Client
	// known holds the tools last seen, by name. The one-slot channel is also a
	// cancellable mutex, so an older list never overwrites a newer one.
	known chan map[string]tool.Spec
}

func newToolSyncer(s *Server, client *kadi.Client) *toolSyncer {
	m := &toolSyncer{server: s, client: client, known: make(chan map[string]tool.Spec, 1)}
	m.known <- nil
	return m
}

func (m *toolSyncer) watch() {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-m.server.ctx.Done():
			return
		case <-ticker.C:
		}
		if m.server.sessions() > 0 && m.client.State() == kadi.Ready {
			_ = m.refresh(m.server.ctx, "") // the next request reports it
		}
	}
}

// refreshFirst is middleware that refreshes the tools before a list, or a call of
// an unknown tool, so that neither waits for the next poll.
func (m *toolSyncer) refreshFirst(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		var err error
		if call, isCall := request.(*mcp.CallToolRequest); isCall && call.Params != nil {
			err = m.refresh(ctx, call.Params.Name)
		} else if method == "tools/list" {
			err = m.refresh(ctx, "")
		}
		if err != nil {
			return nil, fmt.Errorf("asking the KADI broker for its tools: %w", err)
		}
		return next(ctx, method, request)
	}
}

// refresh asks the broker for its tools, unless the one wanted is known.
func (m *toolSyncer) refresh(ctx context.Context, wanted string) error {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var known map[string]tool.Spec
	select {
	case known = <-m.known:
		defer func() { m.known <- known }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if _, found := m.server.names.resolve(wanted); found {
		return nil
	}
	listings, err := m.client.Tools(ctx)
	if err != nil {
		return err
	}

	slices.SortStableFunc(listings, func(a, b kadi.Listing) int { return portableFirst(a.Name, b.Name) })
	s, current := m.server, make(map[string]tool.Spec, len(listings))
	for _, l := range listings {
		current[l.Name] = l.Spec
		if old, found := known[l.Name]; found && old.Description == l.Description && old.Effect == l.Effect && bytes.Equal(old.InputSchema, l.InputSchema) {
			continue
		}
		if err := s.addTool(l.Spec); err != nil {
			s.config.Logger.Warn("mcpbridge: left out a tool", "reason", err)
		}
	}
	for name := range known {
		if _, still := current[name]; !still {
			s.removeTool(name)
		}
	}
	known = current
	return nil
}
