package kadiws_test

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/memnet"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

func TestOnlyAClientThatOffersCompressionIsPinged(t *testing.T) {
	for mode, want := range map[websocket.CompressionMode]int64{websocket.CompressionContextTakeover: 2, websocket.CompressionDisabled: 0} {
		synctest.Test(t, func(t *testing.T) {
			handler := kadiws.NewHandler(kadi.NewBroker(kadi.BrokerConfig{AuthTimeout: -1}), kadiws.Config{})
			defer handler.Close()
			listener, server := memnet.Listen(), &http.Server{Handler: handler}
			go func() { _ = server.Serve(listener) }()
			defer server.Close()

			var pings atomic.Int64
			ws, _, err := websocket.Dial(t.Context(), "ws://kadi.test/", &websocket.DialOptions{
				HTTPClient:      listener.Client(),
				CompressionMode: mode,
				OnPingReceived:  func(context.Context, []byte) bool { pings.Add(1); return true },
			})
			require.NoError(t, err)
			defer func() { _ = ws.CloseNow() }()
			open := ws.CloseRead(t.Context())
			time.Sleep(59 * time.Second)
			assert.NoError(t, open.Err())
			assert.Equal(t, want, pings.Load())
		})
	}
}
