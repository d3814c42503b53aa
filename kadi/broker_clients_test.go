package kadi_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// brokerSuffix ends the id of a session at another broker.
var brokerSuffix = regexp.MustCompile(`@\w+`)

func TestTypeScriptCall(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		provider := joinRaw(t, b, `{"tools":[{"name":"dig","description":"Dig","inputSchema":{"type":"object"}}],"networks":["global"],"displayName":"world"}`)
		caller := joinRaw(t, b, `{"tools":[],"networks":["mine","global"],"displayName":"bot"}`)

		assert.JSONEq(t, `{"tools":[{"name":"dig","description":"Dig","inputSchema":{"type":"object"},"providers":[
			{"sessionId":"s1","agentId":"`+provider.id+`","displayName":"world","source":"kadi-agent","networks":["global"]}]}]}`,
			brokerSuffix.ReplaceAllString(caller.ok("kadi.ability.list", `{"includeProviders":true}`), ""))
		assert.JSONEq(t, `{"tools":[]}`, caller.ok("kadi.ability.list", `{"networks":["mine"]}`))

		for answer, want := range map[string]string{
			`,"result":{"n":18446744073709551615}`: `"result":{"n":18446744073709551615}`,
			``:                                     `"result":null`,
			`,"error":{"code":-32000,"message":"No"}`: `"error":"No","code":-32000`,
			`,"error":"No"`:            `"error":"No","code":-32000`,
			`,"error":{"code":-32003}`: `"error":"the tool failed: {\"code\":-32003}","code":-32000`,
		} {
			assert.JSONEq(t, `{"status":"pending","requestId":"r1"}`, caller.ok(request,
				`{"toolName":"dig","toolInput":{"n":1,"_kadi":{"requireAgent":"`+provider.id+`"}},"requestId":"r1","timeout":3000}`))
			call := provider.next()
			assert.Equal(t, request, call.Method)
			assert.Equal(t, `{"n":1}`, field(t, call.Params, "toolInput"))
			assert.Regexp(t, `^\{"callerProtocol":"kadi","network":"global","kadi_caller":\{"sessionId":"(s2|s1@\w+)","publicKey":"MCow`, field(t, call.Params, "_meta"))

			provider.send(`{"jsonrpc":"2.0","id":%s%s}`, call.ID, answer)
			response := caller.next()
			assert.Equal(t, "kadi.ability.response", response.Method)
			assert.Nil(t, response.ID)
			assert.Equal(t, `{"requestId":"r1",`+want+`}`, string(response.Params))
		}
	})
}

func TestOlderTypeScriptCall(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		join(t, b, "first", handlers{"who": says("first")}.set(t))
		join(t, b, "second", handlers{"who": says("second")}.set(t))
		caller := joinRaw(t, b, "")
		caller.send(`{"id":"17-abc","method":%q,"params":{"toolName":"who","targetAgent":"second"}}`, request)
		pending := caller.next()
		assert.Equal(t, `"17-abc"`, string(pending.ID))
		assert.JSONEq(t, `{"requestId":`+field(t, pending.Result, "requestId")+`,"result":"second"}`, string(caller.next().Params))
	})
}

func TestTypeScriptSubscriptionsOutlastAConnection(t *testing.T) {
	withBroker(t, kadi.BrokerConfig{IdleTimeout: -1, MaxSubscriptions: 1}, func(t *testing.T, b broker) {
		publisher, r := join(t, b, "", nil), joinRaw(t, b, `{}`)
		reconnect := func(after time.Duration) {
			r.conn.Close()
			time.Sleep(after)
			key := r.key
			r = dialRaw(t, b)
			r.key = key
			r.authenticate("")
			r.ok("kadi.agent.register", `{}`)
		}
		r.ok("kadi.event.subscribe", `{"pattern":"a"}`)
		reconnect(time.Minute)
		require.NoError(t, publisher.Publish("a", 1))
		assert.Equal(t, "1", field(t, r.next().Params, "data"))

		r.ok("kadi.event.subscribe", `{"pattern":"b"}`) // the inherited one makes way
		require.NoError(t, publisher.Publish("a", 2))
		r.quiet()

		reconnect(6 * time.Minute)
		require.NoError(t, publisher.Publish("b", 3))
		r.quiet()
	})
}

