package mcpbridge_test

import (
	"context"
	"fmt"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

func Example() {
	depth, err := tool.New("depth", "How deep the mine is", func(context.Context, struct{}) (int, error) { return 41, nil })
	if err != nil {
		panic(err)
	}
	tools, err := tool.NewSet(depth)
	if err != nil {
		panic(err)
	}
	bridge, err := mcpbridge.NewServer(tools, mcpbridge.Config{Name: "mine"})
	if err != nil {
		panic(err)
	}
	defer bridge.Close()
	server := httptest.NewServer(bridge) // or bridge.ServeStdio(ctx)
	defer server.Close()

	ctx := context.Background()
	model, err := mcp.NewClient(&mcp.Implementation{Name: "model"}, nil).Connect(ctx, &mcp.StreamableClientTransport{Endpoint: server.URL}, nil)
	if err != nil {
		panic(err)
	}
	defer model.Close()
	result, err := model.CallTool(ctx, &mcp.CallToolParams{Name: "depth"})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Content[0].(*mcp.TextContent).Text)
	// Output: 41
}
