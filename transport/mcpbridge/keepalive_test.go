package mcpbridge_test

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

const proxiedURL = "http://mcp.test/"

type bearer struct{ next http.RoundTripper }

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer secret")
	return b.next.RoundTrip(r)
}

// behindProxy gives test a client whose connections are cut after 30 s of silence.
func behindProxy(t *testing.T, test func(*testing.T, *http.Client)) {
	synctest.Test(t, func(t *testing.T) {
		listener := memnet.Listen()
		server := &http.Server{Handler: local(t, mcpbridge.Config{Token: "secret"})}
		go func() { _ = server.Serve(listener) }()
		t.Cleanup(func() { server.Close() })
		test(t, &http.Client{Transport: bearer{listener.ProxiedClient(30 * time.Second).Transport}})
	})
}

func TestALongCallOutlastsAProxysIdleTimeout(t *testing.T) {
	behindProxy(t, func(t *testing.T, client *http.Client) {
		session := connect(t, &mcp.StreamableClientTransport{Endpoint: proxiedURL, HTTPClient: client, MaxRetries: -1}, nil)
		start := time.Now()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "hang"})
		require.NoError(t, err)
		assert.True(t, result.IsError)
		assert.Equal(t, 10*time.Minute, time.Since(start))
	})
}

func TestAQuietEventStreamOutlastsAProxysIdleTimeout(t *testing.T) {
	behindProxy(t, func(t *testing.T, client *http.Client) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
		defer cancel()
		send := func(method, session, body string) *http.Response {
			request, err := http.NewRequestWithContext(ctx, method, proxiedURL, strings.NewReader(body))
			require.NoError(t, err)
			request.Header.Set("Accept", "application/json, text/event-stream")
			request.Header.Set("Content-Type", "application/json")
			request.Header.Set("Mcp-Session-Id", session)
			response, err := client.Do(request)
			require.NoError(t, err)
			require.Equal(t, http.StatusOK, response.StatusCode)
			return response
		}
		opened := send(http.MethodPost, "", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`)
		defer opened.Body.Close()
		_, err := io.ReadAll(opened.Body)
		require.NoError(t, err)
		stream := send(http.MethodGet, opened.Header.Get("Mcp-Session-Id"), "")
		defer stream.Body.Close()
		_, err = io.ReadAll(stream.Body)
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}

func TestAQuietSocketOutlastsAProxysIdleTimeout(t *testing.T) {
	behindProxy(t, func(t *testing.T, client *http.Client) {
		ws, _, err := websocket.Dial(t.Context(), proxiedURL, &websocket.DialOptions{HTTPClient: client})
		require.NoError(t, err)
		defer func() { _ = ws.CloseNow() }()
		open := ws.CloseRead(t.Context())
		time.Sleep(10*time.Minute + time.Second)
		assert.NoError(t, open.Err())
	})
}
