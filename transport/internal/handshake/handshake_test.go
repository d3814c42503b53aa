package handshake_test

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/transport/internal/handshake"
)

func TestOriginPolicy(t *testing.T) {
	listed := handshake.OriginPolicy{Patterns: []string{"*.Friend.test", "https://secure.test", "["}}
	for _, test := range []struct {
		name         string
		policy       handshake.OriginPolicy
		host, origin string
		allowed      bool
	}{
		{name: "not a browser", host: "game.test", allowed: true},
		{name: "own page", host: "localhost:80", origin: "http://LOCALHOST:80", allowed: true},
		{name: "another port", host: "localhost:80", origin: "http://localhost:81"},
		{name: "opaque origin", policy: handshake.OriginPolicy{Patterns: []string{"*"}}, host: "localhost", origin: "null"},
		{name: "DNS rebinding", host: "game.test", origin: "http://game.test"},
		{name: "trusted host", policy: handshake.OriginPolicy{TrustHost: true}, host: "game.test", origin: "http://game.test", allowed: true},
		{name: "listed host", policy: listed, host: "localhost", origin: "http://a.friend.test", allowed: true},
		{name: "listed scheme", policy: listed, host: "localhost", origin: "https://secure.test", allowed: true},
		{name: "another scheme", policy: listed, host: "localhost", origin: "http://secure.test"},
	} {
		ctx := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		request, response := httptest.NewRequestWithContext(ctx, http.MethodGet, "http://"+test.host, nil), httptest.NewRecorder()
		request.Header.Set("Origin", test.origin)
		assert.Equal(t, test.allowed, test.policy.Check(response, request), test.name)
		assert.Equal(t, test.allowed, response.Code != http.StatusForbidden, test.name)
	}
}

func TestHijackerKeepsTheConnectionAndReplacesItsWriter(t *testing.T) {
	var written bytes.Buffer
	listener := memnet.Listen()
	server := http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hijacker := &handshake.Hijacker{ResponseWriter: w, NewWriter: func(conn net.Conn) *bufio.Writer {
			return bufio.NewWriter(io.MultiWriter(&written, conn))
		}}
		if conn, err := websocket.Accept(hijacker, r, nil); assert.NoError(t, err) {
			assert.NoError(t, conn.Write(t.Context(), websocket.MessageText, []byte("hello")))
			assert.NoError(t, hijacker.Conn.Close())
		}
	})}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()

	conn, _, err := websocket.Dial(t.Context(), "ws://game.test", &websocket.DialOptions{HTTPClient: listener.Client()})
	require.NoError(t, err)
	defer func() { _ = conn.CloseNow() }()
	_, _, err = conn.Read(t.Context())
	require.NoError(t, err)
	_, _, err = conn.Read(t.Context())
	require.ErrorIs(t, err, io.EOF)
	assert.Contains(t, written.String(), "hello")
}
