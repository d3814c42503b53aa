package kadi_test

import (
	"context"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// withBroker runs test against a lone broker and against a cluster, on a fake
// clock. The bubble fails it if a goroutine leaks.
func withBroker(t *testing.T, config kadi.BrokerConfig, test func(*testing.T, broker)) {
	t.Helper()
	t.Run("alone", func(t *testing.T) {
		withLoneBroker(t, config, func(t *testing.T, b *kadi.Broker) { test(t, b) })
	})
	t.Run("in a cluster", func(t *testing.T) {
		withCluster(t, config, 3, func(t *testing.T, c *cluster) {
			c.linkAll(t)
			test(t, c)
		})
	})
}

func withLoneBroker(t *testing.T, config kadi.BrokerConfig, test func(*testing.T, *kadi.Broker)) {
	t.Helper()
	withCluster(t, config, 1, func(t *testing.T, c *cluster) { test(t, c.brokers[0]) })
}

var unthrottled = kadi.BrokerConfig{CallRate: -1}

// start runs a client until the test ends or stop is called.
func start(t testing.TB, config kadi.ClientConfig) (c *kadi.Client, stop func()) {
	t.Helper()
	c, err := kadi.NewClient(config)
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	go func() { assert.NoError(t, c.Run(ctx)) }()
	require.NoError(t, c.WaitReady(ctx))
	return c, stop
}

func join(t testing.TB, b broker, name string, tools *tool.Set, networks ...string) *kadi.Client {
	t.Helper()
	c, _ := start(t, kadi.ClientConfig{Dial: b.Dial, Name: name, Tools: tools, Networks: networks})
	return c
}

type handlers map[string]func(context.Context, json.RawMessage) (json.RawMessage, error)

func (h handlers) set(t testing.TB) *tool.Set {
	var tools []*tool.Tool
	for name, handle := range h {
		made, err := tool.NewRaw(tool.Spec{Name: name}, handle)
		require.NoError(t, err)
		tools = append(tools, made)
	}
	set, err := tool.NewSet(tools...)
	require.NoError(t, err)
	return set
}

func echo(_ context.Context, in json.RawMessage) (json.RawMessage, error) { return in, nil }

func hang(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func says(text string) func(context.Context, json.RawMessage) (json.RawMessage, error) {
	return func(context.Context, json.RawMessage) (json.RawMessage, error) { return json.Marshal(text) }
}

// later makes a call in the background, and waits until it can get no further.
func later(ctx context.Context, c tool.Caller, name string) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := c.Call(ctx, name, nil)
		done <- err
	}()
	synctest.Wait()
	return done
}

// A raw is a client that shares no code with the package.
type raw struct {
	testing.TB
	conn  kadi.Conn
	key   ed25519.PrivateKey
	id    string
	inbox chan frame // closed with the connection
}

type frame struct {
	ID     json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  struct {
		Code    int
		Message string
	}
}

// dialRaw connects. The client stops reading when 64 messages are unread.
func dialRaw(t testing.TB, b broker) *raw {
	conn, err := b.Dial(t.Context())
	require.NoError(t, err)
	_, key, _ := ed25519.GenerateKey(nil)
	r := &raw{TB: t, conn: conn, key: key, inbox: make(chan frame, 64)}
	go func() {
		defer close(r.inbox)
		for {
			message, err := conn.Receive()
			if err != nil {
				return
			}
			text, _ := io.ReadAll(message)
			var f frame
			assert.NoError(t, json.Unmarshal(text, &f), "%s", text)
			select {
			case r.inbox <- f:
			case <-t.Context().Done():
				return
			}
		}
	}()
	return r
}

// joinRaw authenticates, and registers if given params.
func joinRaw(t testing.TB, b broker, registration string) *raw {
	r := dialRaw(t, b)
	r.authenticate("")
	if registration != "" {
		r.ok("kadi.agent.register", registration)
	}
	return r
}

func (r *raw) send(format string, args ...any) {
	r.Helper()
	require.NoError(r, r.conn.Send(fmt.Appendf(nil, format, args...)))
}

func (r *raw) next() frame {
	r.Helper()
	f, open := <-r.inbox
	require.True(r, open, "the broker closed the connection")
	return f
}

func (r *raw) ask(method, params string) frame {
	r.Helper()
	r.send(`{"jsonrpc":"2.0","id":0,"method":%q,"params":%s}`, method, params)
	f := r.next()
	require.Equal(r, "0", string(f.ID))
	return f
}

func (r *raw) ok(method, params string) string {
	r.Helper()
	f := r.ask(method, params)
	require.Zero(r, f.Error)
	return string(f.Result)
}

func (r *raw) credentials(extra string) string {
	var hello struct{ Nonce string }
	require.NoError(r, json.Unmarshal([]byte(r.ok("kadi.session.hello", `{"role":"agent"}`)), &hello))
	der, err := x509.MarshalPKIXPublicKey(r.key.Public())
	require.NoError(r, err)
	return fmt.Sprintf(`{"publicKey":%q,"signature":%q,"nonce":%q%s}`, base64.StdEncoding.EncodeToString(der),
		base64.StdEncoding.EncodeToString(ed25519.Sign(r.key, []byte(hello.Nonce))), hello.Nonce, extra)
}

func (r *raw) authenticate(extra string) {
	var result struct{ AgentID string }
	require.NoError(r, json.Unmarshal([]byte(r.ok("kadi.session.authenticate", r.credentials(extra))), &result))
	r.id = result.AgentID
}

func (r *raw) quiet() {
	r.Helper()
	synctest.Wait()
	require.Empty(r, r.inbox)
}

func (r *raw) closed() {
	r.Helper()
	f, open := <-r.inbox
	require.False(r, open, "got %+v", f)
}

func field(t testing.TB, object json.RawMessage, key string) string {
	t.Helper()
	var members map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(object, &members))
	return string(members[key])
}

const (
	request   = "kadi.ability.request"
	offersDig = `{"displayName":"world","tools":[{"name":"dig"}]}`
)
