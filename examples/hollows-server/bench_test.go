//go:build linux

package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

// A brawl is two servers, and a realm on the first whose agents are all in a fight.
type brawl struct {
	*cluster
	owner, standby member
	keys, fights   []string
	clients        []*hollowsws.Client
}

func newBrawl(b *testing.B, server testenv.Program, agents int) *brawl {
	b.Setenv("HOLLOWS_ADMIN_TOKEN", adminToken)
	c := newCluster(b, server, "main", "-content", writeFile(b, longFights), "-cooldown", "0", "-round-timeout", "1h", "-max-conns-per-ip", "0")
	w := &brawl{cluster: c, owner: c.start(), fights: make([]string, agents), clients: make([]*hollowsws.Client, agents)}
	w.owner.awaitMetric(b, "cluster_realms_served 1")
	w.standby = c.start()
	for len(w.keys) < agents {
		ops := make([]hollows.Op, 1000)
		for i := range ops {
			ops[i] = hollows.Op{Op: hollows.OpEnrol, Name: fmt.Sprint("Agent ", len(w.keys)+i), Items: []hollows.Stack{{ItemCode: "bandage", Quantity: 1}}}
		}
		outcome, err := (&operator{url: w.owner.admin}).send(b.Context(), fmt.Sprint("enrol-", len(w.keys)), ops...)
		require.NoError(b, err)
		w.keys = append(w.keys, outcome.Keys...)
	}
	w.eachAgent(100, func(i int) error {
		client, err := hollowsws.Dial(b.Context(), w.owner.url, w.keys[i], noRedial)
		if err != nil {
			return err
		}
		defer client.Close()
		reply, err := client.Act(b.Context(), attack("post"))
		w.fights[i] = reply.Observation.Combat.CombatID
		return err
	})
	return w
}

func (w *brawl) eachAgent(workers int, do func(i int) error) {
	var group errgroup.Group
	group.SetLimit(workers)
	for i := range w.keys {
		group.Go(func() error { return do(i) })
	}
	require.NoError(w, group.Wait())
}

// rejoin connects an agent to the standby until the benchmark ends, and plays a round.
func (w *brawl) rejoin(i int) (err error) {
	if w.clients[i], err = hollowsws.Dial(w.Context(), w.standby.url, w.keys[i], noRedial); err != nil {
		return err
	}
	w.Cleanup(func() { w.clients[i].Close() })
	_, err = w.clients[i].Act(w.Context(), strike(w.fights[i]))
	return err
}

// BenchmarkTakeover times from a signal to the owner until the first agent has
// played a round on the standby, and until all 10,000 have. Use -benchtime 1x.
func BenchmarkTakeover(b *testing.B) {
	server := testenv.Build(b, "examples/hollows-server")
	for _, fault := range []struct {
		name   string
		signal os.Signal
	}{{"kill", syscall.SIGKILL}, {"freeze", syscall.SIGSTOP}, {"stop", syscall.SIGTERM}} {
		b.Run(fault.name, func(b *testing.B) {
			w := newBrawl(b, server, 10_000)
			start := time.Now()
			signal(b, w.owner, fault.signal)
			w.standby.awaitMetric(b, "cluster_realms_served 1")
			reportFirst := sync.OnceFunc(func() { b.ReportMetric(time.Since(start).Seconds(), "s-to-first") })
			w.eachAgent(100, func(i int) error {
				defer reportFirst()
				return w.rejoin(i)
			})
			b.ReportMetric(time.Since(start).Seconds(), "s-to-all")
		})
	}
}

// BenchmarkForwarding has agents play a round every 2 s through the standby, and
// reports what that costs each server and PostgreSQL. Use -benchtime 1x.
func BenchmarkForwarding(b *testing.B) {
	const agents, rounds, interval = 2000, 5, 2 * time.Second
	w := newBrawl(b, testenv.Build(b, "examples/hollows-server"), agents)
	idle := residentKB(b, w.standby.PID())
	w.eachAgent(100, w.rejoin)

	var backend int
	var wal string
	require.NoError(b, w.db.QueryRow("SELECT pid, pg_current_wal_lsn()::text FROM hollows_leases").Scan(&backend, &wal))
	pids := map[string]int{"owner": w.owner.PID(), "forwarder": w.standby.PID(), "postgres": backend}
	before := make(map[string]time.Duration)
	for name, pid := range pids {
		before[name] = cpuTime(b, pid)
	}
	start := time.Now()
	w.eachAgent(agents, func(i int) (err error) {
		for round := 0; round < rounds && err == nil; round++ {
			time.Sleep(time.Until(start.Add(interval * time.Duration(round*agents+i) / agents)))
			_, err = w.clients[i].Act(b.Context(), strike(w.fights[i]))
		}
		return err
	})
	for name, pid := range pids {
		b.ReportMetric(float64((cpuTime(b, pid)-before[name]).Microseconds())/(agents*rounds), name+"-µs/action")
	}
	var written float64
	require.NoError(b, w.db.QueryRow("SELECT pg_wal_lsn_diff(pg_current_wal_lsn(), $1::text::pg_lsn)", wal).Scan(&written))
	b.ReportMetric(written/(agents*rounds), "WAL-B/action")
	b.ReportMetric((residentKB(b, w.standby.PID())-idle)/agents, "forwarder-KB/socket")
}

// cpuTime needs the process to be on this machine, as PostgreSQL must be for these benchmarks.
func cpuTime(b *testing.B, pid int) time.Duration {
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	require.NoError(b, err)
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
	require.NoError(b, err)
	return (user + system) * tick
}

func residentKB(b *testing.B, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(b, err)
	size, err := strconv.ParseFloat(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindStringSubmatch(string(status))[1], 64)
	require.NoError(b, err)
	return size
}
