package kadiws_test

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

// A rig is a broker behind an HTTP server, on a fake network and clock.
type rig struct {
	*testing.T
	broker   *kadi.Broker
	handler  *kadiws.Handler
	listener *memnet.Listener
}

func withRig(t *testing.T, config kadi.BrokerConfig, test func(rig)) {
	synctest.Test(t, func(t *testing.T) {
		broker := kadi.NewBroker(config)
		r := rig{t, broker, kadiws.NewHandler(broker, kadiws.Config{}), memnet.Listen()}
		server := &http.Server{Handler: r.handler}
		go func() { _ = server.Serve(r.listener) }()
		defer server.Close()
		defer r.handler.Close()
		test(r)
	})
}

func (r rig) join(tools ...*tool.Tool) *kadi.Client {
	dial, err := kadiws.NewDialer("ws://broker/kadi", kadiws.DialConfig{HTTPClient: r.listener.Client()})
	require.NoError(r, err)
	return connect(r, dial, tools...)
}

func connect(t testing.TB, dial kadi.Dialer, tools ...*tool.Tool) *kadi.Client {
	set, err := tool.NewSet(tools...)
	require.NoError(t, err)
	c, err := kadi.NewClient(kadi.ClientConfig{Dial: dial, Tools: set})
	require.NoError(t, err)
	done := make(chan error, 1)
	go func() { done <- c.Run(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-done) })
	require.NoError(t, c.WaitReady(t.Context()))
	return c
}

type size struct {
	Bytes int `json:"bytes"`
}

func look(t testing.TB) *tool.Tool {
	made, err := tool.New("look", "", func(_ context.Context, in size) (string, error) { return strings.Repeat("x", in.Bytes), nil })
	require.NoError(t, err)
	return made
}

func TestLargeResults(t *testing.T) {
	withRig(t, kadi.BrokerConfig{MaxMessageBytes: 3 << 20}, func(r rig) {
		r.join(look(r))
		caller := r.join()
		_, err := tool.Call[string](r.Context(), caller, "look", size{3 << 20})
		assert.ErrorIs(r, err, kadi.ErrTooLarge)
		vision, err := tool.Call[string](r.Context(), caller, "look", size{2_500_000})
		require.NoError(r, err)
		assert.Len(r, vision, 2_500_000)
		assert.Equal(r, kadiws.Stats{Connections: 2, Accepted: 2}, r.handler.Stats())
	})
}

func TestConcurrentCallsGetTheirOwnResults(t *testing.T) {
	withRig(t, kadi.BrokerConfig{CallRate: -1}, func(r rig) {
		r.join(look(r))
		caller := r.join()
		var calls errgroup.Group
		for i := range 200 {
			calls.Go(func() error {
				result, err := tool.Call[string](r.Context(), caller, "look", size{i * 50})
				assert.Len(r, result, i*50)
				return err
			})
		}
		assert.NoError(r, calls.Wait())
	})
}

// A bareClient speaks WebSocket by hand, to see frames as the C++ client does.
type bareClient struct {
	rig
	socket io.Writer
	in     *bufio.Reader
}

func (r rig) dialBare(headers, extra string) bareClient {
	socket, err := r.listener.Dial(r.Context(), "", "")
	require.NoError(r, err)
	r.Cleanup(func() { socket.Close() })
	fmt.Fprintf(socket, "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"+
		"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n%s\r\n", headers)
	c := bareClient{r, socket, bufio.NewReader(socket)}
	response, err := http.ReadResponse(c.in, nil)
	require.NoError(r, err)
	defer response.Body.Close()
	require.Equal(r, http.StatusSwitchingProtocols, response.StatusCode)
	require.Empty(r, response.Header.Get("Sec-WebSocket-Extensions"))

	c.send("kadi.session.hello", `{}`)
	c.send("kadi.session.authenticate", credentials(r, c.next(), extra))
	require.Contains(r, string(c.next()), "agentId")
	return c
}

func credentials(t testing.TB, hello []byte, extra string) string {
	var reply struct{ Result struct{ Nonce string } }
	require.NoError(t, json.Unmarshal(hello, &reply))
	public, private, _ := ed25519.GenerateKey(nil)
	der, err := x509.MarshalPKIXPublicKey(public)
	require.NoError(t, err)
	return fmt.Sprintf(`{"publicKey":%q,"signature":%q%s}`, base64.StdEncoding.EncodeToString(der),
		base64.StdEncoding.EncodeToString(ed25519.Sign(private, []byte(reply.Result.Nonce))), extra)
}

func (c bareClient) send(method, params string) {
	text := fmt.Sprintf(`{"id":1,"method":%q,"params":%s}`, method, params)
	header := []byte{0x81, 0x80 | 126, byte(len(text) >> 8), byte(len(text)), 0, 0, 0, 0} // a mask of zeros
	_, err := c.socket.Write(append(header, text...))
	require.NoError(c, err)
}

// next requires a text frame that is final and not compressed.
func (c bareClient) next() []byte {
	read := func(n int) []byte {
		part := make([]byte, n)
		_, err := io.ReadFull(c.in, part)
		require.NoError(c, err)
		return part
	}
	header := read(2)
	require.EqualValues(c, 0x81, header[0])
	length := int(header[1])
	if width := map[int]int{126: 2, 127: 8}[length]; width > 0 {
		length = 0
		for _, b := range read(width) {
			length = length<<8 | int(b)
		}
	}
	return read(length)
}

