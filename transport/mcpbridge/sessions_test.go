package mcpbridge_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/transport/mcpbridge"
)

const (
	digCall  = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"dig","arguments":{"depth":3}}}`
	hangCall = `{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"hang"}}`
)

func callDig(t *testing.T, session *mcp.ClientSession) (text string, failed bool) {
	result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "dig", Arguments: digInput{1}})
	if err != nil {
		return err.Error(), true
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func stdioSession(t *testing.T, s *mcpbridge.Server) *mcp.ClientSession {
	transport, _ := streams(t.Context(), s)
	return connect(t, transport, nil)
}

func TestEachSessionHasItsOwnThrottle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := kadi.NewBroker(kadi.BrokerConfig{})
		join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial, Tools: tools(t)})
		s := bridge(t, b)
		greedy, other := stdioSession(t, s), stdioSession(t, s)

		var burst sync.WaitGroup
		var refused atomic.Int32
		for range 100 {
			burst.Go(func() {
				if _, failed := callDig(t, greedy); failed {
					refused.Add(1)
				}
			})
		}
		synctest.Wait()
		start := time.Now()
		text, failed := callDig(t, other)
		assert.False(t, failed, text)
		assert.Zero(t, time.Since(start))
		burst.Wait()
		assert.EqualValues(t, 40, refused.Load(), "10 go at once, and 50 within 5 s")

		assert.Len(t, b.Sessions(), 4)
		require.NoError(t, greedy.Close())
		synctest.Wait()
		assert.Len(t, b.Sessions(), 3, "a session's connection ends with it")
		require.NoError(t, s.Close())
		synctest.Wait()
		assert.Len(t, b.Sessions(), 2)
	})
}

func TestASessionThatTheBrokerRefusedMayTryAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var closed atomic.Bool
		b := kadi.NewBroker(kadi.BrokerConfig{Admit: func(context.Context, kadi.Session) error {
			if closed.Load() {
				return errors.New("not now")
			}
			return nil
		}})
		join(t.Context(), t, kadi.ClientConfig{Dial: b.Dial, Tools: tools(t)})
		session := stdioSession(t, bridge(t, b))
		closed.Store(true)
		text, _ := callDig(t, session)
		assert.Contains(t, text, "not now")
		closed.Store(false)
		synctest.Wait()
		text, failed := callDig(t, session)
		assert.False(t, failed, text)
	})
}

// send makes one request in a session, or in none. An empty body asks for the event stream.
func send(ctx context.Context, s http.Handler, session, body string) *httptest.ResponseRecorder {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	r := httptest.NewRequestWithContext(ctx, method, "http://localhost/mcp", strings.NewReader(body))
	r.RemoteAddr = "127.0.0.1:9"
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	r.Header.Set("Mcp-Session-Id", session)
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func begin(t *testing.T, s http.Handler) (session string) {
	reply := send(t.Context(), s, "", initialize)
	require.Equal(t, http.StatusOK, reply.Code)
	return reply.Header().Get("Mcp-Session-Id")
}

func TestAbandonedSessionsMakeWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, ctx := local(t, mcpbridge.Config{}), t.Context()
		listening, calling, active, abandoned := begin(t, s), begin(t, s), begin(t, s), begin(t, s)
		go send(ctx, s, listening, "")
		go send(ctx, s, calling, hangCall)
		synctest.Wait()
		for i := range 1100 {
			if begin(t, s); i == 500 {
				send(ctx, s, active, digCall)
			}
		}
		for _, kept := range []string{listening, calling, active} {
			assert.Contains(t, send(ctx, s, kept, digCall).Body.String(), "depth")
		}
		assert.Equal(t, http.StatusNotFound, send(ctx, s, abandoned, digCall).Code)
		assert.Equal(t, mcpbridge.Stats{Sessions: 1000, Calls: 5, Evicted: 104}, s.Stats())
	})
}

func TestACallEndsWhenItsClientGoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := local(t, mcpbridge.Config{MaxSessions: 1})
		connection, drop := context.WithCancel(t.Context())
		session := begin(t, s)
		go send(connection, s, session, hangCall)
		synctest.Wait()
		assert.Equal(t, http.StatusServiceUnavailable, send(t.Context(), s, "", initialize).Code)
		drop()
		synctest.Wait()
		begin(t, s)
		assert.Equal(t, mcpbridge.Stats{Sessions: 1, Calls: 1, Failed: 1, Refused: 1, Evicted: 1}, s.Stats())
	})
}

func TestABadLineDoesNotEndAStdioSession(t *testing.T) {
	transport, done := streams(t.Context(), local(t, mcpbridge.Config{}))
	pipes := transport.(*mcp.IOTransport)
	replies := bufio.NewReader(pipes.Reader)
	for _, step := range [][2]string{
		{"\uFEFF" + initialize + "\r", "protocolVersion"},
		{"\n \nhello", "-32700"},
		{`{"id":`, "-32700"},
		{`{"id":1}`, "-32700"},
		{"[" + digCall + "]", "-32700"},
		{digCall + " more", "-32700"},
		{strings.Repeat(" ", 5<<20) + digCall, "larger than 4 MiB"},
		{digCall[:1] + strings.Repeat(" ", 4<<20-len(digCall)) + digCall[1:], "depth"},
	} {
		_, err := io.WriteString(pipes.Writer, step[0]+"\n")
		require.NoError(t, err)
		reply, err := replies.ReadString('\n')
		require.NoError(t, err)
		assert.Contains(t, reply, step[1])
	}
	require.NoError(t, pipes.Writer.Close())
	assert.NoError(t, <-done)
}
