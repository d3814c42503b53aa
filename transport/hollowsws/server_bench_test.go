package hollowsws_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/cpubench"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

func TestMain(m *testing.M) {
	cpubench.Main(m, map[string]cpubench.Server{"hollows": benchServeHollows, "echo": benchServeEcho})
}

// benchServeHollows has the default limits, but for a message rate that is
// checked and never reached.
func benchServeHollows(listener net.Listener, _ string) error {
	world, err := realm.New(realm.Config{})
	if err != nil {
		return err
	}
	go func() { _ = world.Run(context.Background()) }()
	return http.Serve(listener, hollowsws.NewHandler(world, hollowsws.Config{
		Verifier:    fakeVerifier{},
		MessageRate: hollowsws.Rate{PerSecond: 1e9},
	}))
}

// benchServeEcho answers each message with size bytes. It has no deadline, and
// allocates nothing for a message.
func benchServeEcho(listener net.Listener, size string) error {
	n, err := strconv.Atoi(size)
	if err != nil {
		return err
	}
	reply := bytes.Repeat([]byte("x"), n)
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = conn.CloseNow() }()
		for err == nil {
			if _, err = benchSkip(conn); err == nil {
				err = conn.Write(context.Background(), websocket.MessageText, reply)
			}
		}
	}))
}

// benchSkip reads a message and returns its size.
func benchSkip(conn *websocket.Conn) (int64, error) {
	_, message, err := conn.Reader(context.Background())
	if err != nil {
		return 0, err
	}
	return io.Copy(io.Discard, message)
}

func benchPing(conn *websocket.Conn) (int64, error) {
	if err := conn.Write(context.Background(), websocket.MessageText, []byte(`{"type":"ping"}`)); err != nil {
		return 0, err
	}
	return benchSkip(conn)
}

func benchDial(b *testing.B, load *cpubench.Load) *websocket.Conn {
	conn, _, err := websocket.Dial(b.Context(), "ws://"+load.Server.Addr+"/?mode=agent", nil)
	require.NoError(b, err)
	b.Cleanup(func() { _ = conn.CloseNow() })
	load.Clients = append(load.Clients, func() error {
		_, err := benchPing(conn)
		return err
	})
	return conn
}

func benchRegister(b *testing.B, addr, name string) (key string) {
	response, err := http.Post("http://"+addr+"/enter-wallet", "application/json", strings.NewReader(plainEntry(name)))
	require.NoError(b, err)
	defer response.Body.Close()
	var entered struct{ APIKey string }
	require.NoError(b, json.NewDecoder(response.Body).Decode(&entered))
	return entered.APIKey
}

// BenchmarkPing has 25 agents in one zone ping as fast as they are answered,
// beside a bare WebSocket server whose replies are as long.
func BenchmarkPing(b *testing.B) {
	const connections = 25
	game := cpubench.Load{Server: cpubench.Start(b, "hollows", "")}
	var conn *websocket.Conn
	for i := range connections {
		conn = benchDial(b, &game)
		key := benchRegister(b, game.Server.Addr, fmt.Sprint("Agent", i))
		(&peer{TB: b, conn: conn}).greet(peerAuth(key))
	}
	size, err := benchPing(conn)
	require.NoError(b, err)

	echo := cpubench.Load{Server: cpubench.Start(b, "echo", fmt.Sprint(size))}
	for range connections {
		benchDial(b, &echo)
	}
	cpubench.Compare(b, game, echo)
	b.ReportMetric(float64(size), "B/reply")
}