func TestFramesForTheCppClient(t *testing.T) {
	// The first frame waits 30 ms, and each of the next two 370 ms, for the 70 KB before it.
	for headers, wait := range map[string]time.Duration{"": 770 * time.Millisecond, "Sec-WebSocket-Extensions: permessage-deflate\r\n": 0} {
		withRig(t, kadi.BrokerConfig{}, func(r rig) {
			c, publisher := r.dialBare(headers, `,"wantNewId":true`), r.join()
			c.send("kadi.event.subscribe", `{"channels":["#"]}`)
			c.next()
			began := time.Now()
			for range 3 {
				require.NoError(r, publisher.Publish("big", strings.Repeat("x", 70_000)))
			}
			for range 3 {
				assert.Greater(r, len(c.next()), 70_000)
			}
			assert.Equal(r, wait, time.Since(began))

			if headers != "" {
				return
			}
			for range 10 { // and no control frame in five minutes
				time.Sleep(30 * time.Second)
				c.send("kadi.session.ping", `{}`)
				assert.Contains(r, string(c.next()), `"result":"pong"`)
			}
		})
	}
}

func TestSocketThatStopsReadingIsDropped(t *testing.T) {
	withRig(t, kadi.BrokerConfig{}, func(r rig) {
		r.dialBare("", "").send("kadi.session.ping", `{}`)
		time.Sleep(11*time.Second + time.Millisecond)
		assert.Zero(r, r.handler.Stats().Connections)
		assert.EqualValues(r, 1, r.broker.Stats().Dropped)
	})
}

func TestFullBrokerSaysSo(t *testing.T) {
	withRig(t, kadi.BrokerConfig{MaxSessions: 1}, func(r rig) {
		r.join()
		ws, _, err := websocket.Dial(r.Context(), "ws://broker", &websocket.DialOptions{HTTPClient: r.listener.Client()})
		require.NoError(r, err)
		_, text, err := ws.Read(r.Context())
		require.NoError(r, err)
		assert.Contains(r, string(text), "as many sessions as it allows")
		_, _, err = ws.Read(r.Context())
		assert.Equal(r, websocket.StatusGoingAway, websocket.CloseStatus(err))
	})
}

func TestShutdown(t *testing.T) {
	withRig(t, kadi.BrokerConfig{}, func(r rig) {
		options := &websocket.DialOptions{HTTPClient: r.listener.Client()}
		polite, _, err := websocket.Dial(r.Context(), "ws://broker", options)
		require.NoError(r, err)
		status := make(chan websocket.StatusCode, 1)
		go func() {
			_, _, err := polite.Read(r.Context())
			status <- websocket.CloseStatus(err)
		}()
		r.dialBare("", "") // which will not answer
		synctest.Wait()    // a client has its handshake before the handler lists it

		began := time.Now()
		require.NoError(r, r.handler.Shutdown(r.Context()))
		assert.Equal(r, time.Second, time.Since(began))
		assert.Equal(r, websocket.StatusGoingAway, <-status)
		assert.Empty(r, r.broker.Sessions())
		_, _, err = websocket.Dial(r.Context(), "ws://broker", options)
		assert.ErrorContains(r, err, "503")
	})
	withRig(t, kadi.BrokerConfig{}, func(r rig) {
		r.dialBare("", "")
		synctest.Wait()
		ctx, cancel := context.WithTimeout(r.Context(), time.Millisecond)
		defer cancel()
		began := time.Now()
		assert.ErrorIs(r, r.handler.Shutdown(ctx), context.DeadlineExceeded)
		assert.Equal(r, time.Millisecond, time.Since(began))
	})
}

func TestOrigins(t *testing.T) {
	handler := kadiws.NewHandler(kadi.NewBroker(kadi.BrokerConfig{}), kadiws.Config{Origins: []string{"*.friend.test"}})
	server := httptest.NewServer(handler)
	defer server.Close()
	defer handler.Close()
	for _, c := range []struct {
		host, origin string
		allowed      bool
	}{
		{"proxied.test", "", true},
		{"localhost:80", "http://localhost:80", true},
		{"localhost", "https://WWW.friend.test", true},
		{"localhost", "https://other.test", false},
		{"localhost", "http://localhost:3000", false},
		{"localhost", "null", false},
		{"rebound.test", "http://rebound.test", false},
	} {
		ws, _, err := websocket.Dial(t.Context(), server.URL, &websocket.DialOptions{Host: c.host, HTTPHeader: http.Header{"Origin": {c.origin}}})
		if !c.allowed {
			assert.ErrorContains(t, err, "403", c)
		} else if assert.NoError(t, err, c) {
			_ = ws.CloseNow()
		}
	}
	page := httptest.NewRecorder()
	handler.ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/", nil))
	assert.Equal(t, http.StatusUpgradeRequired, page.Code)
}

func TestBadURLs(t *testing.T) {
	for _, url := range []string{"", "localhost:8080", "127.0.0.1:8080", "ftp://localhost", "ws://"} {
		_, err := kadiws.NewDialer(url, kadiws.DialConfig{})
		assert.ErrorContains(t, err, "must look like ws://", url)
	}
}
