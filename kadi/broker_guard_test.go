package kadi_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/kadi"
)

func TestBadCredentialsEndTheConnection(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		honest := dialRaw(t, b)
		used := honest.credentials("")
		honest.ok("kadi.session.authenticate", used)
		for want, forge := range map[string]func(*raw) string{
			"hello first":        func(*raw) string { return used },
			"not the one issued": func(r *raw) string { r.credentials(""); return used },
			"signature": func(r *raw) string {
				return r.credentials(`,"signature":` + field(t, []byte(used), "signature"))
			},
			"not this key's": func(r *raw) string {
				return r.credentials(`,"publicKey":` + field(t, []byte(used), "publicKey"))
			},
			"SPKI": func(r *raw) string { return r.credentials(`,"publicKey":"AAAA"`) },
		} {
			r := dialRaw(t, b)
			refusal := r.ask("kadi.session.authenticate", forge(r)).Error
			assert.Equal(t, -32002, refusal.Code)
			assert.Contains(t, refusal.Message, want)
			r.closed()
		}
		assert.EqualValues(t, 5, b.Stats().Refused)
	})
}

func TestNothingWorksBeforeAuthentication(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		r, began := dialRaw(t, b), time.Now()
		for _, method := range []string{"agent.register", "ability.list", "ability.request", "event.subscribe", "event.publish", "session.ping"} {
			assert.Equal(t, -32001, r.ask("kadi."+method, `{}`).Error.Code, method)
		}
		assert.Contains(t, r.ask("kadi.session.hello", `{"role":"`+strings.Repeat("x", 20_000)+`"}`).Error.Message, "16384 bytes")
		assert.Empty(t, b.Sessions())
		assert.Equal(t, "not authenticated within 10s", r.next().Error.Message)
		r.closed()
		assert.Equal(t, 10*time.Second, time.Since(began))
	})
}

func TestBadMessagesGetAnErrorAndKeepTheConnection(t *testing.T) {
	config := kadi.BrokerConfig{MaxMessageBytes: 2000, MaxTools: 2, MaxSubscriptions: 2}
	withBroker(t, config, func(t *testing.T, b broker) {
		r := joinRaw(t, b, offersDig)
		r.ok("kadi.event.subscribe", `{"channels":["a","b"]}`)
		r.ok("kadi.event.subscribe", `{"pattern":"a"}`)
		with := func(method, params string) string {
			return `{"id":7,"method":"kadi.` + method + `","params":` + params + `}`
		}
		for _, c := range []struct {
			send, id string
			code     int
			text     string
		}{
			{``, "null", -32700, "not JSON"},
			{`{"id":7,"method":`, "7", -32700, "not JSON"},
			{with("event.publish", "{\"channel\":\"a\",\"data\":\"\xff\"}"), "7", -32700, "UTF-8"},
			{`[{"id":7,"method":"kadi.session.ping"}]`, "null", -32600, "no batch"},
			{`{}`, "null", -32600, "no method"},
			{`{"id":7,"method":3}`, "7", -32600, "must be a name"},
			{`{"id":{},"method":"kadi.session.ping"}`, "null", -32600, "an id is"},
			{with("dance", `{}`), "7", -32601, `"kadi.dance"`},
			{with("session.hello", `{}`), "7", -32602, "already"},
			{with("ability.list", `[]`), "7", -32602, "an object"},
			{with("ability.request", `{}`), "7", -32602, "toolName"},
			{with("ability.request", `{"toolName":"dig","timeout":"soon"}`), "7", -32602, "milliseconds"},
			{with("ability.request", `{"toolName":"dig","requestId":[]}`), "7", -32602, "requestId"},
			{with("ability.request", `{"toolName":"fly"}`), "7", -32003, `unknown tool "fly"`},
			{with("agent.register", `{"tools":[{"name":"a"},{"name":"a"}]}`), "7", -32602, "name of its own"},
			{with("agent.register", `{"tools":[{"name":"a"},{"name":"b"},{"name":"c"}]}`), "7", -32602, "at most 2 tools"},
			{with("agent.register", `{"tools":[{"name":"a","networks":["x"]}]}`), "7", -32602, `network "x"`},
			{with("agent.register", `{"tools":[{"name":"a","inputSchema":3}]}`), "7", -32602, "inputSchema"},
			{with("agent.register", `{"networks":[""]}`), "7", -32602, "name of a network"},
			{with("event.subscribe", `{"pattern":"c"}`), "7", -32602, "at most 2 subscriptions"},
			{with("event.subscribe", `{"pattern":"`+strings.Repeat("#.", 500)+`x"}`), "7", -32602, "32 words"},
			{with("event.subscribe", `{"channels":["a"],"networkId":"x"}`), "7", -32602, `network "x"`},
			{with("event.publish", `{"channel":"a","networkId":"x"}`), "7", -32602, `network "x"`},
			{with("event.publish", `{"data":1}`), "7", -32602, "a channel"},
			{with("event.publish", `{"data":`+strings.Repeat("[", 300)+strings.Repeat("]", 300)+`}`), "7", -32008, "256 deep"},
			{`{"method":"kadi.event.publish","params":{"id":1,"data":"` + strings.Repeat("x", 1e5) + `"},"id":7}`, "7", -32008, "2000 bytes"},
		} {
			r.send("%s", c.send)
			reply := r.next()
			assert.Equal(t, c.id, string(reply.ID), c.text)
			assert.Equal(t, c.code, reply.Error.Code, c.text)
			assert.Contains(t, reply.Error.Message, c.text)
		}
		r.send(`{"method":"kadi.dance"}`)
		r.quiet()
		assert.Equal(t, []string{"dig"}, b.Sessions()[0].Tools)
	})
}

