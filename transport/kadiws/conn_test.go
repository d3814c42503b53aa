package kadiws_test

import (
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

func TestTheEndOfAConnectionIsDescribed(t *testing.T) {
	for _, c := range []struct {
		status websocket.StatusCode // 0 sends no close frame
		want   string
	}{
		{websocket.StatusNormalClosure, "^the other end closed the connection$"},
		{websocket.StatusGoingAway, "^the other end closed the connection$"},
		{websocket.StatusNoStatusRcvd, "^the other end closed the connection$"},
		{websocket.StatusPolicyViolation, "StatusPolicyViolation"},
		{0, "^the other end went away without a close frame$"},
	} {
		synctest.Test(t, func(t *testing.T) {
			listener := memnet.Listen()
			server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				ws, err := websocket.Accept(w, r, nil)
				if !assert.NoError(t, err) {
					return
				}
				if c.status != 0 {
					_ = ws.Close(c.status, "")
				}
				_ = ws.CloseNow()
			})}
			go func() { _ = server.Serve(listener) }()
			defer server.Close()

			dial, err := kadiws.NewDialer("ws://broker/kadi", kadiws.DialConfig{HTTPClient: listener.Client()})
			require.NoError(t, err)
			conn, err := dial(t.Context())
			require.NoError(t, err)
			defer conn.Close()
			_, err = conn.Receive()
			require.Error(t, err)
			assert.Regexp(t, c.want, err.Error())
		})
	}
}
