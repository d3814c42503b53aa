package mcpbridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

// addTool adds or replaces a tool. It leaves out the output schema, which would
// oblige the server to send each result twice, as text and as structure.
func (s *Server) addTool(spec tool.Spec) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // which is how the SDK refuses a schema
			s.removeTool(spec.Name)
			err = fmt.Errorf("tool %q: %v", spec.Name, cause)
		}
	}()
	s.mcp.AddTool(&mcp.Tool{
		Name: s.names.assign(spec.Name), Description: spec.Description,
		InputSchema: portableSchema(spec.InputSchema), Annotations: annotations(spec.Effect),
	}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return s.call(ctx, spec.Name, request)
	})
	return nil
}

func (s *Server) removeTool(name string) { s.mcp.RemoveTools(s.names.release(name)) }

func annotations(effect tool.Effect) *mcp.ToolAnnotations {
	switch effect {
	case tool.ReadOnly, tool.Additive, tool.Destructive:
		return &mcp.ToolAnnotations{ReadOnlyHint: effect == tool.ReadOnly, DestructiveHint: new(effect == tool.Destructive)}
	}
	return nil
}

type object = map[string]json.RawMessage

// asObject returns nil for any other JSON.
func asObject(text []byte) (members object) {
	if json.Unmarshal(text, &members) != nil {
		return nil
	}
	return members
}

func (s *Server) call(ctx context.Context, name string, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithCancel(tool.WithMCP(ctx))
	defer cancel()
	life, own := ctx.Value(sessionKey{}).(context.Context)
	if !own {
		life = s.ctx
	}
	defer context.AfterFunc(life, cancel)()
	if post, overHTTP := s.post(request.Extra); overHTTP {
		if err := post.Err(); err != nil {
			return nil, err
		}
		// Streams cannot be resumed, so no one could read the result once the request has ended.
		defer context.AfterFunc(post, cancel)()
		// ctx has the caller that opened the session, but each request has its own credentials.
		ctx = tool.WithCaller(ctx, tool.CallerOf(post))
	}
	if s.config.CallTimeout > 0 {
		ctx, cancel = context.WithTimeout(ctx, s.config.CallTimeout)
		defer cancel()
	}

	s.calls.Add(1)
	text, err := s.forward(ctx, request.ClientInfo(), name, request.Params.Arguments)
	if errors.Is(err, tool.ErrPanic) {
		s.config.Logger.Error("mcpbridge: a handler panicked", "error", err)
	}
	result := &mcp.CallToolResult{}
	if err != nil {
		result.SetError(err)
	} else if result = alreadyWrapped(text); result == nil {
		result = &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}
	}
	if result.IsError {
		s.failed.Add(1)
	}
	return result, nil
}

func (s *Server) forward(ctx context.Context, client *mcp.Implementation, name string, input json.RawMessage) (json.RawMessage, error) {
	if err := s.checkSocketToken(ctx); err != nil {
		return nil, err
	}
	user := ctx.Value(trackedKey{}).(*session)
	if ctx.Value(statelessKey{}) != nil {
		var release func()
		user, release = s.table.acquireCaller(s.ctx, callerKeyOf(ctx, client), s.config.MaxSessions)
		defer release()
	}
	tools, err := s.callerFor(user)
	if err != nil {
		return nil, err
	}
	return tools.Call(ctx, name, input)
}

// requiredMember names the member that each type of content cannot do without.
var requiredMember = map[string]string{
	`"text"`: "text", `"image"`: "data", `"audio"`: "data", `"resource"`: "resource", `"resource_link"`: "uri",
}

// alreadyWrapped returns text as an MCP result if it is one, as the TypeScript
// KADI client's results are, and otherwise nil.
func alreadyWrapped(text []byte) *mcp.CallToolResult {
	members := asObject(text)
	result := &mcp.CallToolResult{Content: readContent(members["content"]), IsError: string(members["isError"]) == "true"}
	if structured := members["structuredContent"]; asObject(structured) != nil {
		result.StructuredContent = structured
		if result.Content == nil {
			result.Content = []mcp.Content{&mcp.TextContent{Text: string(structured)}}
		}
	}
	if result.Content == nil {
		return nil
	}
	return result
}

// readContent returns nil unless text is a list of valid blocks.
func readContent(text []byte) []mcp.Content {
	var blocks []object
	if json.Unmarshal(text, &blocks) != nil || len(blocks) == 0 {
		return nil
	}
	for _, block := range blocks {
		if needs, known := requiredMember[string(block["type"])]; !known || block[needs] == nil {
			return nil
		}
	}
	var result mcp.CallToolResult // the only way into the SDK's decoder
	if json.Unmarshal(fmt.Appendf(nil, `{"content":%s}`, text), &result) != nil {
		return nil
	}
	return result.Content
}
