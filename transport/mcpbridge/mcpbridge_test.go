package mcpbridge_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

type digInput struct {
	Depth uint64 `json:"depth"`
}

func tools(t *testing.T) *tool.Set {
	dig, err := tool.New("dig", "Dig down", func(ctx context.Context, in digInput) (map[string]any, error) {
		if in.Depth == 0 {
			return nil, errors.New("Nothing to dig")
		}
		return map[string]any{"depth": in.Depth, "model": tool.OverMCP(ctx)}, nil
	})
	require.NoError(t, err)
	hang, err := tool.New("hang", "", func(ctx context.Context, _ struct{}) (int, error) {
		<-ctx.Done()
		return 0, ctx.Err()
	})
	require.NoError(t, err)
	set, err := tool.NewSet(dig, hang)
	require.NoError(t, err)
	return set
}

func local(t *testing.T, config mcpbridge.Config) *mcpbridge.Server {
	s, err := mcpbridge.NewServer(tools(t), config)
	require.NoError(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func join(ctx context.Context, t *testing.T, config kadi.ClientConfig) *kadi.Client {
	c, err := kadi.NewClient(config)
	require.NoError(t, err)
	go func() { assert.NoError(t, c.Run(ctx)) }()
	require.NoError(t, c.WaitReady(ctx))
	return c
}

func bridge(t *testing.T, b *kadi.Broker) *mcpbridge.Server {
	s := mcpbridge.NewBrokerServer(join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial}), mcpbridge.Config{})
	t.Cleanup(func() { s.Close() })
	return s
}

func connect(t *testing.T, transport mcp.Transport, options *mcp.ClientOptions) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { session.Close() })
	return session
}

// streams serves s until ctx ends, and reports how that ended.
func streams(ctx context.Context, s *mcpbridge.Server) (mcp.Transport, <-chan error) {
	in, toServer := io.Pipe()
	fromServer, out := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- s.Serve(ctx, in, out) }()
	return &mcp.IOTransport{Reader: fromServer, Writer: toServer}, done
}

func names(t *testing.T, session *mcp.ClientSession) (names []string) {
	list, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	for _, offered := range list.Tools {
		names = append(names, offered.Name)
	}
	return names
}

func TestCalls(t *testing.T) {
	sources := map[string]func(*testing.T) *mcpbridge.Server{
		"local": func(t *testing.T) *mcpbridge.Server { return local(t, mcpbridge.Config{}) },
		"broker": func(t *testing.T) *mcpbridge.Server {
			b := kadi.NewBroker(kadi.BrokerConfig{})
			join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial, Tools: tools(t)})
			return bridge(t, b)
		},
	}
	transports := map[string]func(*testing.T, *mcpbridge.Server) mcp.Transport{
		"streams": func(t *testing.T, s *mcpbridge.Server) mcp.Transport {
			transport, _ := streams(t.Context(), s)
			return transport
		},
		"HTTP": func(t *testing.T, s *mcpbridge.Server) mcp.Transport {
			server := httptest.NewServer(s)
			t.Cleanup(server.Close)
			return &mcp.StreamableClientTransport{Endpoint: server.URL}
		},
	}
	for source, serve := range sources {
		for transport, open := range transports {
			t.Run(source+" over "+transport, func(t *testing.T) {
				s := serve(t)
				session := connect(t, open(t, s), nil)
				for _, c := range []struct {
					input, want string
					failed      bool
				}{
					{`{"depth":9007199254740993}`, `{"depth":9007199254740993,"model":true}`, false},
					{`{"depth":0}`, "Nothing to dig", true},
					{`{"depth":"far"}`, "invalid input: depth", true},
				} {
					result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "dig", Arguments: json.RawMessage(c.input)})
					require.NoError(t, err)
					assert.Equal(t, c.failed, result.IsError)
					assert.Contains(t, result.Content[0].(*mcp.TextContent).Text, c.want)
				}
				_, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "fly"})
				assert.ErrorContains(t, err, `unknown tool "fly"`)
				assert.Equal(t, []string{"dig", "hang"}, names(t, session))
				assert.Equal(t, []uint64{3, 2}, []uint64{s.Stats().Calls, s.Stats().Failed})
			})
		}
	}
}

