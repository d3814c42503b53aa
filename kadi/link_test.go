package kadi_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// A slowConn takes a while to send each message.
type slowConn struct {
	kadi.Conn
	delay time.Duration
}

func (c slowConn) Send(messages ...[]byte) error {
	time.Sleep(c.delay)
	return c.Conn.Send(messages...)
}

func linkSlowly(t *testing.T, x, y *kadi.Broker) {
	near, far := kadi.Pipe()
	linkOver(t, x, y, slowConn{near, 10 * time.Millisecond}, slowConn{far, 10 * time.Millisecond})
	t.Cleanup(func() { time.Sleep(time.Second) }) // for the last Send
	time.Sleep(time.Second)
}

func rejoinRaw(t *testing.T, b broker, earlier *raw, registration string) *raw {
	r := dialRaw(t, b)
	r.key = earlier.key
	r.authenticate("")
	r.ok("kadi.agent.register", registration)
	return r
}

func TestAcknowledgedChangesHoldAtEveryBroker(t *testing.T) {
	withCluster(t, unthrottled, 2, func(t *testing.T, c *cluster) {
		linkSlowly(t, c.brokers[0], c.brokers[1])
		caller := join(t, c.brokers[0], "", nil)
		provider := join(t, c.brokers[1], "", handlers{"echo": echo}.set(t))
		_, err := caller.Call(t.Context(), "echo", nil)
		require.NoError(t, err)

		events, err := provider.Subscribe(t.Context(), "#")
		require.NoError(t, err)
		require.NoError(t, caller.Publish("first", nil))
		assert.Equal(t, "first", (<-events).Channel)
	})
}

func TestASilentBrokerDelaysARegistrationByASecondAtMost(t *testing.T) {
	withCluster(t, unthrottled, 1, func(t *testing.T, c *cluster) {
		near, _ := kadi.Pipe()
		go func() { _ = c.brokers[0].Link(t.Context(), near) }()
		synctest.Wait()
		began := time.Now()
		caller := join(t, c, "", nil)
		assert.Zero(t, time.Since(began), "the other brokers need not know of a mere caller")

		provider := dialRaw(t, c)
		provider.authenticate("")
		provider.send(`{"id":1,"method":"kadi.agent.register","params":%s}`, offersDig)
		synctest.Wait()
		later(t.Context(), caller, "dig")
		assert.JSONEq(t, `{"status":"registered"}`, string(provider.next().Result), "the reply precedes any call")
		assert.Equal(t, request, provider.next().Method)
		assert.Equal(t, time.Second, time.Since(began))
	})
}

func TestOfTwoExclusiveRegistrationsAtOnceOnlyOneSucceeds(t *testing.T) {
	withCluster(t, unthrottled, 2, func(t *testing.T, c *cluster) {
		linkSlowly(t, c.brokers[0], c.brokers[1])
		first, second := joinRaw(t, c, ""), joinRaw(t, c, "")
		for _, r := range []*raw{first, second} {
			r.send(`{"id":1,"method":"kadi.agent.register","params":{"reserve":true,"tools":[{"name":"dig","exclusive":true}]}}`)
			time.Sleep(time.Millisecond)
		}
		assert.Zero(t, first.next().Error)
		refusal := second.next()
		assert.Equal(t, "1", string(refusal.ID))
		assert.Equal(t, -32002, refusal.Error.Code)
		assert.Contains(t, refusal.Error.Message, first.id)
		second.closed()

		first.conn.Close()
		time.Sleep(time.Second)
		for _, b := range c.brokers {
			assertRefused(t, world(t, b, "", second.key), "reserved for agent "+first.id)
		}
	})
}

func TestOldestRegistrationWinsWhenASplitHeals(t *testing.T) {
	withCluster(t, unthrottled, 3, func(t *testing.T, c *cluster) {
		x, y, z := c.brokers[0], c.brokers[1], c.brokers[2]
		link(t, y, z)
		connectedFirst := joinRaw(t, y, `{}`)
		time.Sleep(time.Second)
		alice, _ := start(t, world(t, x, "alice", newKey(), "global", "a", "b"))
		time.Sleep(time.Second)
		connectedFirst.ok("kadi.agent.register", `{"networks":["a"],"tools":[{"name":"dig"}]}`)
		bob, err := kadi.NewClient(world(t, y, "bob", newKey()))
		require.NoError(t, err)
		told := make(chan error)
		go func() { told <- bob.Run(t.Context()) }()
		require.NoError(t, bob.WaitReady(t.Context()))
		assertDigs(t, join(t, z, "", nil), "bob")
		assertRefused(t, world(t, z, "carol", nil), bob.AgentID())

		link(t, x, y)
		link(t, x, z)
		assert.Contains(t, connectedFirst.next().Error.Message, alice.AgentID()+` ("world") registered it first`)
		connectedFirst.closed()
		err = <-told
		assert.ErrorIs(t, err, kadi.ErrRefused)
		assert.ErrorContains(t, err, alice.AgentID())
		for _, b := range c.brokers {
			assertDigs(t, join(t, b, "", nil), "alice")
		}
		assert.EqualValues(t, 2, c.Stats().Evicted)
	})
}

