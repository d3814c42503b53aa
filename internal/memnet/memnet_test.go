package memnet_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/memnet"
)

func TestServesHTTPOnTheFakeClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := memnet.Listen()
		server := http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(time.Hour)
			w.WriteHeader(http.StatusTeapot)
		})}
		go func() { _ = server.Serve(listener) }()
		defer server.Close()

		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://any.test/", nil)
		require.NoError(t, err)
		response, err := listener.Client().Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		require.Equal(t, http.StatusTeapot, response.StatusCode)
	})
}

func TestDialAndAcceptGiveUp(t *testing.T) {
	listener := memnet.Listen()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := listener.Dial(cancelled, "", "")
	require.ErrorIs(t, err, context.Canceled)

	require.NoError(t, listener.Close())
	_, err = listener.Dial(t.Context(), "", "")
	require.ErrorIs(t, err, net.ErrClosed)
	_, err = listener.Accept()
	require.ErrorIs(t, err, net.ErrClosed)
}

func TestBothEndsOfABufferedConnectionCanWriteBeforeReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := memnet.Listen()
		received := make(chan []byte)
		go func() {
			server, _ := listener.Accept()
			defer server.Close()
			_, _ = server.Write([]byte("answer"))
			data, _ := io.ReadAll(server)
			received <- data
		}()
		client, err := listener.DialBuffered(t.Context(), "", "")
		require.NoError(t, err)
		for _, message := range []string{"pong ", "request"} {
			_, err = client.Write([]byte(message))
			require.NoError(t, err)
		}
		_, err = io.ReadFull(client, make([]byte, len("answer")))
		require.NoError(t, err)
		require.NoError(t, client.Close())
		require.Equal(t, "pong request", string(<-received))
	})
}
