package kadiws_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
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
	cpubench.Main(m, map[string]cpubench.Server{"broker": serveBroker, "member": serveMember, "echo": serveEcho})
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

const moveInput = `{"agent_id":1,"command_type":"MOVE","params":{"X":10.5,"Y":-3.5,"Z":70}}`

var request = []byte(`{"jsonrpc":"2.0","id":1,"method":"kadi.ability.request","params":{"toolName":"queue_command","toolInput":` +
	moveInput + `,"requestId":"0b9f6c1e-5d2a-4c7e-8f31-6a4d2e9b7c05","timeout":60000}}`)

func queueCommand(b *testing.B) *tool.Tool {
	queue, err := tool.New("queue_command", "", func(_ context.Context, in move) (move, error) { return in, nil })
	require.NoError(b, err)
	return queue
}

// bareCallers joins a provider to the broker at one address, and 25 callers to that at another.
func bareCallers(b *testing.B, providerAddr, callerAddr string) (callers []func() error) {
	providing := joinSocket(b, providerAddr, queueCommand(b).Spec())
	go providing.provide()
	for range 25 {
		s := joinSocket(b, callerAddr)
		callers = append(callers, func() error { return s.exchange(request, `"pending"`, `"result":`+moveInput) })
	}
	return callers
}

// BenchmarkCall has 25 callers, each on its own socket, call one provider as
// fast as they are answered, beside a bare echo of the same requests.
//
// Bare callers cost as little as the echo's clients. With this library's
// clients the load is the bottleneck, and the broker also pays to sleep and wake.
func BenchmarkCall(b *testing.B) {
	queue := queueCommand(b)
	compare := func(b *testing.B, broker cpubench.Load) {
		echo := cpubench.Load{Server: cpubench.Start(b, "echo", "")}
		for range broker.Clients {
			s := dialSocket(b, echo.Server.Addr)
			echo.Clients = append(echo.Clients, func() error { return s.exchange(request, "toolName") })
		}
		cpubench.Compare(b, broker, echo)
	}

	b.Run("bare", func(b *testing.B) {
		broker := cpubench.Load{Server: cpubench.Start(b, "broker", "")}
		broker.Clients = bareCallers(b, broker.Server.Addr, broker.Server.Addr)
		compare(b, broker)
	})
	b.Run("clients", func(b *testing.B) {
		broker := cpubench.Load{Server: cpubench.Start(b, "broker", "")}
		dial, err := kadiws.NewDialer("ws://"+broker.Server.Addr, kadiws.DialConfig{})
		require.NoError(b, err)
		connect(b, dial, queue)
		for range 25 {
			caller := connect(b, dial)
			broker.Clients = append(broker.Clients, func() error {
				_, err := caller.Call(context.Background(), "queue_command", []byte(moveInput))
				return err
			})
		}
		compare(b, broker)
	})
}

// A socket is a client that decodes nothing.
type socket struct {
	ws   *websocket.Conn
	last bytes.Buffer
}

func dialSocket(b *testing.B, addr string) *socket {
	ws, _, err := websocket.Dial(b.Context(), "ws://"+addr, nil)
	require.NoError(b, err)
	b.Cleanup(func() { _ = ws.CloseNow() })
	return &socket{ws: ws}
}

func joinSocket(b *testing.B, addr string, tools ...tool.Spec) *socket {
	s := dialSocket(b, addr)
	ask := func(method, params string) {
		require.NoError(b, s.exchange(fmt.Appendf(nil, `{"id":1,"method":%q,"params":%s}`, method, params), `"result"`))
	}
	ask("kadi.session.hello", `{}`)
	ask("kadi.session.authenticate", credentials(b, s.last.Bytes(), ""))
	specs, err := json.Marshal(tools)
	require.NoError(b, err)
	ask("kadi.agent.register", `{"tools":`+string(specs)+`}`)
	return s
}

func (s *socket) read() error {
	_, message, err := s.ws.Reader(context.Background())
	if err == nil {
		s.last.Reset()
		_, err = s.last.ReadFrom(message)
	}
	return err
}

// exchange sends text, and reads a message that contains each wanted string.
func (s *socket) exchange(text []byte, wanted ...string) error {
	if err := s.ws.Write(context.Background(), websocket.MessageText, text); err != nil {
		return err
	}
	for _, want := range wanted {
		if err := s.read(); err != nil {
			return err
		}
		if !bytes.Contains(s.last.Bytes(), []byte(want)) {
			return fmt.Errorf("got %s, want %s", s.last.Bytes(), want)
		}
	}
	return nil
}

// provide answers calls until the socket closes.
func (s *socket) provide() {
	for s.read() == nil {
		throughID, _, _ := bytes.Cut(s.last.Bytes(), []byte(`"method"`))
		if s.exchange(append(throughID, `"result":`+moveInput+`}`...)) != nil {
			return
		}
	}
}