func TestALostLinkEndsItsCallsAndHidesItsTools(t *testing.T) {
	withCluster(t, unthrottled, 2, func(t *testing.T, c *cluster) {
		x, y := c.brokers[0], c.brokers[1]
		cut := link(t, x, y)
		start(t, world(t, x, "alice", newKey()))
		provider, caller := joinRaw(t, x, `{"tools":[{"name":"fill"}]}`), join(t, y, "", handlers{"echo": echo}.set(t))
		done := later(t.Context(), caller, "fill")
		call := provider.next()

		cut()
		assert.ErrorIs(t, <-done, kadi.ErrProviderGone)
		assert.Equal(t, string(call.ID), field(t, provider.next().Params, "requestId"), "the provider is told to stop")
		tools, err := caller.Tools(t.Context())
		require.NoError(t, err)
		assert.Len(t, tools, 1)
		assert.NoError(t, <-later(t.Context(), caller, "echo"))
		assertRefused(t, world(t, y, "bob", nil), "reserved")
		assert.Equal(t, kadi.BrokerStats{Sessions: 2, CallsRelayed: 1, LinksLost: 1}, x.Stats())

		link(t, x, y)
		provider.quiet()
		assertDigs(t, caller, "alice")
	})
}

func TestASecondLinkToABrokerReplacesTheFirst(t *testing.T) {
	withCluster(t, unthrottled, 2, func(t *testing.T, c *cluster) {
		c.linkAll(t)
		start(t, world(t, c.brokers[0], "alice", nil))
		c.linkAll(t)
		assert.Equal(t, kadi.BrokerStats{Links: 1, LinksLost: 1, RemoteSessions: 1}, c.brokers[1].Stats())
		assertDigs(t, join(t, c.brokers[1], "", nil), "alice")
	})
}

func TestWhatIsKeptForAKeyOutlivesItsBroker(t *testing.T) {
	withCluster(t, unthrottled, 3, func(t *testing.T, c *cluster) {
		dead, survivor, newcomer := c.brokers[0], c.brokers[1], c.brokers[2]
		const registration = `{"reserve":true,"tools":[{"name":"dig","exclusive":true}]}`
		cut := link(t, dead, survivor)
		r := joinRaw(t, dead, registration)
		r.ok("kadi.event.subscribe", `{"channels":["kept","dropped"]}`)
		r.ok("kadi.event.unsubscribe", `{"pattern":"dropped"}`)
		synctest.Wait()
		cut()
		time.Sleep(time.Minute)

		link(t, survivor, newcomer)
		assertRefused(t, world(t, newcomer, "bob", nil), "reserved for agent "+r.id+" for another 59m0s")
		r = rejoinRaw(t, newcomer, r, registration)
		publisher := join(t, survivor, "", nil)
		require.NoError(t, publisher.Publish("dropped", 1))
		require.NoError(t, publisher.Publish("kept", 2))
		assert.Equal(t, "2", field(t, r.next().Params, "data"))
	})
}

func TestEventsGoOnlyToBrokersWithSubscribersInTheirNetwork(t *testing.T) {
	withCluster(t, unthrottled, 3, func(t *testing.T, c *cluster) {
		c.linkAll(t)
		publisher := join(t, c.brokers[0], "", nil, "a")
		var inside []*raw
		for range 2 {
			r := joinRaw(t, c.brokers[1], `{"networks":["a"]}`)
			r.ok("kadi.event.subscribe", `{"pattern":"#"}`)
			r.ok("kadi.event.subscribe", `{"pattern":"#"}`)
			inside = append(inside, r)
		}
		joinRaw(t, c.brokers[2], `{"networks":["a","b"]}`).ok("kadi.event.subscribe", `{"pattern":"#","networkId":"b"}`)
		assertRelayed := func(want int) {
			t.Helper()
			synctest.Wait()
			require.NoError(t, publisher.Publish("x", nil))
			synctest.Wait()
			assert.EqualValues(t, want, c.brokers[1].Stats().EventsRelayed)
			assert.Zero(t, c.brokers[2].Stats().EventsRelayed)
		}
		assertRelayed(1)
		inside[0].conn.Close()
		assertRelayed(2)
		inside[1].send(`{"method":"kadi.event.unsubscribe","params":{"channels":["#","never.subscribed"]}}`)
		assertRelayed(2)
	})
}

