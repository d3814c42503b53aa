package mcpbridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

var validName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

// addTool adds or replaces a tool. It leaves out the output schema, which would
// oblige the server to send each result twice, as text and as structure.
func (s *Server) addTool(spec tool.Spec) (err error) {
	if !validName.MatchString(spec.Name) {
		return fmt.Errorf("tool %q: MCP allows only letters, digits, '_', '-' and '.' in a name", spec.Name)
	}
	defer func() {
		if cause := recover(); cause != nil { // which is how the SDK refuses a schema
			err = fmt.Errorf("tool %q: %v", spec.Name, cause)
		}
	}()
	s.mcp.AddTool(&mcp.Tool{Name: spec.Name, Description: spec.Description, InputSchema: strictSchema(spec.InputSchema), Annotations: annotations(spec.Effect)}, s.call)
	return nil
}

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

// strictSchema repairs what would make the official TypeScript client reject the
// whole list of tools, such as the C++ client's "properties":null.
func strictSchema(text []byte) object {
	schema := asObject(text)
	if schema == nil {
		schema = object{}
	}
	schema["type"] = []byte(`"object"`)

	properties, repaired := asObject(schema["properties"]), false
	for name, property := range properties {
		if string(property) == "false" {
			properties[name], repaired = []byte(`{"not":{}}`), true
		} else if property[0] != '{' {
			properties[name], repaired = []byte(`{}`), true
		}
	}
	if properties == nil {
		schema["properties"] = []byte(`{}`)
	} else if repaired { // otherwise they keep their author's order
		schema["properties"], _ = json.Marshal(properties)
	}

	var required []*string
	if json.Unmarshal(schema["required"], &required) != nil || required == nil || slices.Contains(required, nil) {
		delete(schema, "required")
	}
	return schema
}

func (s *Server) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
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
	text, err := s.forward(ctx, request.Params.Name, request.Params.Arguments)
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

func (s *Server) forward(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	if err := s.checkSocketToken(ctx); err != nil {
		return nil, err
	}
	tools, err := s.callerFor(ctx.Value(trackedKey{}).(*session))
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
