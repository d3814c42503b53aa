package mcpbridge_test

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

// A withToken sends itself as the token of each request.
type withToken string

func (b withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); b != "" {
		r.Header.Set("Authorization", "Bearer "+string(b))
	}
	return http.DefaultTransport.RoundTrip(r)
}

func whoAmI(t *testing.T) *tool.Set {
	who, err := tool.New("who", "", func(ctx context.Context, _ struct{}) (string, error) {
		return fmt.Sprint(tool.CallerOf(ctx), " ", tool.Anonymous(ctx)), nil
	})
	require.NoError(t, err)
	own, err := tool.NewSet(who.WithEffect(tool.ReadOnly))
	require.NoError(t, err)
	all, err := tool.Join(tools(t), own)
	require.NoError(t, err)
	return all
}

func TestAHandlerLearnsItsCaller(t *testing.T) {
	config := mcpbridge.Config{Authenticate: func(_ context.Context, token string) (string, error) {
		if token == "stale" {
			return "", errors.New("revoked")
		}
		return map[string]string{"a": "alice"}[token], nil
	}}
	direct, err := mcpbridge.NewServer(whoAmI(t), config)
	require.NoError(t, err)

	b := kadi.NewBroker(kadi.BrokerConfig{})
	join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial, Tools: whoAmI(t)})
	public, key, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	client, id := join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial, Key: key}), "kadi:"+kadi.AgentID(public)
	got, err := tool.Call[string](tool.WithCaller(t.Context(), "alice"), client, "who", nil)
	require.NoError(t, err)
	assert.Equal(t, id+" false", got)

	for prefix, s := range map[string]*mcpbridge.Server{"": direct, id + "/": mcpbridge.NewBrokerServer(client, config)} {
		server := httptest.NewServer(s)
		t.Cleanup(server.Close)
		t.Cleanup(func() { s.Close() })
		over := func(token withToken) mcp.Transport {
			return &mcp.StreamableClientTransport{Endpoint: server.URL, HTTPClient: &http.Client{Transport: token}}
		}
		for token, want := range map[withToken]string{"a": "alice false", "": " true"} {
			session := connect(t, over(token), nil)
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "who"})
			require.NoError(t, err)
			assert.Equal(t, `"`+prefix+want+`"`, result.Content[0].(*mcp.TextContent).Text)

			list, err := session.ListTools(t.Context(), nil)
			require.NoError(t, err)
			assert.Nil(t, list.Tools[0].Annotations)
			assert.Equal(t, &mcp.ToolAnnotations{ReadOnlyHint: true, DestructiveHint: new(false)}, list.Tools[2].Annotations)
		}
		_, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), over("stale"), nil)
		assert.ErrorContains(t, err, "Unauthorized")
	}
}

func TestAWebSocketLosesARevokedToken(t *testing.T) {
	var revoked atomic.Bool
	s, err := mcpbridge.NewServer(whoAmI(t), mcpbridge.Config{Authenticate: func(_ context.Context, token string) (string, error) {
		if revoked.Load() {
			return "", errors.New("revoked")
		}
		return token, nil
	}})
	require.NoError(t, err)
	server := httptest.NewServer(s)
	defer server.Close()
	defer s.Close()
	ws, _, err := websocket.Dial(t.Context(), server.URL, &websocket.DialOptions{HTTPClient: &http.Client{Transport: withToken("alice")}})
	require.NoError(t, err)
	ask := func(request string) string {
		require.NoError(t, ws.Write(t.Context(), websocket.MessageText, []byte(request)))
		_, reply, err := ws.Read(t.Context())
		require.NoError(t, err)
		return string(reply)
	}
	const who = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"who"}}`
	ask(initialize)
	assert.Contains(t, ask(fmt.Sprintf(who, 2)), "alice false")
	revoked.Store(true)
	assert.Contains(t, ask(fmt.Sprintf(who, 3)), "does not accept")
}
