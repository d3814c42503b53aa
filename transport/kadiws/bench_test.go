package kadiws_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/cpubench"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

func TestMain(m *testing.M) {
	cpubench.Main(m, map[string]cpubench.Server{"broker": serveBroker, "echo": serveEcho})
}

func serveBroker(listener net.Listener, _ string) error {
	return http.Serve(listener, kadiws.NewHandler(kadi.NewBroker(kadi.BrokerConfig{CallRate: -1}), kadiws.Config{}))
}

// serveEcho has no deadline, and allocates nothing for a message.
func serveEcho(listener net.Listener, _ string) error {
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ws, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = ws.CloseNow() }()
		var text bytes.Buffer
		for {
			_, message, err := ws.Reader(context.Background())
			if err != nil {
				return
			}
			text.Reset()
			if _, err := text.ReadFrom(message); err != nil || ws.Write(context.Background(), websocket.MessageText, text.Bytes()) != nil {
				return
			}
		}
	}))
}

type move struct {
	AgentID int    `json:"agent_id"`
	Command string `json:"command_type"`
	Params  struct {
		X, Y, Z float64
	} `json:"params"`
}

// BenchmarkCall has 25 callers, each on its own socket, call one provider as
// fast as they are answered, beside a bare echo of messages as long as a call's.
func BenchmarkCall(b *testing.B) {
	broker := cpubench.Load{Server: cpubench.Start(b, "broker", "")}
	echo := cpubench.Load{Server: cpubench.Start(b, "echo", "")}
	dial, err := kadiws.NewDialer("ws://"+broker.Server.Addr, kadiws.DialConfig{})
	require.NoError(b, err)
	queue, err := tool.New("queue_command", "", func(_ context.Context, in move) (move, error) { return in, nil })
	require.NoError(b, err)
	connect(b, dial, queue)

	input := []byte(`{"agent_id":1,"command_type":"MOVE","params":{"X":10.5,"Y":-3.5,"Z":70}}`)
	text := bytes.Repeat([]byte("x"), 230)
	for range 25 {
		caller := connect(b, dial)
		broker.Clients = append(broker.Clients, func() error {
			_, err := caller.Call(context.Background(), "queue_command", input)
			return err
		})
		ws, _, err := websocket.Dial(b.Context(), "ws://"+echo.Server.Addr, nil)
		require.NoError(b, err)
		b.Cleanup(func() { _ = ws.CloseNow() })
		echo.Clients = append(echo.Clients, func() error {
			if err := ws.Write(context.Background(), websocket.MessageText, text); err != nil {
				return err
			}
			_, reply, err := ws.Reader(context.Background())
			if err == nil {
				_, err = io.Copy(io.Discard, reply)
			}
			return err
		})
	}
	cpubench.Compare(b, broker, echo)
}
