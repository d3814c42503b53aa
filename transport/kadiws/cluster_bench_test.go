package kadiws_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/internal/cpubench"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadinats"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

// serveMember is serveBroker in the cluster at a URL. At /memory it gives the bytes that it holds.
func serveMember(listener net.Listener, url string) error {
	broker := kadi.NewBroker(kadi.BrokerConfig{CallRate: -1, IdleTimeout: -1})
	if _, err := kadinats.Join(context.Background(), broker, kadinats.Config{URL: url}); err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/", kadiws.NewHandler(broker, kadiws.Config{}))
	mux.HandleFunc("/memory", func(w http.ResponseWriter, _ *http.Request) {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		fmt.Fprint(w, stats.HeapAlloc+stats.StackInuse)
	})
	return http.Serve(listener, mux)
}

func memoryOf(b *testing.B, member *cpubench.Process) (bytes float64) {
	response, err := http.Get("http://" + member.Addr + "/memory")
	require.NoError(b, err)
	defer response.Body.Close()
	_, err = fmt.Fscan(response.Body, &bytes)
	require.NoError(b, err)
	return bytes
}

func startCluster(b *testing.B, size int) (nats *testenv.Process, members []*cpubench.Process) {
	nats, addr := testenv.StartNATS(b)
	for range size {
		members = append(members, cpubench.Start(b, "member", "nats://"+addr))
	}
	for _, member := range members {
		memoryOf(b, member) // it answers once it has joined
	}
	return nats, members
}

// BenchmarkClusterCall has the bare load of BenchmarkCall, beside a lone broker.
// The time of every broker in the cluster counts, and that of NATS does not.
func BenchmarkClusterCall(b *testing.B) {
	for _, c := range []struct {
		name           string
		size, provider int
	}{{"within one of 2", 2, 0}, {"within one of 8", 8, 0}, {"across two of 2", 2, 1}, {"across two of 8", 8, 1}} {
		b.Run(c.name, func(b *testing.B) {
			_, members := startCluster(b, c.size)
			lone := cpubench.Start(b, "broker", "")
			cluster := cpubench.Load{Server: members[0], Others: members[1:], Clients: bareCallers(b, members[c.provider].Addr, members[0].Addr)}
			cluster.MeasureIdle(b, 3*time.Second)
			cpubench.Compare(b, cluster, cpubench.Load{Server: lone, Clients: bareCallers(b, lone.Addr, lone.Addr)})
			b.ReportMetric(100*cluster.Idle/float64(c.size), "idle-%-of-a-core/broker")
		})
	}
}

// cpuOf reads the CPU time of a process from Linux, in ticks of 10 ms.
func cpuOf(b *testing.B, p *testenv.Process) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.PID()))
	require.NoError(b, err)
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
	require.NoError(b, err)
	return (user + system) * 10 * time.Millisecond
}

// BenchmarkClusterAgent measures what an agent with one subscription costs its own
// broker, another broker and NATS. Its calls and events all go to that other broker.
func BenchmarkClusterAgent(b *testing.B) {
	spec := queueCommand(b).Spec()
	spec.Name = "agent_command"
	b.Run("without tools", func(b *testing.B) { measureAgents(b) })
	b.Run("with one tool", func(b *testing.B) { measureAgents(b, spec) })
}

func measureAgents(b *testing.B, tools ...tool.Spec) {
	const perTurn, atOnce, repeats = 1000, 25, 5
	subscribe := func(s *socket, pattern string) error {
		return s.exchange(fmt.Appendf(nil, `{"id":1,"method":"kadi.event.subscribe","params":{"pattern":%q}}`, pattern), "ok")
	}
	nats, members := startCluster(b, 2)
	own, other := members[0], members[1]
	providing := joinSocket(b, other.Addr, queueCommand(b).Spec())
	go providing.provide()
	require.NoError(b, subscribe(joinSocket(b, other.Addr), "rare"))

	totals := map[string]float64{}
	measure := func(name string, count int, work func(agent int) error) {
		ownBefore, otherBefore, natsBefore := own.CPU(b), other.CPU(b), cpuOf(b, nats)
		var workers errgroup.Group
		for first := range atOnce {
			workers.Go(func() (err error) {
				for i := first; i < count && err == nil; i += atOnce {
					err = work(i % perTurn)
				}
				return err
			})
		}
		require.NoError(b, workers.Wait())
		for where, used := range map[string]time.Duration{"own": own.CPU(b) - ownBefore, "other": other.CPU(b) - otherBefore, "nats": cpuOf(b, nats) - natsBefore} {
			totals[where+"-µs/"+name] += float64(used.Microseconds()) / float64(count)
		}
	}
	ownBefore, otherBefore := memoryOf(b, own), memoryOf(b, other)
	for b.Loop() {
		agents := make([]*socket, perTurn)
		measure("join", perTurn, func(i int) error {
			agents[i] = joinSocket(b, own.Addr, tools...)
			return subscribe(agents[i], "agent."+rand.Text())
		})
		measure("call", perTurn*repeats, func(i int) error { return agents[i].exchange(request, `"pending"`, `"result"`) })
		measure("event", perTurn*repeats, func(i int) error {
			return agents[i].exchange([]byte(`{"id":1,"method":"kadi.event.publish","params":{"channel":"moved","data":`+moveInput+`}}`), "ok")
		})
		measure("heartbeat", perTurn*repeats, func(i int) error {
			return agents[i].exchange([]byte(`{"id":1,"method":"kadi.session.heartbeat"}`), "ok")
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric((memoryOf(b, own)-ownBefore)/float64(b.N*perTurn), "own-B/agent")
	b.ReportMetric((memoryOf(b, other)-otherBefore)/float64(b.N*perTurn), "other-B/agent")
	for unit, total := range totals {
		b.ReportMetric(total/float64(b.N), unit)
	}
}