func TestAPublisherThatOutrunsALinkLosesNothing(t *testing.T) {
	withCluster(t, unthrottled, 2, func(t *testing.T, c *cluster) {
		linkSlowly(t, c.brokers[0], c.brokers[1])
		publisher, subscriber := joinRaw(t, c, `{}`), joinRaw(t, c, `{}`)
		subscriber.ok("kadi.event.subscribe", `{"pattern":"#"}`)
		began := time.Now()
		for i := range 6 {
			publisher.ok("kadi.event.publish", fmt.Sprintf(`{"channel":"%d","data":"%s"}`, i, strings.Repeat("x", 1<<20)))
		}
		assert.Positive(t, time.Since(began), "it was slowed")
		for i := range 6 {
			assert.Contains(t, string(subscriber.next().Params[:20]), fmt.Sprintf(`"%d"`, i))
		}
	})
}

func TestHandlersLearnTheirCallerAtAnyBroker(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		join(t, b, "", handlers{"who": func(ctx context.Context, _ json.RawMessage) (json.RawMessage, error) {
			return json.Marshal(tool.CallerOf(ctx))
		}}.set(t))
		caller := join(t, b, "", nil)
		for ctx, suffix := range map[context.Context]string{t.Context(): "", tool.WithCaller(tool.WithMCP(t.Context()), "ann"): "/ann"} {
			who, err := tool.Call[string](ctx, caller, "who", nil)
			require.NoError(t, err)
			assert.Equal(t, "kadi:"+caller.AgentID()+suffix, who)
		}
	})
}

// fakeBroker sends messages over a link to b, and returns why the link ended.
func fakeBroker(t *testing.T, b *kadi.Broker, messages ...string) (err error) {
	near, far := kadi.Pipe()
	var running sync.WaitGroup
	running.Go(func() { err = b.Link(t.Context(), near) })
	running.Go(func() {
		for _, err := far.Receive(); err == nil; {
			_, err = far.Receive()
		}
	})
	for _, text := range messages {
		_ = far.Send([]byte(text))
	}
	synctest.Wait()
	far.Close()
	running.Wait()
	return err
}

const linkHello = `{"method":"kadi.link.hello","params":{"version":1,"broker":2}}`

func TestLinkRefusesAnotherVersion(t *testing.T) {
	withCluster(t, unthrottled, 1, func(t *testing.T, c *cluster) {
		assert.ErrorIs(t, fakeBroker(t, c.brokers[0], linkHello), io.EOF)
		assert.ErrorContains(t, fakeBroker(t, c.brokers[0], strings.Replace(linkHello, "1", "9", 1)), "version 9")
	})
}

// FuzzLink requires that no message from another broker leaves a trace once its link has ended.
func FuzzLink(f *testing.F) {
	const session = `{"serial":1,"agentId":"a","registration":{"tools":[{"name":"dig"},{"name":"fill"}]}}`
	f.Add("kadi.link.session", session)
	f.Add("kadi.link.session", strings.Replace(session, "1", "2", 1))
	f.Add("kadi.link.subscriptions", `{"serial":1,"added":[{"pattern":"#"}],"removed":[{"pattern":""}]}`)
	f.Add("kadi.link.left", `{"serial":7}`)
	f.Add("kadi.link.pong", `{}`)
	f.Add(request, `{"session":1,"tool":"dig"}`)
	f.Add("kadi.event.delivery", `{"channel":1}`)
	f.Fuzz(func(t *testing.T, method, params string) {
		withCluster(t, unthrottled, 1, func(t *testing.T, c *cluster) {
			join(t, c, "", handlers{"dig": hang}.set(t))
			assert.Error(t, fakeBroker(t, c.brokers[0], linkHello, `{"method":"kadi.link.session","params":`+session+`}`,
				fmt.Sprintf(`{"id":"1","method":"%s","params":%s}`, method, params)))
			assert.NotContains(t, joinRaw(t, c, "").ok("kadi.ability.list", `{"includeProviders":true}`), "@")
		})
	})
}
