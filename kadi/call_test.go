package kadi_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

func TestCallErrorsKeepTheirKind(t *testing.T) {
	withBroker(t, kadi.BrokerConfig{CallRate: -1, MaxMessageBytes: 10_000}, func(t *testing.T, b broker) {
		var provider *kadi.Client
		returns := func(result string, err error) func(context.Context, json.RawMessage) (json.RawMessage, error) {
			return func(context.Context, json.RawMessage) (json.RawMessage, error) { return []byte(result), err }
		}
		provider = join(t, b, "", handlers{
			"echo":    echo,
			"hang":    hang,
			"fail":    returns("", errors.New("Agent not found")),
			"refuse":  returns("", fmt.Errorf("%w: too deep", tool.ErrInvalidInput)),
			"garble":  returns(`1,"error":"x"`, nil),
			"long":    says(strings.Repeat("x", 20_000)),
			"endless": says(strings.Repeat("x", 9<<20)),
			"panic":   func(context.Context, json.RawMessage) (json.RawMessage, error) { panic("oops") },
			"relay": func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
				return provider.Call(ctx, "refuse", nil)
			},
		}.set(t))
		caller := join(t, b, "", nil)
		slow := later(t.Context(), caller, "hang")
		for _, c := range []struct {
			tool, input string
			kind        error
			text        string
		}{
			{"fly", "", tool.ErrUnknown, `unknown tool "fly" in the networks ["global"]`},
			{"fail", "", kadi.ErrToolFailed, "Agent not found"},
			{"refuse", "", tool.ErrInvalidInput, "too deep"},
			{"relay", "", kadi.ErrToolFailed, "too deep"},
			{"garble", "", kadi.ErrToolFailed, "not JSON"},
			{"panic", "", tool.ErrPanic, "oops"},
			{"long", "", kadi.ErrTooLarge, "the result of long: message too large: the limit is 10000 bytes"},
			{"endless", "", kadi.ErrTooLarge, "the limit is 8388608"},
			{"echo", `{"a":"` + strings.Repeat("x", 20_000) + `"}`, kadi.ErrTooLarge, "10000 bytes"},
			{"echo", `{},"toolName":"fail"`, tool.ErrInvalidInput, "a JSON object"},
		} {
			_, err := caller.Call(t.Context(), c.tool, []byte(c.input))
			assert.ErrorIs(t, err, c.kind, c.tool)
			assert.ErrorContains(t, err, c.text)
		}
		assert.Empty(t, slow, "none of that disturbed another call")
		began := time.Now()
		assert.ErrorIs(t, <-slow, context.DeadlineExceeded)
		assert.Equal(t, time.Minute, time.Since(began))
	})
}

func TestProvidersOfOneTool(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		_, stopFirst := start(t, kadi.ClientConfig{Dial: b.Dial, Name: "first", Networks: []string{"b"}, Tools: handlers{"who": says("first")}.set(t)})
		second := join(t, b, "second", handlers{"who": says("second"), "echo": echo}.set(t), "a")
		join(t, b, "hidden", handlers{"who": says("hidden"), "secret": echo}.set(t), "c")
		caller := join(t, b, "", nil, "a", "b")
		who := func(c tool.Caller) string {
			name, err := tool.Call[string](t.Context(), c, "who", nil)
			require.NoError(t, err)
			return name
		}
		assert.Equal(t, "first", who(caller))

		for _, name := range []string{"second", second.AgentID()} {
			loaded, err := caller.Load(t.Context(), name)
			require.NoError(t, err)
			assert.Equal(t, second.AgentID(), loaded.AgentID())
			assert.Len(t, loaded.Specs(), 2)
			assert.Equal(t, "second", who(loaded))
			result, err := loaded.Call(t.Context(), "echo", []byte(` { "n" : 9007199254740993 } `))
			require.NoError(t, err)
			assert.Equal(t, `{"n":9007199254740993}`, string(result))
		}

		_, err := caller.Load(t.Context(), "hidden")
		assert.ErrorIs(t, err, kadi.ErrNoProvider)
		assert.ErrorContains(t, err, `["first" "second"]`)
		_, err = caller.Call(t.Context(), "secret", []byte(`{"_kadi":{"requireAgent":"`+b.Sessions()[2].AgentID+`"}}`))
		assert.ErrorIs(t, err, tool.ErrUnknown)

		first, err := caller.Load(t.Context(), "first")
		require.NoError(t, err)
		stopFirst()
		synctest.Wait()
		assert.Equal(t, "second", who(caller))
		_, err = first.Call(t.Context(), "who", nil)
		assert.ErrorIs(t, err, tool.ErrUnknown, "a loaded provider has no stand-in")
	})
}

func TestOnlyItsProviderEndsACall(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		dying, other := joinRaw(t, b, offersDig), joinRaw(t, b, `{"tools":[{"name":"fill"}]}`)
		caller := join(t, b, "", nil)
		dig, fill := later(t.Context(), caller, "dig"), later(t.Context(), caller, "fill")

		other.send(`{"id":%s,"result":1}`, dying.next().ID)
		synctest.Wait()
		assert.Empty(t, dig)

		dying.conn.Close()
		assert.ErrorIs(t, <-dig, kadi.ErrProviderGone)
		other.send(`{"id":%s,"result":1}`, other.next().ID)
		assert.NoError(t, <-fill)
	})
}

