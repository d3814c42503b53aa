package tool

import (
	"context"
	"strings"
)

type (
	mcpKey    struct{}
	callerKey struct{}
)

// WithMCP marks calls made with the returned context as coming from an MCP
// client. A broker carries the mark to the provider.
func WithMCP(ctx context.Context) context.Context {
	return context.WithValue(ctx, mcpKey{}, true)
}

// OverMCP reports whether a call came from an MCP client, which is most likely
// a language model and needs a short result.
func OverMCP(ctx context.Context) bool { return ctx.Value(mcpKey{}) != nil }

// WithCaller says who makes the calls that use the returned context. A transport
// calls it once it has checked the caller's credentials. Names that start with
// "kadi:" are those of KADI agents, so a host must not let users choose one.
func WithCaller(ctx context.Context, caller string) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf returns who made a call. Compare it as a whole, and store it as the
// owner of whatever the call makes.
//
//   - In the process, it is what [WithCaller] was given, or else empty.
//   - Over MCP, it is the name that the host gives to the bearer token, or else empty.
//   - Over KADI, it is "kadi:" and the agent id of the caller's key.
//   - From an MCP client through a broker, it is that of the bridge, a slash, and
//     the bridge's name for the client, if it has one.
func CallerOf(ctx context.Context) string {
	caller, _ := ctx.Value(callerKey{}).(string)
	return caller
}

// Anonymous reports whether a call came without credentials of its own, so that
// others may have the same [CallerOf]. Give such a caller a handle that cannot be
// guessed for whatever it must own.
func Anonymous(ctx context.Context) bool {
	caller := CallerOf(ctx)
	if rest, overKADI := strings.CutPrefix(caller, "kadi:"); overKADI {
		agent, user, viaBridge := strings.Cut(rest, "/")
		return agent == "" || viaBridge && user == ""
	}
	return caller == ""
}