func TestFollowsTheBrokersTools(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := kadi.NewBroker(kadi.BrokerConfig{})
		changed := make(chan struct{}, 10)
		transport, _ := streams(t.Context(), bridge(t, b))
		session := connect(t, transport, &mcp.ClientOptions{
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
		})
		join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial, Tools: tools(t), Networks: []string{"private"}})
		assert.Empty(t, names(t, session))

		ctx, leave := context.WithCancel(t.Context())
		join(ctx, t, kadi.ClientConfig{Dial: b.Dial, Tools: tools(t)})
		time.Sleep(time.Minute)
		assert.Len(t, changed, 1)
		assert.Len(t, names(t, session), 2)
		leave()
		time.Sleep(time.Minute)
		assert.Len(t, changed, 2)
		assert.Empty(t, names(t, session))

		require.NoError(t, b.Close())
		_, err := session.ListTools(t.Context(), nil)
		assert.ErrorContains(t, err, "no connection to the broker")
	})
}

func TestStoppingCancelsCalls(t *testing.T) {
	for _, how := range []string{"context", "Close", "end of input"} {
		synctest.Test(t, func(t *testing.T) {
			s := local(t, mcpbridge.Config{})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			transport, done := streams(ctx, s)
			session := connect(t, transport, nil)
			go func() { _, _ = session.CallTool(t.Context(), &mcp.CallToolParams{Name: "hang"}) }()
			synctest.Wait()
			switch how {
			case "context":
				cancel()
			case "Close":
				s.Close()
			default:
				transport.(*mcp.IOTransport).Writer.Close()
			}
			assert.NoError(t, <-done, how)
			assert.Equal(t, mcpbridge.Stats{Calls: 1, Failed: 1}, s.Stats(), how)
		})
	}
}

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`

func post(s http.Handler, from, host, body string, headers ...string) int {
	r := httptest.NewRequest(http.MethodPost, "http://"+host+"/mcp", strings.NewReader(body))
	r.RemoteAddr = from
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w.Code
}

func TestWhoMayConnect(t *testing.T) {
	const here, there = "127.0.0.1:9", "192.0.2.1:9"
	open, locked := local(t, mcpbridge.Config{MaxSessions: 2}), local(t, mcpbridge.Config{Token: "secret"})

	assert.Equal(t, 403, post(open, there, "localhost", initialize))
	assert.Equal(t, 403, post(open, here, "rebound.test", initialize))
	assert.Equal(t, 403, post(open, here, "localhost", initialize, "X-Forwarded-For: 192.0.2.1"))
	assert.Equal(t, 403, post(open, here, "localhost", initialize, "Origin: https://other.test"))
	assert.Equal(t, 413, post(open, here, "localhost", strings.Repeat(" ", 5<<20)+initialize))
	assert.Equal(t, 200, post(open, here, "localhost:8080", initialize))
	assert.Equal(t, 200, post(open, "[::1]:9", "[::1]:8080", initialize))
	assert.Equal(t, mcpbridge.Stats{Sessions: 2, Refused: 4}, open.Stats())

	assert.Equal(t, 401, post(locked, here, "localhost", initialize))
	assert.Equal(t, 401, post(locked, there, "mine.test", initialize, "Authorization: Bearer secre"))
	assert.Equal(t, 200, post(locked, there, "mine.test", initialize, "Authorization: bearer secret"))
	locked.Close()
	assert.Equal(t, 503, post(locked, there, "mine.test", initialize, "Authorization: Bearer secret"))
}

func TestWebSocket(t *testing.T) {
	s := local(t, mcpbridge.Config{})
	server := httptest.NewServer(s)
	defer server.Close()
	ws, _, err := websocket.Dial(t.Context(), server.URL, nil)
	require.NoError(t, err)
	for _, step := range [][2]string{
		{initialize, `"protocolVersion":"2024-11-05"`},
		{`{"jsonrpc":"2.0","method":"initialized"}`, ""},
		{`{"id":`, "-32700"},
		{strings.Repeat(" ", 5<<20) + initialize, "larger than 4 MiB"},
		{`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"dig","arguments":{"depth":3}}}`, `{\"depth\":3,`},
	} {
		require.NoError(t, ws.Write(t.Context(), websocket.MessageText, []byte(step[0])))
		if step[1] != "" {
			_, reply, err := ws.Read(t.Context())
			require.NoError(t, err)
			assert.Contains(t, string(reply), step[1])
		}
	}
	s.Close()
	_, _, err = ws.Read(t.Context())
	assert.Error(t, err)
}
