package cpubench

import (
	"io"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const work = 50 * time.Millisecond

func TestMain(m *testing.M) {
	Main(m, map[string]Server{"spin": spin})
}

// spin uses CPU time for each connection, and then sends its argument.
func spin(listener net.Listener, arg string) error {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		start, err := cpuTime()
		for now := start; err == nil && now < start+work; {
			now, err = cpuTime()
		}
		_, _ = io.WriteString(conn, arg)
		_ = conn.Close()
	}
}

func TestAServerHasItsOwnCPUTime(t *testing.T) {
	busy, idle := Start(t, "spin", "done"), Start(t, "spin", "")
	busyStart, idleStart := busy.CPU(t), idle.CPU(t)

	conn, err := net.Dial("tcp", busy.Addr)
	require.NoError(t, err)
	defer conn.Close()
	reply, err := io.ReadAll(conn)
	require.NoError(t, err)

	require.Equal(t, "done", string(reply))
	require.GreaterOrEqual(t, busy.CPU(t)-busyStart, work)
	require.Less(t, idle.CPU(t)-idleStart, work)
}
