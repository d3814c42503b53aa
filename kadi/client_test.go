package kadi_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

func TestStates(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		c, err := kadi.NewClient(kadi.ClientConfig{Dial: b.Dial})
		require.NoError(t, err)
		assert.Equal(t, kadi.Disconnected, c.State())
		assert.ErrorIs(t, c.Publish("a", 1), kadi.ErrDisconnected)
		states := c.States(t.Context())
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		require.NoError(t, c.Run(ctx))

		var seen []string
		for state := range states {
			seen = append(seen, state.String())
		}
		assert.Equal(t, "CONNECTING CONNECTED AUTHENTICATING AUTHENTICATED REGISTERING_TOOLS READY DISCONNECTED", strings.Join(seen, " "))
		_, err = c.Call(t.Context(), "dig", nil)
		assert.ErrorIs(t, err, kadi.ErrClosed)
		_, err = c.Subscribe(t.Context(), "#")
		assert.ErrorIs(t, err, kadi.ErrClosed)
		assert.Error(t, c.Run(t.Context()))
	})
}

func TestBadClientConfig(t *testing.T) {
	dial := kadi.NewBroker(unthrottled).Dial
	for want, config := range map[string]kadi.ClientConfig{
		"Dial is nil":       {},
		"NewKeyFromSeed":    {Dial: dial, Key: make([]byte, 32)},
		"name of a network": {Dial: dial, Networks: []string{""}},
	} {
		_, err := kadi.NewClient(config)
		assert.ErrorContains(t, err, want)
	}
}

func TestBrokerRestart(t *testing.T) {
	withLoneBroker(t, unthrottled, func(t *testing.T, old *kadi.Broker) {
		var current atomic.Pointer[kadi.Broker]
		current.Store(old)
		dial := func(ctx context.Context) (kadi.Conn, error) { return current.Load().Dial(ctx) }
		provider, _ := start(t, kadi.ClientConfig{Dial: dial, Name: "world", Tools: handlers{"hang": hang, "echo": echo}.set(t)})
		caller, _ := start(t, kadi.ClientConfig{Dial: dial})
		world, err := caller.Load(t.Context(), "world")
		require.NoError(t, err)
		events, err := caller.Subscribe(t.Context(), "mine.#")
		require.NoError(t, err)

		inFlight := later(t.Context(), world, "hang")
		require.NoError(t, old.Close())
		assert.ErrorIs(t, <-inFlight, kadi.ErrDisconnected)
		time.Sleep(5 * time.Second)

		fresh := kadi.NewBroker(unthrottled)
		defer fresh.Close()
		current.Store(fresh)
		require.NoError(t, provider.WaitReady(t.Context()))
		_, err = world.Call(t.Context(), "echo", nil)
		require.NoError(t, err)
		require.NoError(t, provider.Publish("mine.done", 1))
		assert.Equal(t, "mine.done", (<-events).Channel)
		assert.EqualValues(t, 1, fresh.Stats().Calls, "the call in flight was not sent again")
	})
}

func TestBackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var attempts []time.Time
		c, err := kadi.NewClient(kadi.ClientConfig{Dial: func(context.Context) (kadi.Conn, error) {
			attempts = append(attempts, time.Now())
			return nil, errors.New("connection refused")
		}})
		require.NoError(t, err)
		waiting := later(t.Context(), c, "dig")
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		require.NoError(t, c.Run(ctx))

		for i, want := range []float64{0.25, 0.5, 1, 2, 4, 8, 10, 10} {
			assert.InDelta(t, 0.75*want, attempts[i+1].Sub(attempts[i]).Seconds(), 0.25*want, "from half of the delay to all of it")
		}
		err = <-waiting
		assert.ErrorIs(t, err, kadi.ErrDisconnected)
		assert.ErrorContains(t, err, "connection refused")
	})
}

// A deafConn loses what it receives while deaf is set, as a dead route would.
type deafConn struct {
	kadi.Conn
	deaf *atomic.Bool
}

func (c deafConn) Receive() (io.Reader, error) {
	for {
		if message, err := c.Conn.Receive(); err != nil || !c.deaf.Load() {
			return message, err
		}
	}
}

func TestSilentBrokerIsGivenUp(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		var deaf atomic.Bool
		c, _ := start(t, kadi.ClientConfig{Dial: func(ctx context.Context) (kadi.Conn, error) {
			conn, err := b.Dial(ctx)
			return deafConn{conn, &deaf}, err
		}})
		states, began := c.States(t.Context()), time.Now()
		deaf.Store(true)
		assert.Equal(t, kadi.Disconnected, <-states)
		assert.Equal(t, 75*time.Second, time.Since(began))

		time.Sleep(time.Minute) // handshakes time out meanwhile
		deaf.Store(false)
		assert.NoError(t, c.WaitReady(t.Context()))
	})
}

