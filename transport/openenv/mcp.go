package openenv

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/agentworlds/agentworlds/kadi/tool"
)

// The error codes of JSON-RPC.
const (
	rpcInvalidRequest = -32600
	rpcUnknownMethod  = -32601
	rpcInvalidParams  = -32602
	rpcServerError    = -32000
)

type rpcResponse struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  any             `json:"result,omitempty"`
	Error   *rpcError       `json:"error,omitempty"`
}

type rpcError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

type mcpTools struct {
	Tools []tool.Spec `json:"tools"`
}

type mcpResult struct {
	Content []mcpText       `json:"content"`
	Data    json.RawMessage `json:"data,omitempty"`
	IsError bool            `json:"isError"`
}

type mcpText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// mcp answers a JSON-RPC request for tools/list or tools/call.
func (s *session) mcp(data json.RawMessage) ([]byte, error) {
	var request struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
		Params struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
		} `json:"params"`
	}
	err := decode(data, &request)
	response := rpcResponse{Version: "2.0", ID: request.ID}
	switch {
	case err != nil:
		response.Error = &rpcError{rpcInvalidRequest, err.Error()}
	case request.Method == "tools/list":
		var list mcpTools
		for _, spec := range s.tools() {
			list.Tools = append(list.Tools, tool.Spec{Name: spec.Name, Description: spec.Description, InputSchema: schemaOf(spec)})
		}
		response.Result = list
	case request.Method != "tools/call":
		response.Error = &rpcError{rpcUnknownMethod, fmt.Sprintf("unknown method %.40q: use tools/list or tools/call", request.Method)}
	case request.Params.Name == "":
		response.Error = &rpcError{rpcInvalidParams, "params needs the name of a tool"}
	default:
		response.Result, response.Error = s.mcpCall(request.Params.Name, request.Params.Arguments)
	}
	return encode("mcp", response)
}

func (s *session) mcpCall(name string, input json.RawMessage) (any, *rpcError) {
	switch step, err := s.call(name, input); {
	case err != nil:
		return nil, &rpcError{rpcServerError, err.Error()}
	case errors.Is(step.Err, tool.ErrUnknown):
		return nil, &rpcError{rpcInvalidParams, step.Err.Error()}
	case step.Err != nil:
		return mcpResult{Content: []mcpText{{"text", step.Err.Error()}}, IsError: true}, nil
	default:
		return mcpResult{Content: []mcpText{{"text", string(step.Reply)}}, Data: step.Reply}, nil
	}
}
