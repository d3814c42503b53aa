package hollowsws_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func TestServerClosesOnABadFirstMessage(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		cases := map[string]websocket.StatusCode{
			`{"type":"ping"}`:              4001,
			`{"type":"auth"}`:              4001,
			`{"type":"auth","apiKey":7}`:   4001,
			`{"apiKey":"hol_x"}`:           4001,
			`["auth"]`:                     4001,
			`null`:                         4001,
			`{"type":"auth",`:              4002,
			``:                             4002,
			peerAuth("\xff"):               4002,
			peerAuth("hol_nobody"):         4003,
			peerAuth(r.enrol("Ada") + "x"): 4003,
		}
		for first, code := range cases {
			r.Logf("first message: %q", first)
			r.dial().listen().send(first).requireClose(code)
		}
		assert.Equal(r, hollowsws.Stats{Refused: uint64(len(cases))}, r.stats())
	})
}

func TestServerNeverLogsAKey(t *testing.T) {
	var log bytes.Buffer
	logger := slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	withServer(t, serverConfig{Config: hollowsws.Config{Logger: logger}}, func(r *serverFixture) {
		key := r.enrol("Ada")
		r.dial().listen().send(peerAuth(key + "x")).requireClose(4003)
		r.dial().listen().send(peerAuth(key) + "}").requireClose(4002)
		r.join(key).ask(peerAuth(key))
		require.NoError(r, r.handler.Close())
		assert.Contains(r, log.String(), "code=4003")
		assert.NotContains(r, log.String(), key)
	})
}

func TestServerTimeouts(t *testing.T) {
	for name, c := range map[string]struct {
		config     hollowsws.Config
		auth, idle time.Duration
	}{
		"default":    {auth: 5 * time.Second, idle: 30 * time.Minute},
		"configured": {hollowsws.Config{AuthTimeout: time.Second, IdleTimeout: time.Hour}, time.Second, time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			withServer(t, serverConfig{Config: c.config}, func(r *serverFixture) {
				assert.Equal(r, c.auth, r.dial().listen().requireClose(4008))

				p := r.join(r.enrol("Ada"))
				time.Sleep(c.idle - time.Second)
				p.ask("even a bad message shows life")
				assert.Equal(r, c.idle, p.requireClose(4008))
			})
		})
	}
}

func TestServerLimitsCanBeOff(t *testing.T) {
	off := hollowsws.Config{
		AuthTimeout: -1, IdleTimeout: -1, WriteTimeout: -1, MaxConnsPerKey: -1, MaxConnsPerIP: -1,
		MaxConns: -1, MaxMessageBytes: -1, MessageRate: hollowsws.Rate{PerSecond: -1},
	}
	withServer(t, serverConfig{Config: off}, func(r *serverFixture) {
		key := r.enrol("Ada")
		for range 40 {
			r.join(key)
		}
		p := r.dial()
		time.Sleep(time.Hour)
		p.greet(peerAuth(key)).send(`{"type":"ping"}` + strings.Repeat(" ", 1<<20))
		time.Sleep(time.Hour + 10*time.Second) // to between two of the server's pings
		require.True(r, p.listen().next().Success)

		start := time.Now()
		for range 200 {
			p.ping()
		}
		assert.Zero(r, time.Since(start))
		assert.Equal(r, 41, r.stats().Connections)
	})
}

func TestServerRefusesAKeysThirdConnection(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		key := r.enrol("Ada")
		first, second := r.join(key), r.join(key)
		assert.Zero(r, r.dial().listen().send(peerAuth(key)).requireClose(4029), "both answered the ping at once")
		first.ping()
		second.ping()
		r.join(r.enrol("Bo"))

		require.NoError(r, first.conn.Close(websocket.StatusNormalClosure, ""))
		r.join(key)
		assert.Equal(r, hollowsws.Stats{Connections: 3, Agents: 2, Accepted: 4, Refused: 1, Requests: 2}, r.stats())
	})
}

func TestServerGivesADeadLinksPlaceToANewcomer(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		key := r.enrol("Ada")
		live := r.join(key)
		r.dial().greet(peerAuth(key)) // and never reads again

		start := time.Now()
		r.join(key).ping()
		assert.Equal(r, 2*time.Second, time.Since(start))
		live.ping()
		assert.Equal(r, 2, r.stats().Connections)
	})
}

func TestServerTakesAMessageAsAnAnswerToItsPing(t *testing.T) {
	withServer(t, serverConfig{Config: hollowsws.Config{MaxConnsPerKey: 1}}, func(r *serverFixture) {
		key := r.enrol("Ada")
		r.noPongs = true
		old := r.join(key)
		newcomer := r.dial().listen().send(peerAuth(key))
		time.Sleep(time.Second)
		old.ping()
		newcomer.requireClose(4029)

		r.join(key) // this time the old one says nothing
		old.requireClose(4008)
	})
}

func TestServerCanRefuseWithoutProbing(t *testing.T) {
	withServer(t, serverConfig{Config: hollowsws.Config{MaxConnsPerKey: 1, ProbeTimeout: -1}}, func(r *serverFixture) {
		key := r.enrol("Ada")
		r.dial().greet(peerAuth(key))
		assert.Zero(r, r.dial().listen().send(peerAuth(key)).requireClose(4029))
	})
}

