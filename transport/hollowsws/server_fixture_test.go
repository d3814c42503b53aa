package hollowsws_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// A serverFixture is a handler on an in-memory network and a fake clock. Its bubble fails
// the test if any goroutine outlives it.
type serverFixture struct {
	*testing.T
	realm     *realm.Realm
	stopRealm context.CancelFunc
	handler   *hollowsws.Handler
	listener  *memnet.Listener
	from      string // the address that requests claim, if any
	noPongs   bool   // whether new peers ignore WebSocket pings
}

type serverConfig struct {
	hollowsws.Config
	Realm realm.Config
	Store realm.Store // nil for none
	Mount func(http.Handler) http.Handler
}

func withServer(t *testing.T, config serverConfig, test func(*serverFixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		config.Realm.Seed = 1
		world, err := realm.New(config.Realm)
		if config.Store != nil {
			world, err = realm.Open(t.Context(), config.Store, config.Realm)
		}
		require.NoError(t, err)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go func() { assert.NoError(t, world.Run(ctx)) }()

		config.ClientAddr = func(r *http.Request) netip.Addr {
			addr, _ := netip.ParseAddr(r.Header.Get("X-Real-Ip"))
			return addr
		}
		r := &serverFixture{T: t, realm: world, stopRealm: stop, handler: hollowsws.NewHandler(world, config.Config), listener: memnet.Listen()}
		defer r.handler.Close()
		server := &http.Server{Handler: r.handler}
		if config.Mount != nil {
			server.Handler = config.Mount(r.handler)
		}
		go func() { _ = server.Serve(r.listener) }()
		defer server.Close()
		test(r)
		time.Sleep(time.Second) // net/http lingers after refusing a body
	})
}

// fakeVerifier accepts the signature that plainEntry makes.
type fakeVerifier struct{}

func (fakeVerifier) Verify(_ context.Context, address, message, signature string) error {
	if signature != address+" signed "+message {
		return errors.New("forged")
	}
	return nil
}

const testWallet = "0x00000000000000000000000000000000000000Ab"

func plainEntry(name string) string {
	signature := testWallet + ` signed Enter The Hollows as "` + name + `" on chain 143`
	return fmt.Sprintf(`{"name":%q,"walletAddress":%q,"signature":%q}`, name, testWallet, signature)
}

type httpResponse struct {
	status int
	header http.Header
	body   string
}

func (r *serverFixture) request(method, path, body string) httpResponse {
	r.Helper()
	request, err := http.NewRequestWithContext(r.Context(), method, "http://hollows.test"+path, strings.NewReader(body))
	require.NoError(r, err)
	request.Header.Set("X-Real-Ip", r.from)
	response, err := r.listener.Client().Do(request)
	require.NoError(r, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(r, err)
	return httpResponse{response.StatusCode, response.Header, string(data)}
}

func (r *serverFixture) enrol(name string) (key string) {
	r.Helper()
	account, err := r.realm.Enrol(r.Context(), realm.Enrolment{Name: name})
	require.NoError(r, err)
	return account.Key
}

func (r *serverFixture) stats() hollowsws.Stats {
	synctest.Wait()
	return r.handler.Stats()
}

// A peer is a bare client, which shares no code with the server.
type peer struct {
	testing.TB
	conn  *websocket.Conn
	inbox chan []byte
	err   error // why inbox was closed
}

type peerMessage struct {
	Type, Message, Error, Code string
	ID                         json.RawMessage
	Success                    bool
	RetryAfterMs               int
	Observation                *hollows.Observation
	raw                        string
}

func (r *serverFixture) tryDial(path string, header http.Header) (*peer, error) {
	header.Set("X-Real-Ip", r.from)
	pongs := !r.noPongs
	conn, _, err := websocket.Dial(r.Context(), "ws://hollows.test"+path, &websocket.DialOptions{
		HTTPClient:     r.listener.Client(),
		HTTPHeader:     header,
		OnPingReceived: func(context.Context, []byte) bool { return pongs },
	})
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1)
	r.Cleanup(func() { _ = conn.CloseNow() })
	return &peer{TB: r.T, conn: conn, inbox: make(chan []byte, 1024)}, nil
}

// dial returns a peer that reads nothing, not even a ping, until it listens.
func (r *serverFixture) dial() *peer {
	r.Helper()
	p, err := r.tryDial("/?mode=agent", http.Header{})
	require.NoError(r, err)
	return p
}

func (p *peer) listen() *peer {
	go func() {
		defer close(p.inbox)
		for p.err == nil {
			var data []byte
			if _, data, p.err = p.conn.Read(context.Background()); p.err == nil {
				p.inbox <- data
			}
		}
	}()
	return p
}

func peerAuth(key string) string { return `{"type":"auth","apiKey":"` + key + `"}` }

// greet sends auth and reads the two answers, before the peer listens.
func (p *peer) greet(auth string) *peer {
	p.Helper()
	p.send(auth)
	for _, want := range []string{"welcome", "observation"} {
		_, data, err := p.conn.Read(p.Context())
		require.NoError(p, err)
		require.Equal(p, want, p.parse(data).Type)
	}
	return p
}

func (r *serverFixture) join(key string) *peer {
	r.Helper()
	return r.dial().greet(peerAuth(key)).listen()
}

func (p *peer) send(message string) *peer {
	p.Helper()
	require.NoError(p, p.conn.Write(p.Context(), websocket.MessageText, []byte(message)))
	return p
}

func (p *peer) parse(data []byte) peerMessage {
	p.Helper()
	message := peerMessage{raw: string(data)}
	require.NoError(p, json.Unmarshal(data, &message), "%s", data)
	return message
}

func (p *peer) next() peerMessage {
	p.Helper()
	select {
	case data, ok := <-p.inbox:
		if !ok {
			require.NoError(p, p.err)
		}
		return p.parse(data)
	case <-time.After(time.Minute):
		require.FailNow(p, "no message came")
		return peerMessage{}
	}
}

// ask sends a request and returns its answer, which must be the only one.
func (p *peer) ask(request string) peerMessage {
	p.Helper()
	answer := p.send(request).next()
	p.requireQuiet()
	return answer
}

func (p *peer) ping() *hollows.Observation {
	p.Helper()
	return p.ask(`{"type":"ping"}`).Observation
}

func (p *peer) requireQuiet() {
	p.Helper()
	synctest.Wait()
	select {
	case data, ok := <-p.inbox:
		require.FailNow(p, "expected an open, quiet socket", "open: %t, message: %s, error: %v", ok, data, p.err)
	default:
	}
}

// requireClose waits for the socket to close with code, and returns how long that took.
func (p *peer) requireClose(code websocket.StatusCode) time.Duration {
	p.Helper()
	start := time.Now()
	data, open := <-p.inbox
	require.False(p, open, "expected a close, got %s", data)
	require.Equal(p, code, websocket.CloseStatus(p.err), "%v", p.err)
	return time.Since(start)
}
