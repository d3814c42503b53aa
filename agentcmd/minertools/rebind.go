package minertools

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

// Rebind is [New] for many worlds with the same rules, catalog and command types, such as
// clones. It reuses the schemas of tools, which must be some or all of those from New, and
// so takes microseconds in place of milliseconds.
func Rebind(tools *tool.Set, host Host, config Config) tool.Caller {
	return rebound{tools, newBinding(host, config)}
}

// A binding is the part of a server that belongs to one world.
type binding struct {
	host         Host
	shortReplies bool
	requests     *RequestCache
	owners       *Owners // nil if agents obey anyone
}

func newBinding(host Host, config Config) *binding {
	return &binding{host, config.ShortReplies, cmp.Or(config.Requests, &RequestCache{}), config.Owners}
}

// rebound passes its binding to the tools through the context.
type rebound struct {
	tools   *tool.Set
	binding *binding
}

type bindingKey struct{}

func (r rebound) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	return r.tools.Call(context.WithValue(ctx, bindingKey{}, r.binding), name, input)
}

// forCall returns the server that a call is for, which is s unless the tools were rebound.
func (s *server) forCall(ctx context.Context) *server {
	if b, ok := ctx.Value(bindingKey{}).(*binding); ok {
		return &server{b, s.book, s.symbols}
	}
	return s
}
