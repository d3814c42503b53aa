package kadi

import (
	"context"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// maxUserBytes limits the name, as JSON, of the user that an MCP bridge calls for.
const maxUserBytes = 1024

// requestMeta returns the member "_meta" of a call to the broker, or nil. A
// handler's nested calls have none: they are its own, and it reads their results.
func requestMeta(ctx context.Context) []byte {
	if !tool.OverMCP(ctx) || ctx.Value(inHandler{}) != nil {
		return nil
	}
	return wire.NewObject().With("callerProtocol", []byte(`"mcp"`)).With("callerUser", wire.Quote(tool.CallerOf(ctx)))
}

func isMCP(meta []byte) bool { return string(wire.Member(meta, "callerProtocol")) == `"mcp"` }

// callMeta returns the member "_meta" that tells a provider who made a call from
// s. The key is the one that s proved, whatever it sent.
func (s *session) callMeta(provider *endpoint, network string, sent []byte) []byte {
	meta := wire.NewObject()
	if !isMCP(sent) {
		meta = meta.With("callerProtocol", []byte(`"kadi"`))
	} else {
		meta = meta.With("callerProtocol", []byte(`"mcp"`))
		if user := wire.Member(sent, "callerUser"); len(wire.Text(user)) > 0 {
			meta = meta.With("callerUser", user)
		}
	}
	caller := s.callerJSON
	if provider.link != nil {
		if s.remoteCallerJSON == nil {
			s.remoteCallerJSON = marshal(callerInfo{remoteSessionID(s.serial, s.broker.id), encodeKey(s.key)})
		}
		caller = s.remoteCallerJSON
	}
	return meta.With("network", wire.Quote(network)).With("kadi_caller", caller)
}

// withMeta returns the context for the handler of a call that came with meta.
func withMeta(ctx context.Context, meta []byte) context.Context {
	caller := "kadi:"
	if key := wire.Text(wire.Member(wire.Member(meta, "kadi_caller"), "publicKey")); len(key) > 0 {
		caller += agentIDOf(key)
	}
	if isMCP(meta) {
		ctx = tool.WithMCP(ctx)
		caller += "/" + string(wire.Text(wire.Member(meta, "callerUser")))
	}
	return tool.WithCaller(ctx, caller)
}
