package zappytcp_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/cpubench"
	"github.com/agentworlds/agentworlds/transport/zappytcp"
	"github.com/agentworlds/agentworlds/zappy"
	"github.com/agentworlds/agentworlds/zappy/arena"
)

const (
	benchClients = 1000
	benchAhead   = 10
)

func TestMain(m *testing.M) {
	cpubench.Main(m, map[string]cpubench.Server{
		"zappy":     func(l net.Listener, dialect string) error { return benchServeZappy(l, dialect, nil) },
		"recording": func(l net.Listener, dialect string) error { return benchServeZappy(l, dialect, io.Discard) },
		"echo":      benchServeEcho,
	})
}

// benchServeZappy has the default limits, and keeps command times.
func benchServeZappy(listener net.Listener, dialect string, record io.Writer) error {
	world := zappy.Config{Width: 42, Height: 42, Slots: benchClients, Rules: new(zappy.DefaultRules())}
	world.Rules.MealInterval = 0
	if err := world.Dialect.UnmarshalText([]byte(dialect)); err != nil {
		return err
	}
	game, err := arena.New(arena.Config{World: world, Frequency: 10_000, Record: record})
	if err != nil {
		return err
	}
	go func() { _ = game.Run(context.Background()) }()
	return zappytcp.NewServer(game, zappytcp.Config{}).Serve(context.Background(), listener)
}

// benchServeEcho sends back whatever each read brings, without looking at it.
func benchServeEcho(listener net.Listener, _ string) error {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		go func() {
			defer conn.Close()
			buffer := make([]byte, 4096)
			for n, err := 0, error(nil); err == nil; {
				if n, err = conn.Read(buffer); err == nil {
					_, err = conn.Write(buffer[:n])
				}
			}
		}()
	}
}

// A benchClient keeps ten commands outstanding: once it has read all that has
// come, it sends as many as were answered.
type benchClient struct {
	conn           net.Conn
	in             *bufio.Reader
	blocks         bool // lists end with an empty line
	sent, answered int
	out            []byte
}

var benchMix = [...]string{"Forward\n", "Look\n", "Right\n", "Take food\n", "Inventory\n", "Set food\n", "Left\n", "Look\n"}

func (c *benchClient) next() error {
	if c.in.Buffered() == 0 {
		for c.out = c.out[:0]; c.sent < c.answered+benchAhead; c.sent++ {
			c.out = append(c.out, benchMix[c.sent%len(benchMix)]...)
		}
		if _, err := c.conn.Write(c.out); err != nil {
			return err
		}
	}
	c.answered++
	line, err := c.in.ReadSlice('\n')
	if bytes.Equal(line, []byte("dead\n")) {
		return errors.New("a player died")
	}
	for inBlock := c.blocks && bytes.HasPrefix(line, []byte("[")); inBlock && err == nil && len(line) > 1; {
		line, err = c.in.ReadSlice('\n')
	}
	return err
}

func benchLoad(b *testing.B, server string, dialect zappy.Dialect) cpubench.Load {
	load := cpubench.Load{Server: cpubench.Start(b, server, dialect.String())}
	for range benchClients {
		conn, err := net.Dial("tcp", load.Server.Addr)
		require.NoError(b, err)
		b.Cleanup(func() { conn.Close() })
		c := &benchClient{conn: conn, in: bufio.NewReader(conn), blocks: dialect == zappy.Square}
		if server != "echo" {
			_, err = io.WriteString(conn, "team1\n")
			require.NoError(b, err)
			_, err = fmt.Fscanf(c.in, "WELCOME\n%d\n42 42\n", new(int))
			require.NoError(b, err)
		}
		load.Clients = append(load.Clients, c.next)
	}
	return load
}

// BenchmarkReplies has 1,000 pipelining AIs play at 10,000 ticks a second,
// beside an echo of the same lines. A quarter of the commands are Look.
func BenchmarkReplies(b *testing.B) {
	for _, dialect := range []zappy.Dialect{zappy.Classic, zappy.Square} {
		b.Run(dialect.String(), func(b *testing.B) {
			cpubench.Compare(b, benchLoad(b, "zappy", dialect), benchLoad(b, "echo", dialect))
		})
	}
}

// BenchmarkRecording runs the same game with a recording, beside one without.
func BenchmarkRecording(b *testing.B) {
	cpubench.Compare(b, benchLoad(b, "recording", zappy.Square), benchLoad(b, "zappy", zappy.Square))
}