func TestGivingUpCancelsTheHandler(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		start(t, kadi.ClientConfig{Dial: b.Dial, MaxRunningCalls: 1, Tools: handlers{"hang": hang, "echo": echo}.set(t)})
		caller := join(t, b, "", nil)
		ctx, giveUp := context.WithCancel(t.Context())
		done := later(ctx, caller, "hang")
		assert.ErrorIs(t, <-later(t.Context(), caller, "echo"), tool.ErrBusy)
		giveUp()
		assert.ErrorIs(t, <-done, context.Canceled)
		synctest.Wait()
		assert.NoError(t, <-later(t.Context(), caller, "echo"))
		assert.Zero(t, b.Stats().Pending)
	})
}

func TestEveryCallEndsExactlyOnce(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		const calls = 60
		provider, caller := joinRaw(t, b, offersDig), joinRaw(t, b, `{}`)
		var ids []json.RawMessage
		for i := range calls {
			caller.ok(request, fmt.Sprintf(`{"toolName":"dig","requestId":"%d","timeout":1000}`, i))
			ids = append(ids, provider.next().ID)
		}
		// Two answers, a cancellation, the timeout and the provider's death all race.
		time.Sleep(time.Second - 1)
		random := rand.New(rand.NewPCG(1, 1))
		for i, id := range ids {
			answer := fmt.Appendf(nil, `{"id":%s,"result":1}`, id)
			time.AfterFunc(time.Duration(random.IntN(3)), func() { _ = provider.conn.Send(answer, answer) })
			time.AfterFunc(time.Duration(random.IntN(3)), func() {
				_ = caller.conn.Send(fmt.Appendf(nil, `{"method":"kadi.ability.cancel","params":{"requestId":"%d"}}`, i))
			})
		}
		time.Sleep(time.Nanosecond)
		provider.conn.Close()
		ended := map[string]bool{}
		for range calls {
			ended[field(t, caller.next().Params, "requestId")] = true
		}
		time.Sleep(time.Second)
		caller.quiet()
		assert.Len(t, ended, calls)
		assert.Zero(t, b.Stats().Pending)
	})
}

func TestLimitsOnPendingCalls(t *testing.T) {
	withBroker(t, kadi.BrokerConfig{MaxPendingCalls: 2, CallTimeout: time.Second}, func(t *testing.T, b broker) {
		joinRaw(t, b, offersDig)
		caller, other := joinRaw(t, b, `{}`), joinRaw(t, b, `{}`)
		dig := func(id string) string { return `{"toolName":"dig","timeout":60000,"requestId":"` + id + `"}` }
		caller.ok(request, dig("a"))
		assert.Contains(t, caller.ask(request, dig("a")).Error.Message, "still pending")
		other.ok(request, dig("a"))
		caller.ok(request, dig("b"))
		assert.Contains(t, caller.ask(request, dig("c")).Error.Message, "at most 2 pending")
		assert.Equal(t, `"dig timed out after 1s"`, field(t, caller.next().Params, "error"))
	})
}

func TestThrottleDelaysInOrderAndThenRefuses(t *testing.T) {
	withBroker(t, kadi.BrokerConfig{}, func(t *testing.T, b broker) {
		provider, caller, began := joinRaw(t, b, offersDig), joinRaw(t, b, `{}`), time.Now()
		for i := range 60 {
			caller.ok(request, fmt.Sprintf(`{"toolName":"dig","toolInput":{"n":%d}}`, i))
		}
		assert.Equal(t, "too many calls: the limit is 10 a second, and 50 are waiting", caller.ask(request, `{"toolName":"dig"}`).Error.Message)
		caller.ok("kadi.event.publish", `{"channel":"not.counted"}`)
		join(t, b, "", handlers{"echo": echo}.set(t))
		assert.NoError(t, <-later(t.Context(), join(t, b, "another caller", nil), "echo"))

		for i := range 60 {
			assert.Equal(t, fmt.Sprintf(`{"n":%d}`, i), field(t, provider.next().Params, "toolInput"))
			assert.InDelta(t, max(0, i-9)*100, time.Since(began).Milliseconds(), 1)
		}
		assert.EqualValues(t, 50, b.Stats().Delayed)
	})
}

func TestAHeldCallThatTimesOutIsNeverSent(t *testing.T) {
	withBroker(t, kadi.BrokerConfig{CallRate: 1, CallBurst: 1}, func(t *testing.T, b broker) {
		provider, caller := joinRaw(t, b, offersDig), joinRaw(t, b, `{}`)
		caller.ok(request, `{"toolName":"dig"}`)
		provider.next()
		caller.ok(request, `{"toolName":"dig","timeout":10}`)
		assert.Contains(t, field(t, caller.next().Params, "error"), "timed out")
		time.Sleep(time.Minute)
		provider.quiet()
	})
}

func TestFloodingAProviderFailsCallsAndNotTheProvider(t *testing.T) {
	withBroker(t, kadi.BrokerConfig{CallRate: -1, MaxQueuedBytes: 10_000}, func(t *testing.T, b broker) {
		joinRaw(t, b, offersDig)
		caller := join(t, b, "", nil)
		var last <-chan error
		for range 150 {
			last = later(t.Context(), caller, "dig")
		}
		assert.ErrorIs(t, <-last, tool.ErrBusy)
		assert.Len(t, b.Sessions(), 2)
	})
}

func TestMCPMarkReachesOneProviderOnly(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		var c *kadi.Client
		c = join(t, b, "", handlers{
			"marked": func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
				return json.Marshal(tool.OverMCP(ctx))
			},
			"relay": func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
				return c.Call(ctx, "marked", nil)
			},
		}.set(t))
		for name, want := range map[string]bool{"marked": true, "relay": false} {
			marked, err := tool.Call[bool](tool.WithMCP(t.Context()), c, name, nil)
			require.NoError(t, err)
			assert.Equal(t, want, marked, name)
		}
	})
}