func TestServerCountsUnauthenticatedSocketsAgainstAnAddress(t *testing.T) {
	for name, c := range map[string]struct{ first, same, other string }{
		"IPv4":       {"192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2"},
		"IPv6":       {"2001:db8::1", "2001:db8::2:3", "2001:db8:0:1::1"},
		"no address": {"", "", "192.0.2.1"},
	} {
		t.Run(name, func(t *testing.T) {
			withServer(t, serverConfig{}, func(r *serverFixture) {
				r.from = c.first
				for range 30 {
					r.dial().listen().requireQuiet()
				}
				r.from = c.same
				r.dial().listen().requireClose(4029)
				r.from = c.other
				r.join(r.enrol("Ada"))

				time.Sleep(6 * time.Second) // the thirty time out
				r.from = c.same
				r.join(r.enrol("Bo"))
			})
		})
	}
}

func TestServerCountsAnAddressesSocketsTogether(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		for i := range 15 {
			r.join(r.enrol(fmt.Sprint("Agent ", i)))
			r.dial().listen().requireQuiet()
		}
		r.dial().listen().requireClose(4029)
	})
}

func TestServerLimitsAllConnections(t *testing.T) {
	withServer(t, serverConfig{Config: hollowsws.Config{MaxConns: 3}}, func(r *serverFixture) {
		for i := range 3 {
			r.from = fmt.Sprint("192.0.2.", i)
			r.dial().listen().requireQuiet()
		}
		r.from = "192.0.2.9"
		r.dial().listen().requireClose(4029)
	})
}

func TestServerLimitsAMessagesSize(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		p := r.join(r.enrol("Ada"))
		const ping = `{"type":"ping"}`
		largest := ping + strings.Repeat(" ", 64<<10-len(ping))
		assert.True(r, p.ask(largest).Success)
		go func() { _ = p.conn.Write(r.Context(), websocket.MessageText, []byte(largest+" ")) }()
		p.requireClose(websocket.StatusMessageTooBig)
	})
}

func TestServerSlowsAFloodAndAnswersAllOfIt(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		flooder, other := r.join(r.enrol("Ada")), r.join(r.enrol("Bo"))
		start := time.Now()
		for range 200 {
			flooder.send(`{"type":"ping"}`)
		}
		for range 200 {
			require.True(r, flooder.next().Success)
		}
		assert.InDelta(r, 2, time.Since(start).Seconds(), 0.01, "a burst of 100, then 50 a second")
		assert.EqualValues(r, 100, r.stats().Slowed)

		start = time.Now()
		other.ping()
		assert.Zero(r, time.Since(start))
		for range 50 {
			require.NoError(r, flooder.conn.Ping(r.Context()))
		}
		assert.InDelta(r, 1, time.Since(start).Seconds(), 0.01, "WebSocket pings are paced too")
	})
}

func TestServerDropsAClientThatStopsReading(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		r.dial().greet(peerAuth(r.enrol("Ada"))).send(`{"type":"ping"}`)
		start := time.Now()
		other := r.join(r.enrol("Bo"))
		other.send(`{"type":"action","id":"1","action":"chat","params":{"message":"Anyone?"}}`)
		other.next()
		other.next()
		assert.Zero(r, time.Since(start), "the stuck client holds up no one")

		time.Sleep(10*time.Second - time.Millisecond)
		assert.Equal(r, 2, r.stats().Connections)
		time.Sleep(time.Millisecond)
		assert.Equal(r, 1, r.stats().Connections)
	})
}

func TestServerDropsAClientThatStallsInAFrame(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		conn, err := r.listener.Dial(r.Context(), "", "")
		require.NoError(r, err)
		defer conn.Close()
		go func() { _, _ = io.Copy(io.Discard, conn) }()
		_, err = io.WriteString(conn, "GET / HTTP/1.1\r\nHost: hollows.test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"+
			"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
		require.NoError(r, err)
		synctest.Wait()

		// An empty message starts the closing handshake; then come none of 100 bytes.
		_, err = conn.Write([]byte{0x81, 0x80, 0, 0, 0, 0, 0x81, 0x80 + 100, 0, 0, 0, 0})
		require.NoError(r, err)
		assert.Equal(r, 1, r.stats().Connections)
		time.Sleep(5 * time.Second)
		assert.Zero(r, r.stats().Connections)
	})
}

func TestServerTellsAHostWhoseMiddlewareHidesTheConnection(t *testing.T) {
	var log bytes.Buffer
	withServer(t, serverConfig{
		Config: hollowsws.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))},
		Mount:  func(next http.Handler) http.Handler { return http.TimeoutHandler(next, time.Second, "") },
	}, func(r *serverFixture) {
		_, _ = r.tryDial("/?mode=agent", http.Header{})
	})
	assert.Regexp(t, "level=ERROR.*hijack", log.String())
}

func TestServerChecksTheHandshake(t *testing.T) {
	withServer(t, serverConfig{Config: hollowsws.Config{Origins: []string{"*.friend.test"}}}, func(r *serverFixture) {
		_, err := r.tryDial("/?mode=agent", http.Header{"Origin": {"https://play.friend.test"}})
		assert.NoError(r, err)
		_, err = r.tryDial("/?mode=agent", http.Header{"Origin": {"https://stranger.test"}})
		assert.ErrorContains(r, err, "403")
		_, err = r.tryDial("/?mode=browser", http.Header{})
		assert.ErrorContains(r, err, "400")
	})
}
