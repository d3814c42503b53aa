package mcpbridge_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

// A site is a server on a fake network and clock. A goroutine left behind fails its test.
type site struct {
	*testing.T
	server   *mcpbridge.Server
	listener *memnet.Listener
}

func withSite(t *testing.T, test func(site)) {
	synctest.Test(t, func(t *testing.T) {
		look, err := tool.New("look", "", func(context.Context, struct{}) (string, error) { return strings.Repeat("x", 10_000), nil })
		require.NoError(t, err)
		set, err := tool.NewSet(append(tools(t).Tools(), look)...)
		require.NoError(t, err)
		server, err := mcpbridge.NewServer(set, mcpbridge.Config{Token: "secret"})
		require.NoError(t, err)
		s := site{t, server, memnet.Listen()}
		host := &http.Server{Handler: server}
		go func() { _ = host.Serve(s.listener) }()
		defer host.Close()
		defer server.Close()
		test(s)
	})
}

func toolCall(id int, name string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`, id, name)
}

func (s site) request(session, body string) *http.Request {
	r, err := http.NewRequest(http.MethodPost, "http://mine/mcp", strings.NewReader(body))
	require.NoError(s, err)
	r.Header = http.Header{
		"Authorization": {"Bearer secret"}, "Mcp-Session-Id": {session},
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	return r
}

// callUnread calls a tool in a new HTTP session, and reads none of the answer.
func (s site) callUnread(name string) net.Conn {
	response, err := s.listener.Client().Do(s.request("", initialize))
	require.NoError(s, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	require.NoError(s, err)
	conn, err := s.listener.Dial(s.Context(), "", "")
	require.NoError(s, err)
	require.NoError(s, s.request(response.Header.Get("Mcp-Session-Id"), toolCall(2, name)).Write(conn))
	synctest.Wait()
	return conn
}

func (s site) dial() *websocket.Conn {
	ws, _, err := websocket.Dial(s.Context(), "ws://mine/mcp", &websocket.DialOptions{
		HTTPClient: s.listener.Client(), HTTPHeader: http.Header{"Authorization": {"Bearer secret"}},
	})
	require.NoError(s, err)
	s.send(ws, initialize)
	s.receive(ws)
	return ws
}

func (s site) send(ws *websocket.Conn, text string) {
	require.NoError(s, ws.Write(s.Context(), websocket.MessageText, []byte(text)))
}

func (s site) receive(ws *websocket.Conn) string {
	_, text, err := ws.Read(s.Context())
	require.NoError(s, err)
	return string(text)
}

func TestClientsThatVanishOrStopReadingAreForgotten(t *testing.T) {
	withSite(t, func(s site) {
		s.callUnread("hang").Close()
		defer s.callUnread("look").Close()
		vanishing, deaf := s.dial(), s.dial()
		defer func() { _ = deaf.CloseNow() }()
		s.send(vanishing, toolCall(2, "hang"))
		s.send(deaf, toolCall(2, "look"))
		synctest.Wait()
		assert.Equal(s, mcpbridge.Stats{Sessions: 4, Calls: 4, Failed: 1}, s.server.Stats())

		_ = vanishing.CloseNow()
		time.Sleep(time.Hour + time.Minute)
		assert.Equal(s, mcpbridge.Stats{Calls: 4, Failed: 2}, s.server.Stats())
	})
}

func TestClientsThatStopReadingDoNotDelayShutdown(t *testing.T) {
	withSite(t, func(s site) {
		defer s.callUnread("look").Close()
		ws := s.dial()
		defer func() { _ = ws.CloseNow() }()
		s.send(ws, toolCall(2, "look"))
		synctest.Wait()
		ctx, cancel := context.WithTimeout(s.Context(), 2*time.Second)
		defer cancel()
		assert.NoError(s, s.server.Shutdown(ctx))
	})
}

func TestUnansweredRequestsOnASocketAreLimited(t *testing.T) {
	withSite(t, func(s site) {
		ws := s.dial()
		defer func() { _ = ws.CloseNow() }()
		for id := range 65 {
			s.send(ws, toolCall(100+id, "hang"))
		}
		assert.Contains(s, s.receive(ws), `"id":164,"error":{"code":-32005`)

		s.send(ws, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":100}}`)
		assert.Contains(s, s.receive(ws), `"id":100`)
		s.send(ws, toolCall(101, "look"))
		assert.Contains(s, s.receive(ws), `"id":101,"error":{"code":-32600`)
		s.send(ws, toolCall(200, "look"))
		assert.Contains(s, s.receive(ws), "xxx")
	})
}

func TestARequestWhoseIDIsInUseIsRefusedOverStdio(t *testing.T) {
	withSite(t, func(s site) {
		client, server := net.Pipe()
		defer client.Close()
		go func() { _ = s.server.Serve(s.Context(), server, server) }()
		replies := bufio.NewReader(client)
		ask := func(lines ...string) string {
			_, err := io.WriteString(client, strings.Join(lines, "\n")+"\n")
			require.NoError(s, err)
			reply, err := replies.ReadString('\n')
			require.NoError(s, err)
			return reply
		}
		ask(initialize)
		assert.Contains(s, ask(toolCall(7, "hang"), toolCall(7, "look")), `"id":7,"error":{"code":-32600,"message":"a request with this id`)
		assert.Contains(s, ask(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`), `"id":7`)
		assert.Contains(s, ask(toolCall(7, "look")), "xxx", "an answered id is free again")
	})
}

func TestARequestWhoseIDIsInUseIsRefusedOverHTTP(t *testing.T) {
	withSite(t, func(s site) {
		post := func(session, body string) (http.Header, string) {
			response, err := s.listener.Client().Do(s.request(session, body))
			require.NoError(s, err)
			defer response.Body.Close()
			text, err := io.ReadAll(response.Body)
			require.NoError(s, err)
			return response.Header, string(text)
		}
		opened, _ := post("", initialize)
		session := opened.Get("Mcp-Session-Id")
		first, err := s.listener.Dial(s.Context(), "", "")
		require.NoError(s, err)
		defer first.Close()
		require.NoError(s, s.request(session, toolCall(7, "hang")).Write(first))
		synctest.Wait()

		_, second := post(session, toolCall(7, "look"))
		assert.Contains(s, second, `"id":7,"error":{"code":-32600`)
		assert.Zero(s, s.server.Stats().Failed, "the first call goes on")
	})
}

func TestAnUnknownToolIsAnsweredWithTheNearest(t *testing.T) {
	withSite(t, func(s site) {
		ws := s.dial()
		defer func() { _ = ws.CloseNow() }()
		for _, name := range []string{"Look", "world_look", "lok"} {
			s.send(ws, toolCall(2, name))
			assert.Contains(s, s.receive(ws), `"code":-32602,"message":"unknown tool \"`+name+`\"; nearest: look`)
		}
	})
}