func TestCppClient(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		game := dialRaw(t, b)
		game.authenticate(`,"wantNewId":true`)
		game.ok("kadi.agent.register", `{"displayName":"SimpleMiner Agent","networks":["global"],
			"tools":[{"description":"","inputSchema":{"properties":null,"type":"object"},"name":"list"}]}`)
		assert.Equal(t, `"pong"`, game.ok("kadi.session.ping", `{}`))

		caller := join(t, b, "", nil)
		var calls []<-chan error
		for range 20 {
			calls = append(calls, later(t.Context(), caller, "list"))
		}
		var last time.Time
		for range 20 {
			call := game.next()
			assert.GreaterOrEqual(t, time.Since(last), 25*time.Millisecond)
			last = time.Now()
			game.send(`{"id":%s,"jsonrpc":"2.0","result":{}}`, call.ID)
		}
		for _, done := range calls {
			assert.NoError(t, <-done)
		}
	})
}

// The C++ client reads 4 KB a tick, and drops whatever follows a frame in a read.
func TestCppClientHasTimeToReadALargeCall(t *testing.T) {
	const tick = 16 * time.Millisecond
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		game := dialRaw(t, b)
		game.authenticate(`,"wantNewId":true`)
		game.ok("kadi.agent.register", offersDig)
		caller := joinRaw(t, b, "")
		sizes := []int{100_000, 0, 4000, 1 << 20, 0}
		for _, size := range sizes {
			caller.ok(request, `{"toolName":"dig","toolInput":{"text":"`+strings.Repeat("x", size)+`"}}`)
		}
		var readBy time.Time
		for range sizes {
			call := game.next()
			assert.True(t, time.Now().After(readBy), "a frame came %v early", time.Until(readBy))
			readBy = time.Now().Add(time.Duration(len(call.Params)/4096+1) * tick)
		}
	})
}

func TestCppClientWithoutToolsNeverRegisters(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		game := joinRaw(t, b, "")
		game.ok("kadi.event.subscribe", `{"channels":["test.*","#"],"networkId":"global"}`)
		game.send(`{"id":5,"jsonrpc":"2.0","method":"kadi.event.publish","params":{"channel":"test.x","data":{"y":2}}}`)
		assert.JSONEq(t, fmt.Sprintf(`{"channel":"test.x","data":{"y":2},"networkId":"global","source":%q,"timestamp":%d}`,
			game.id, time.Now().UnixMilli()), string(game.next().Params))
		assert.Equal(t, "5", string(game.next().ID), "two patterns match, and it is delivered once")
	})
}

func TestInputIsCheckedForProvidersThatDoNot(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		provider := joinRaw(t, b, `{"tools":[{"name":"dig","inputSchema":{"type":"object","properties":{"n":{"type":"integer"}}}}]}`)
		_, err := join(t, b, "", nil).Call(t.Context(), "dig", json.RawMessage(`{"n":"far"}`))
		assert.ErrorIs(t, err, tool.ErrInvalidInput)
		assert.EqualError(t, err, `invalid input: n: got "far", want integer`)
		provider.quiet()

		caller := join(t, b, "", nil)
		go func() { _, _ = caller.Call(t.Context(), "dig", json.RawMessage(`{"N":"3"}`)) }()
		assert.Contains(t, string(provider.next().Params), `"toolInput":{"n":3}`)
	})
}

func TestAKeysNewSessionTakesOverFromOneThatDiedUnnoticed(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		dead := joinRaw(t, b, offersDig)
		join(t, b, "rival", handlers{"dig": says("rival")}.set(t))
		start(t, kadi.ClientConfig{Dial: b.Dial, Key: dead.key, Tools: handlers{"dig": says("back")}.set(t)})
		caller := join(t, b, "", nil)
		for range 2 {
			who, err := tool.Call[string](t.Context(), caller, "dig", nil)
			require.NoError(t, err)
			assert.Equal(t, "back", who)
			dead.conn.Close()
			synctest.Wait()
		}
	})
}

func TestRegisteringAgainReplacesToolsAndNetworks(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		r := joinRaw(t, b, offersDig)
		r.ok("kadi.event.subscribe", `{"pattern":"#"}`)
		r.ok("kadi.agent.register", `{"networks":["a","b"],"tools":[{"name":"fill","networks":["b"]}]}`)
		for network, want := range map[string]int{"global": 0, "a": 0, "b": 1} {
			c := join(t, b, "", nil, network)
			tools, err := c.Tools(t.Context())
			require.NoError(t, err)
			assert.Len(t, tools, want, network)
			require.NoError(t, c.Publish("x", nil))
			if network != "global" {
				assert.Equal(t, `"`+network+`"`, field(t, r.next().Params, "networkId"))
			}
			r.quiet()
		}
	})
}
