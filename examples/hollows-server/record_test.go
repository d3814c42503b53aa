package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/achievements"
	"github.com/agentworlds/agentworlds/hollows/hollowsbot"
	"github.com/agentworlds/agentworlds/hollows/market"
	"github.com/agentworlds/agentworlds/internal/testenv"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

var update = flag.Bool("update", false, "rewrite the recording in examples/replay/testdata")

// A botClient is a hollowsbot that plays over a WebSocket.
type botClient struct {
	client *hollowsws.Client
	key    string
	bot    *hollowsbot.Bot
	seen   hollows.Observation
}

func connectBots(tb testing.TB, url string, count int) (bots []*botClient) {
	content := hollows.DefaultContent()
	for i := range count {
		registration, err := registerAs(tb.Context(), url, fmt.Sprint("Bot ", i+1))
		require.NoError(tb, err)
		client, err := hollowsws.Dial(tb.Context(), url, registration.Key, noRedial)
		require.NoError(tb, err)
		tb.Cleanup(func() { client.Close() })
		reply, err := client.Act(tb.Context(), hollows.Action{Name: hollows.ActionChat, Params: hollows.Params{Message: "Hello"}})
		require.NoError(tb, err)
		bots = append(bots, &botClient{client, registration.Key, hollowsbot.New(content, hollowsbot.Config{}), reply.Observation})
	}
	return bots
}

// playBots has all the bots play at once, for up to the given number of actions each.
func playBots(tb testing.TB, bots []*botClient, actions int) {
	var group errgroup.Group
	for _, b := range bots {
		group.Go(func() error {
			for range actions {
				decision := b.bot.Decide(b.seen)
				if decision.Wait > 0 {
					break
				}
				reply, err := b.client.Act(tb.Context(), decision.Action)
				if failure, ok := errors.AsType[*hollows.Error](err); err != nil && (!ok || !failure.Code.Refusal()) {
					return err
				}
				b.seen = reply.Observation
			}
			return nil
		})
	}
	require.NoError(tb, group.Wait())
}

func testRecording(t *testing.T, server testenv.Program) {
	dir := t.TempDir()
	file := filepath.Join(dir, "game.jsonl")
	args := []string{"-addr", "127.0.0.1:0", "-cooldown", "0", "-round-timeout", "0", "-db", filepath.Join(dir, "game.db"), "-record", file}
	process := server.Start(t, args...)
	bots := connectBots(t, "http://"+process.Addr(t), 4)
	playBots(t, bots, 40)
	require.NoError(t, process.Stop(t, os.Interrupt))

	// The last line has the hash of the server's own world, as it stopped.
	replayed := func() []byte {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		replay, err := hollows.NewReplay(bytes.NewReader(data), hollows.Config{Extensions: []hollows.Extension{market.New(), achievements.New()}})
		require.NoError(t, err)
		require.NoError(t, replay.Run())
		hash, err := replay.World().Hash()
		require.NoError(t, err)
		assert.Regexp(t, `^\{"hash":"`+hash, string(data[bytes.LastIndexByte(data[:len(data)-1], '\n')+1:]))
		for _, b := range bots {
			seen, err := replay.World().Observe(b.seen.Agent.ID)
			require.NoError(t, err)
			assert.Positive(t, seen.Agent.XP)
			assert.Equal(t, [3]int{b.seen.Agent.XP, b.seen.Agent.HP, b.seen.Agent.Gold}, [3]int{seen.Agent.XP, seen.Agent.HP, seen.Agent.Gold})
			assert.NotContains(t, string(data), b.key)
		}
		return data
	}
	first := replayed()
	if *update {
		require.NoError(t, os.MkdirAll("../replay/testdata", 0o755))
		require.NoError(t, os.WriteFile("../replay/testdata/hollows-v1.jsonl", first, 0o644))
	}

	process = server.Start(t, args...)
	process.Addr(t)
	require.NoError(t, process.Stop(t, os.Interrupt))
	added, kept := bytes.CutPrefix(replayed(), first)
	assert.True(t, kept && bytes.HasPrefix(added, []byte(`{"format"`)), "a restart adds a segment")
}

// BenchmarkRecording compares the CPU time of two servers with no store, one of
// which records. They take turns. One operation is 2,000 combat rounds on each.
func BenchmarkRecording(b *testing.B) {
	const clients, rounds = 50, 40
	program, content := testenv.Build(b, "examples/hollows-server"), writeFile(b, longFights)
	var urls, admins [2]string
	var bots [2][]*botClient
	for i, file := range []string{"", "game.jsonl"} {
		process := program.Start(b, "-admin", "127.0.0.1:0", "-addr", "127.0.0.1:0", "-db", "memory", "-cooldown", "0",
			"-max-conns-per-ip", "0", "-content", content, "-record", file)
		urls[i], admins[i] = urlAfter(b, process, "Listening on"), urlAfter(b, process, "Admin at")
		bots[i] = connectBots(b, urls[i], clients)
		for _, bot := range bots[i] {
			bot.seen = do(b, bot.client, attack("post"))
		}
	}
	off, on := -cpuSeconds(b, admins[0]), -cpuSeconds(b, admins[1])
	for b.Loop() {
		for _, bots := range bots {
			var group errgroup.Group
			for _, bot := range bots {
				group.Go(func() (err error) {
					for i := 0; i < rounds && err == nil; i++ {
						_, err = bot.client.Act(b.Context(), strike(bot.seen.Combat.CombatID))
					}
					return err
				})
			}
			require.NoError(b, group.Wait())
		}
	}
	off, on = off+cpuSeconds(b, admins[0]), on+cpuSeconds(b, admins[1])
	b.ReportMetric(float64(b.N*clients*rounds)/off, "unrecorded-replies/CPU-s")
	b.ReportMetric(100*(1-off/on), "%-lost")
}

func cpuSeconds(b *testing.B, url string) float64 {
	response, err := http.Get(url + "/metrics")
	require.NoError(b, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(b, err)
	match := regexp.MustCompile(`(?m)^process_cpu_seconds_total (\S+)`).FindSubmatch(text)
	require.NotNil(b, match)
	seconds, err := strconv.ParseFloat(string(match[1]), 64)
	require.NoError(b, err)
	return seconds
}