// A scriptedConn lets a test stand in for another make of broker.
type scriptedConn struct {
	kadi.Conn
	rewrite func(string) string
}

func (c scriptedConn) Receive() (io.Reader, error) {
	message, err := c.Conn.Receive()
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(message)
	return strings.NewReader(c.rewrite(string(text))), err
}

func TestOtherBrokersAnswers(t *testing.T) {
	for name, c := range map[string]struct{ pending, response, want string }{
		"a direct result":      {`{"id":4,"result":"direct"}`, `{"method":"x"}`, `"direct"`},
		"its own requestId":    {`{"id":4,"result":{"status":"pending","requestId":"own"}}`, `{"method":"kadi.ability.response","params":{"requestId":"own","result":2}}`, `2`},
		"an object as failure": {`{"id":4,"result":{"status":"pending","requestId":"own"}}`, `{"method":"kadi.ability.response","params":{"requestId":"own","error":{"code":1,"message":"No"}}}`, "No"},
	} {
		t.Run(name, func(t *testing.T) {
			withBroker(t, unthrottled, func(t *testing.T, b broker) {
				join(t, b, "", handlers{"echo": echo}.set(t))
				caller, _ := start(t, kadi.ClientConfig{Dial: func(ctx context.Context) (kadi.Conn, error) {
					conn, err := b.Dial(ctx)
					return scriptedConn{conn, func(text string) string {
						switch {
						case strings.Contains(text, "pending"):
							return c.pending
						case strings.Contains(text, "ability.response"):
							return c.response
						}
						return text
					}}, err
				}})
				result, err := caller.Call(t.Context(), "echo", nil)
				if err != nil {
					result = []byte(err.Error())
				}
				assert.Equal(t, c.want, string(result))
			})
		})
	}
}

func TestEvents(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		publisher, listener := join(t, b, "", nil, "a", "b"), join(t, b, "", nil, "b")
		brief, end := context.WithCancel(t.Context())
		subscribe := func(ctx context.Context, pattern string) <-chan kadi.Event {
			events, err := listener.Subscribe(ctx, pattern)
			require.NoError(t, err)
			return events
		}
		all, one, same := subscribe(brief, "#"), subscribe(t.Context(), "mine.*"), subscribe(brief, "mine.*")

		require.NoError(t, publisher.Publish("mine.elsewhere", 0))
		require.NoError(t, publisher.PublishTo("b", "mine.ore.iron", 1))
		require.NoError(t, publisher.PublishTo("b", "mine.done", 2))
		assert.ErrorContains(t, publisher.PublishTo("c", "mine.done", 3), "not in the network")
		assert.Error(t, publisher.Publish("", 4))
		assert.Equal(t, kadi.Event{Channel: "mine.done", Data: []byte("2"), Network: "b", Source: publisher.AgentID(), Time: time.UnixMilli(time.Now().UnixMilli())}, <-one)
		synctest.Wait()
		assert.Len(t, all, 2)
		assert.Len(t, same, 1)

		end()
		synctest.Wait()
		require.NoError(t, publisher.PublishTo("b", "other", 5))
		require.NoError(t, publisher.PublishTo("b", "mine.again", 6))
		assert.Equal(t, "mine.again", (<-one).Channel)
		assert.EqualValues(t, 3, b.Stats().Delivered, "the broker has forgotten the pattern #")
		<-same
		_, open := <-same
		assert.False(t, open)
	})
}

func TestSubscriptionLimits(t *testing.T) {
	withBroker(t, kadi.BrokerConfig{MaxSubscriptions: 1}, func(t *testing.T, b broker) {
		c := join(t, b, "", nil)
		unread, err := c.Subscribe(t.Context(), "a")
		require.NoError(t, err)
		_, err = c.Subscribe(t.Context(), "b")
		assert.ErrorContains(t, err, "at most 1 subscriptions")

		for range 1025 {
			require.NoError(t, c.Publish("a", nil))
		}
		synctest.Wait()
		count := 0
		for range unread {
			count++
		}
		assert.Equal(t, 1024, count)
		assert.Equal(t, kadi.Ready, c.State())
	})
}

func TestGameLoopTakesCallsOnItsOwnGoroutine(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		inbox := tool.NewInbox(handlers{"echo": echo}.set(t))
		join(t, b, "game", inbox.Set())
		done := later(t.Context(), join(t, b, "", nil), "echo")
		assert.Empty(t, done)
		inbox.Drain()
		assert.NoError(t, <-done)
	})
}
