package main

import (
	"context"
	"crypto/ed25519"
	"io"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

// join runs a client with one tool, and returns once it is ready or refused.
func join(t *testing.T, url, toolName string, config kadi.ClientConfig) error {
	made, err := tool.New(toolName, "", func(context.Context, struct{}) (string, error) { return "done", nil })
	require.NoError(t, err)
	config.Tools, err = tool.NewSet(made)
	require.NoError(t, err)
	config.Dial, err = kadiws.NewDialer(url, kadiws.DialConfig{})
	require.NoError(t, err)
	client, err := kadi.NewClient(config)
	require.NoError(t, err)
	go func() { _ = client.Run(t.Context()) }()
	return client.WaitReady(t.Context())
}

func get(t *testing.T, url, token string) (status int, body string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}

func TestBroker(t *testing.T) {
	program := testenv.Build(t, "examples/kadi-broker")

	t.Run("serves agents and models", func(t *testing.T) {
		t.Setenv("KADI_MCP_TOKEN", "")
		broker := program.Start(t, "-addr", "127.0.0.1:0", "-rate", "0", "-mcp-networks", "a, b")
		addr := broker.Addr(t)
		for path, network := range map[string]string{"": "a", "/ws": "b", "/kadi": "c"} {
			require.NoError(t, join(t, "ws://"+addr+path, "tool_"+network, kadi.ClientConfig{Networks: []string{network}}))
		}
		model, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(),
			&mcp.StreamableClientTransport{Endpoint: "http://" + addr + "/mcp", MaxRetries: -1}, nil)
		require.NoError(t, err)
		defer model.Close()
		for range 15 {
			result, err := model.CallTool(t.Context(), &mcp.CallToolParams{Name: "tool_b"})
			require.NoError(t, err)
			assert.False(t, result.IsError)
		}
		_, err = model.CallTool(t.Context(), &mcp.CallToolParams{Name: "tool_c"})
		assert.ErrorContains(t, err, "unknown tool")

		_, dashboard := get(t, "http://"+addr+"/sessions", "")
		assert.Contains(t, dashboard, `"tool_c"`)
		assert.Contains(t, dashboard, `"calls": 15`)
		assert.Contains(t, dashboard, `"delayed": 0`)
		assert.NoError(t, broker.Stop(t, syscall.SIGTERM))
	})

	t.Run("in a cluster", func(t *testing.T) { testCluster(t, program) })

	t.Run("keeps strangers out", func(t *testing.T) {
		t.Setenv("KADI_MCP_TOKEN", "secret\r\n")
		public, private, err := ed25519.GenerateKey(nil)
		require.NoError(t, err)
		addr := program.Start(t, "-addr", "127.0.0.1:0", "-allow", strings.ToUpper(kadi.AgentID(public))).Addr(t)
		assert.NoError(t, join(t, "ws://"+addr, "dig", kadi.ClientConfig{Key: private}))
		assert.ErrorIs(t, join(t, "ws://"+addr, "dig", kadi.ClientConfig{}), kadi.ErrRefused)
		for _, path := range []string{"/mcp", "/sessions", "/metrics"} {
			status, _ := get(t, "http://"+addr+path, "guess")
			assert.Equal(t, http.StatusUnauthorized, status)
		}
		awaitStatus(t, addr, "/readyz", http.StatusOK)
		status, _ := get(t, "http://"+addr+"/sessions", "secret")
		assert.Equal(t, http.StatusOK, status)
	})
}
