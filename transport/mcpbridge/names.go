package mcpbridge

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/internal/names"
)

// maxName is the longest name of a tool that all model providers take.
const maxName = 64

var (
	notPortable = regexp.MustCompile(`[^A-Za-z0-9_-]`)
	goodStart   = regexp.MustCompile(`^[A-Za-z_]`)
)

func portableName(name string) string {
	if name = notPortable.ReplaceAllString(name, "_"); !goodStart.MatchString(name) {
		name = "_" + name
	}
	return name
}

// A nameTable holds the names under which tools are offered. A tool keeps its
// name for as long as it is offered, whatever others come and go.
type nameTable struct {
	mu      sync.Mutex
	offered map[string]string // by the tool's own name
	taken   map[string]bool
}

// assign returns the name under which to offer a tool. One that is too long, or
// is taken, ends in a hash of the tool's own.
func (t *nameTable) assign(own string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if name, known := t.offered[own]; known {
		return name
	}
	name := portableName(own)
	for stem, sum := name, sha256.Sum256([]byte(own)); len(name) > maxName || t.taken[name]; sum = sha256.Sum256(sum[:]) {
		name = fmt.Sprintf("%.*s_%x", maxName-9, stem, sum[:4])
	}
	t.offered[own], t.taken[name] = name, true
	return name
}

// release frees a tool's name, and returns it.
func (t *nameTable) release(own string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	name := t.offered[own]
	delete(t.offered, own)
	delete(t.taken, name)
	return name
}

// acceptOwnNames is middleware that lets a tool be called by its own name too,
// since descriptions and results mention it by that.
func (t *nameTable) acceptOwnNames(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, isCall := request.(*mcp.CallToolRequest); isCall && call.Params != nil {
			name, found := t.resolve(call.Params.Name)
			if !found {
				return nil, t.errUnknown(call.Params.Name)
			}
			call.Params.Name = name
		}
		return next(ctx, method, request)
	}
}

// resolve returns the name under which a tool is offered, given that name or its own.
func (t *nameTable) resolve(name string) (offered string, found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.taken[name] {
		return name, true
	}
	offered, found = t.offered[name]
	return offered, found
}

// errUnknown refuses the call of a tool that is not offered, and names the nearest that are.
func (t *nameTable) errUnknown(name string) error {
	const maxSuggestions = 3
	t.mu.Lock()
	offered := slices.Collect(maps.Keys(t.taken))
	t.mu.Unlock()
	match, err := names.MatchID(name, offered)
	nearest := []string{match}
	if unknown, ok := errors.AsType[*names.Error](err); ok {
		nearest = unknown.Choices[:min(len(unknown.Choices), maxSuggestions)]
	}
	message := fmt.Sprintf("unknown tool %.128q", name)
	if len(nearest) > 0 {
		message += "; nearest: " + strings.Join(nearest, ", ")
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}
}

// portableFirst orders tools so that those whose names need no change keep them.
func portableFirst(a, b string) int {
	switch x, y := portableName(a) == a, portableName(b) == b; {
	case x == y:
		return 0
	case x:
		return -1
	}
	return 1
}
