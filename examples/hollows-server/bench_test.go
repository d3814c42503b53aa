//go:build linux

package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
	"github.com/agentworlds/agentworlds/hollows/market"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/sqlstore"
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
	file := writeFile(b, longFights)
	w := &brawl{
		cluster: newCluster(b, server, "main", "-content", file, "-cooldown", "0", "-round-timeout", "1h", "-max-conns-per-ip", "0"),
		keys:    make([]string, agents), fights: make([]string, agents), clients: make([]*hollowsws.Client, agents),
	}
	w.populate(file)
	w.owner = w.start()
	w.owner.awaitMetric(b, "cluster_realms_served 1")
	w.standby = w.start()
	return w
}

func (w *brawl) populate(contentFile string) {
	ctx := w.Context()
	content, err := loadContent(contentFile)
	require.NoError(w, err)
	store, err := sqlstore.New(w.db, sqlstore.Config{Dialect: sqlstore.PostgreSQL})
	require.NoError(w, err)
	defer store.Close()
	world, err := realm.Open(ctx, store, realm.Config{
		Content: content, Extensions: []hollows.Extension{market.New(), achievements.New()}, RoundTimeout: time.Hour, StoreTimeout: -1,
	})
	require.NoError(w, err)
	defer world.Close()
	w.forAgents(len(w.keys), 2000, func(i int) error {
		account, err := world.Enrol(ctx, realm.Enrolment{Name: fmt.Sprint("Agent ", i), Owner: fmt.Sprintf("0x%040x", i)})
		if err != nil {
			return err
		}
		reply, err := world.Act(ctx, account.Agent.ID, attack("post"))
		w.keys[i], w.fights[i] = account.Key, reply.Observation.Combat.CombatID
		return err
	})
}

// forAgents calls do for the first count agents, from a pool of workers.
func (w *brawl) forAgents(count, workers int, do func(i int) error) {
	var group errgroup.Group
	group.SetLimit(workers)
	for i := range count {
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

// BenchmarkTakeover times from a signal to the owner of 10,000 agents until one
// of them has played a round on the standby. Use -benchtime 1x.
func BenchmarkTakeover(b *testing.B) {
	server := testenv.Build(b, "examples/hollows-server")
	for _, fault := range []struct {
		name   string
		signal os.Signal
	}{{"kill", syscall.SIGKILL}, {"freeze", syscall.SIGSTOP}, {"stop", syscall.SIGTERM}} {
		b.Run(fault.name, func(b *testing.B) {
			w := newBrawl(b, server, 10_000)
			start, cpu := time.Now(), cpuTime(b, w.standby.PID())
			signal(b, w.owner, fault.signal)
			w.standby.Await(b, regexp.MustCompile("serving a realm"))
			require.NoError(b, w.rejoin(0))
			b.ReportMetric(time.Since(start).Seconds(), "s")
			b.ReportMetric((cpuTime(b, w.standby.PID()) - cpu).Seconds(), "standby-CPU-s")
		})
	}
}

// BenchmarkForwarding has agents play a round every 2 s through the standby, and
// reports what that costs each server and PostgreSQL. Use -benchtime 1x.
func BenchmarkForwarding(b *testing.B) {
	const agents, rounds, interval = 1000, 5, 2 * time.Second
	w := newBrawl(b, testenv.Build(b, "examples/hollows-server"), agents)
	idle, cpu := residentKB(b, w.standby.PID()), cpuTime(b, w.owner.PID())
	w.forAgents(agents, 50, w.rejoin)
	b.ReportMetric(float64((cpuTime(b, w.owner.PID())-cpu).Microseconds())/agents, "owner-µs/rejoin")

	var backend int
	var wal string
	require.NoError(b, w.db.QueryRow("SELECT pid, pg_current_wal_lsn()::text FROM hollows_leases").Scan(&backend, &wal))
	pids := map[string]int{"owner": w.owner.PID(), "forwarder": w.standby.PID(), "postgres": backend}
	before := make(map[string]time.Duration)
	for name, pid := range pids {
		before[name] = cpuTime(b, pid)
	}
	start := time.Now()
	w.forAgents(agents, agents, func(i int) (err error) {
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
