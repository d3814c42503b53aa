package hollowsws_test

import (
	"context"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/keepalive"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func TestAQuietSocketOutlastsAProxysIdleTimeout(t *testing.T) {
	for _, pongs := range []bool{true, false} {
		withServer(t, serverConfig{}, func(r *serverFixture) {
			conn, _, err := websocket.Dial(r.Context(), "ws://hollows.test/", &websocket.DialOptions{
				HTTPClient:     r.listener.ProxiedClient(30 * time.Second),
				OnPingReceived: func(context.Context, []byte) bool { return pongs },
			})
			require.NoError(r, err)
			defer func() { _ = conn.CloseNow() }()
			p := (&peer{TB: r.T, conn: conn, inbox: make(chan []byte, 1)}).greet(peerAuth(r.enrol("Ada"))).listen()
			time.Sleep(29 * time.Minute)
			assert.Equal(r, "Ada", p.ping().Agent.Name)
		})
	}
}

// Other servers of the protocol may send no pings of their own.
func TestClientPingsTwiceAMinute(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		client, err := hollowsws.Dial(r.Context(), "http://hollows.test", r.enrol("Ada"), hollowsws.ClientConfig{HTTPClient: r.listener.Client()})
		require.NoError(r, err)
		defer client.Close()
		time.Sleep(59 * time.Second)
		assert.EqualValues(r, 2, r.stats().Requests)
	})
}

func TestARequestMayCoincideWithTheServersPing(t *testing.T) {
	withServer(t, serverConfig{}, func(r *serverFixture) {
		p := r.join(r.enrol("Ada"))
		for range 200 {
			time.Sleep(keepalive.Interval)
			require.Equal(r, "Ada", p.ping().Agent.Name)
		}
	})
}
