//go:build linux

package main

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/examples/internal/database"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

var (
	agentCounts = flag.String("agents", "10000", "the numbers of agents for BenchmarkLoad, with commas between")
	actEvery    = flag.Duration("every", 2*time.Second, "the time between an agent's actions in BenchmarkLoad")
	playFor     = flag.Duration("for", 30*time.Second, "how long BenchmarkLoad measures each")
)

// BenchmarkLoad runs hollows-server as a process, on SQLite and, as the
// baseline, with no store. The CPU and memory figures are the server's.
func BenchmarkLoad(b *testing.B) {
	server := testenv.Build(b, "examples/hollows-server")
	for size := range strings.SplitSeq(*agentCounts, ",") {
		for _, db := range []string{"sqlite", "memory"} {
			b.Run(fmt.Sprintf("agents=%s/db=%s", size, db), func(b *testing.B) {
				agents, err := strconv.Atoi(size)
				require.NoError(b, err)
				for b.Loop() {
					// Any -db but "memory" is a file, in the process's own folder.
					process := server.Start(b, "-admin", "127.0.0.1:0", "-addr", "127.0.0.1:0", "-db", db, "-cooldown", "0", "-max-conns-per-ip", "0")
					reportLoad(b, process, plan{urlAfter(b, process, "Listening on"), agents, *actEvery, *playFor})
					require.NoError(b, process.Stop(b, os.Interrupt))
				}
			})
		}
	}
}

func reportLoad(b *testing.B, server *testenv.Process, p plan) {
	agents, err := connect(b.Context(), p)
	require.NoError(b, err)
	defer agents.close()
	cpuBefore := cpuSeconds(b, urlAfter(b, server, "Admin at"))
	result, err := agents.play(b.Context(), p)
	require.NoError(b, err)
	require.Zero(b, result.failures)

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(result.perSecond(), "replies/s")
	b.ReportMetric(result.millis(50), "p50-ms")
	b.ReportMetric(result.millis(99), "p99-ms")
	b.ReportMetric(result.millis(100), "max-ms")
	b.ReportMetric((cpuSeconds(b, urlAfter(b, server, "Admin at"))-cpuBefore)/result.elapsed.Seconds(), "cores")
	b.ReportMetric(peakMB(b, server), "peak-MB")
}

// BenchmarkStartUp times hollows-server from its launch until it is listening,
// with 100,000 agents stored, of whom 10,000 are in a fight.
func BenchmarkStartUp(b *testing.B) {
	server, file := testenv.Build(b, "examples/hollows-server"), filepath.Join(b.TempDir(), "hollows.db")
	populate(b, file, 100_000)
	for b.Loop() {
		process := server.Start(b, "-admin", "127.0.0.1:0", "-addr", "127.0.0.1:0", "-db", file)
		urlAfter(b, process, "Listening on")
		b.StopTimer()
		b.ReportMetric(cpuSeconds(b, urlAfter(b, process, "Admin at")), "CPU-s")
		b.ReportMetric(peakMB(b, process), "peak-MB")
		require.NoError(b, process.Stop(b, os.Interrupt))
		b.StartTimer()
	}
}

// populate stores agents that each have an owner and an item.
func populate(b *testing.B, file string, agents int) {
	ctx := b.Context()
	db, err := database.Open(ctx, file, "")
	require.NoError(b, err)
	defer db.Close()
	world, err := db.OpenRealm(ctx, realm.Config{Cooldown: -1, RoundTimeout: time.Hour, StoreTimeout: -1}, database.Terms{Entry: "free"})
	require.NoError(b, err)
	var group errgroup.Group
	group.SetLimit(2000)
	for i := range agents {
		group.Go(func() error {
			account, err := world.Enrol(ctx, realm.Enrolment{Name: fmt.Sprint("Agent ", i), Owner: fmt.Sprintf("0x%040x", i)})
			if err == nil {
				_, err = world.Act(ctx, account.Agent.ID, hollows.Action{Name: hollows.ActionGather, Target: "herbs"})
			}
			if err == nil && i%10 == 0 {
				_, err = world.Act(ctx, account.Agent.ID, hollows.Action{Name: hollows.ActionAttack, Target: "gate_rat"})
			}
			return err
		})
	}
	require.NoError(b, group.Wait())
}

func cpuSeconds(b *testing.B, url string) float64 {
	response, err := http.Get(url + "/metrics")
	require.NoError(b, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(b, err)
	return figure(b, text, "process_cpu_seconds_total")
}

func peakMB(b *testing.B, process *testenv.Process) float64 {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.PID()))
	require.NoError(b, err)
	return figure(b, text, "VmHWM:") * 1024 / 1e6
}

// figure returns the number on the line that starts with name.
func figure(b *testing.B, text []byte, name string) float64 {
	match := regexp.MustCompile(`(?m)^` + name + `\s+(\S+)`).FindSubmatch(text)
	require.NotNil(b, match, name)
	value, err := strconv.ParseFloat(string(match[1]), 64)
	require.NoError(b, err)
	return value
}

// urlAfter returns the URL that a server prints after label.
func urlAfter(t testing.TB, server *testenv.Process, label string) string {
	return server.Await(t, regexp.MustCompile(label+` (http://\S+)\s`))[1]
}
