// Package cpubench measures how many replies a server makes per second of its
// own CPU time, beside a baseline. Each server is the test binary run again in
// a process of its own, so neither the clients nor a busy machine count
// against it.
//
// Name the servers in TestMain with [Main]. In a benchmark, [Start] two of them,
// connect clients to each, and call [Compare].
package cpubench

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

const (
	serverVariable = "CPUBENCH_SERVER"
	argVariable    = "CPUBENCH_ARG"
)

// A Server serves on listener for as long as its process lives. Its arg is the
// one given to [Start]. It must not write to standard output.
type Server func(listener net.Listener, arg string) error

// Main runs the tests or, in a process made by [Start], one of the servers.
func Main(m *testing.M, servers map[string]Server) {
	name := os.Getenv(serverVariable)
	if name == "" {
		os.Exit(m.Run())
	}
	serve, ok := servers[name]
	if !ok {
		log.Fatalf("cpubench: Main was given no server %q", name)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatalf("cpubench: server %q ended: %v", name, serve(listener, os.Getenv(argVariable))) }()

	// Each line from the parent asks for the CPU time. Its input ends with the
	// parent, however that ends.
	fmt.Println(listener.Addr())
	for requests := bufio.NewScanner(os.Stdin); requests.Scan(); {
		used, err := cpuTime()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(int64(used))
	}
	os.Exit(0)
}

// A Process is a running server.
type Process struct {
	Addr string // host:port, on loopback

	requests io.Writer
	answers  *bufio.Reader
}

// Start runs the server that [Main] knows by name, until tb ends.
func Start(tb testing.TB, name, arg string) *Process {
	tb.Helper()
	require.Empty(tb, os.Getenv(serverVariable), "TestMain must call cpubench.Main")
	binary, err := os.Executable()
	require.NoError(tb, err)
	cmd := exec.Command(binary, "-test.run=^$")
	cmd.Env = append(os.Environ(), serverVariable+"="+name, argVariable+"="+arg)
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(tb, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(tb, err)
	require.NoError(tb, cmd.Start())
	tb.Cleanup(func() {
		_ = stdin.Close()
		require.NoError(tb, cmd.Wait())
	})

	p := &Process{requests: stdin, answers: bufio.NewReader(stdout)}
	_, err = fmt.Fscanln(p.answers, &p.Addr)
	require.NoError(tb, err, "server %q gave no address: does TestMain call cpubench.Main?", name)
	return p
}

// CPU returns the user and system time that the process has used so far.
func (p *Process) CPU(tb testing.TB) time.Duration {
	tb.Helper()
	_, err := fmt.Fprintln(p.requests)
	require.NoError(tb, err)
	var used time.Duration
	_, err = fmt.Fscanln(p.answers, &used)
	require.NoError(tb, err)
	return used
}

// A Load is a server and its clients. Each call of a client makes one request
// and waits for the reply. Clients run at the same time as each other.
type Load struct {
	Server *Process
	Others []*Process // more servers that share the work, whose time counts too
	// Idle is the part of a core that the servers use with no clients. It does not
	// count, or a busy machine, where the run takes longer, would count against them.
	Idle    float64
	Clients []func() error
}

var began = time.Now()

// MeasureIdle sets l.Idle, by watching the servers for a while.
func (l *Load) MeasureIdle(b *testing.B, wait time.Duration) {
	l.Idle = 0
	before, start := l.cpu(b), time.Now()
	time.Sleep(wait)
	l.Idle = float64(l.cpu(b)-before) / float64(time.Since(start))
}

// requestsPerTurn is what each client asks before the other load has its turn.
const requestsPerTurn = 200

// Compare runs the two loads by turns, so that both meet the same noise, and
// reports each one's replies per server CPU-second, and their ratio.
func Compare(b *testing.B, subject, baseline Load) {
	b.Helper()
	subject.run(b) // to warm up
	baseline.run(b)
	subjectStart, baselineStart := subject.cpu(b), baseline.cpu(b)
	for b.Loop() {
		subject.run(b)
		baseline.run(b)
	}
	subjectRate, baselineRate := subject.rate(b, subjectStart), baseline.rate(b, baselineStart)
	b.ReportMetric(0, "ns/op") // hides it: an op is a turn of each
	b.ReportMetric(subjectRate, "replies/cpu-s")
	b.ReportMetric(baselineRate, "baseline-replies/cpu-s")
	b.ReportMetric(100*subjectRate/baselineRate, "%-of-baseline")
}

func (l Load) run(b *testing.B) {
	var clients errgroup.Group
	for _, request := range l.Clients {
		clients.Go(func() error {
			for range requestsPerTurn {
				if err := request(); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(b, clients.Wait())
}

func (l Load) rate(b *testing.B, start time.Duration) float64 {
	return float64(b.N*len(l.Clients)*requestsPerTurn) / (l.cpu(b) - start).Seconds()
}

// cpu returns a reading of the servers' CPU time, of which only differences matter.
func (l Load) cpu(b *testing.B) time.Duration {
	used := l.Server.CPU(b) - time.Duration(l.Idle*float64(time.Since(began)))
	for _, other := range l.Others {
		used += other.CPU(b)
	}
	return used
}