func TestAdmit(t *testing.T) {
	var seen kadi.Session
	admit := func(_ context.Context, s kadi.Session) error {
		if s.Name == "boom" {
			panic("a bug of the host's")
		}
		if slices.Contains(s.Networks, "global") {
			return errors.New("global is shut")
		}
		seen = s
		return nil
	}
	withBroker(t, kadi.BrokerConfig{Admit: admit}, func(t *testing.T, b broker) {
		c := join(t, b, "bot", handlers{"dig": echo}.set(t), "mine")
		assert.Equal(t, c.AgentID(), kadi.AgentID(seen.Key))
		assert.Equal(t, kadi.Session{
			ID: "s1", AgentID: c.AgentID(), Key: seen.Key, Name: "bot",
			Networks: []string{"mine"}, Tools: []string{"dig"}, Connected: time.Now(),
		}, seen)
		assert.Equal(t, []kadi.Session{seen}, b.Sessions())

		for name, want := range map[string]string{"": "global is shut", "boom": "could not check"} {
			refused, err := kadi.NewClient(kadi.ClientConfig{Dial: b.Dial, Name: name})
			require.NoError(t, err)
			err = refused.Run(t.Context())
			assert.ErrorIs(t, err, kadi.ErrRefused)
			assert.ErrorContains(t, err, want)
			assert.ErrorIs(t, refused.WaitReady(t.Context()), kadi.ErrRefused)
		}

		unregistered := joinRaw(t, b, "")
		assert.Equal(t, -32002, unregistered.ask("kadi.event.subscribe", `{"pattern":"#"}`).Error.Code)
		unregistered.closed()

		member := joinRaw(t, b, `{"networks":["mine"]}`)
		assert.Equal(t, -32002, member.ask("kadi.agent.register", `{"networks":["global"]}`).Error.Code)
		assert.Contains(t, member.ok("kadi.ability.list", `{}`), "dig", "it keeps what it had")
	})
}

func TestSilentClientIsDroppedAndHeartbeatsKeepOthers(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		join(t, b, "alive", nil)
		silent, began := joinRaw(t, b, `{}`), time.Now()
		silent.closed()
		assert.Equal(t, 90*time.Second, time.Since(began))
		time.Sleep(time.Hour)
		require.Len(t, b.Sessions(), 1)
		assert.Equal(t, "s1", b.Sessions()[0].ID)
	})
}

func TestSubscriberThatStopsReadingIsDropped(t *testing.T) {
	for name, c := range map[string]struct {
		queue int
		wait  time.Duration
	}{"by its queue": {queue: 10_000}, "by time": {wait: 10 * time.Second}} {
		t.Run(name, func(t *testing.T) {
			withBroker(t, kadi.BrokerConfig{MaxQueuedBytes: c.queue}, func(t *testing.T, b broker) {
				joinRaw(t, b, `{}`).ok("kadi.event.subscribe", `{"pattern":"#"}`)
				healthy := join(t, b, "healthy", nil)
				events, err := healthy.Subscribe(t.Context(), "#")
				require.NoError(t, err)
				began := time.Now()
				for range 200 {
					require.NoError(t, healthy.Publish("tick", nil))
					<-events
				}
				assert.Zero(t, time.Since(began), "no one waited for it")
				time.Sleep(c.wait)
				synctest.Wait()
				assert.EqualValues(t, 1, b.Stats().Dropped)
				assert.Equal(t, "healthy", b.Sessions()[0].Name)
			})
		})
	}
}

func TestMaxSessionsAndClose(t *testing.T) {
	withLoneBroker(t, kadi.BrokerConfig{MaxSessions: 1}, func(t *testing.T, b *kadi.Broker) {
		r := dialRaw(t, b)
		_, err := b.Dial(t.Context())
		assert.ErrorContains(t, err, "as many sessions")
		require.NoError(t, b.Close())
		r.closed()
		_, err = b.Dial(t.Context())
		assert.ErrorIs(t, err, kadi.ErrClosed)
	})
}

// FuzzBroker requires that no message breaks a session, or leaves a call behind.
func FuzzBroker(f *testing.F) {
	f.Add(request, `{"toolName":"dig","toolInput":{"_kadi":{"requireAgent":"x"}},"timeout":1e400}`)
	f.Add(request, `{"toolName":"dig","requestId":"\u0000","timeout":1}`)
	f.Add("kadi.agent.register", `{"networks":["a","a"],"tools":[{"name":"x","networks":["a","a"],"inputSchema":{"enum":[1]}}]}`)
	f.Add("kadi.event.publish", `{"channel":"*.#","networkId":null}`)
	f.Add("kadi.event.unsubscribe", `{"channels":["#"]}`)
	f.Fuzz(func(t *testing.T, method, params string) {
		withBroker(t, unthrottled, func(t *testing.T, b broker) {
			r := joinRaw(t, b, offersDig)
			r.ok("kadi.event.subscribe", `{"pattern":"#"}`)
			r.send(`{"id":1,"method":"%s","params":%s}`, method, params)
			r.send(`{"id":"last","method":"kadi.session.ping"}`)
			for f := r.next(); string(f.Result) != `"pong"`; {
				f = r.next()
			}
			require.NoError(t, b.Close())
			assert.Zero(t, b.Stats().Pending)
		})
	})
}
