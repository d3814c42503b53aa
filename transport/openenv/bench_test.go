package openenv_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/hollowstasks"
	"github.com/agentworlds/agentworlds/internal/cpubench"
	"github.com/agentworlds/agentworlds/kadi/episode"
	"github.com/agentworlds/agentworlds/transport/openenv"
)

func TestMain(m *testing.M) {
	cpubench.Main(m, map[string]cpubench.Server{
		"openenv": func(listener net.Listener, ballastMiB string) error {
			size, err := strconv.Atoi(ballastMiB)
			if err != nil {
				return err
			}
			defer runtime.KeepAlive(make([]byte, size<<20))
			handler, err := openenv.NewHandler(hollowstasks.Tasks(), openenv.Config{})
			if err != nil {
				return err
			}
			return http.Serve(listener, handler)
		},
		"echo": func(listener net.Listener, _ string) error { return http.Serve(listener, http.HandlerFunc(echo)) },
	})
}

func echo(w http.ResponseWriter, r *http.Request) {
	ws, err := websocket.Accept(w, r, nil)
	for err == nil {
		var message []byte
		if _, message, err = ws.Read(context.Background()); err == nil {
			err = ws.Write(context.Background(), websocket.MessageText, message)
		}
	}
}

// A scribe keeps an agent's calls as messages.
type scribe struct {
	*episode.Episode
	messages [][]byte
}

func (s *scribe) Call(ctx context.Context, name string, input json.RawMessage) (json.RawMessage, error) {
	if !s.Status().Done() {
		s.messages = append(s.messages, []byte(callMessage(name, string(input))))
	}
	return s.Episode.Call(ctx, name, input)
}

// stockMessages returns a reset, and the steps with which the stock agent reaches the goal.
func stockMessages(b *testing.B, task *episode.Task, seed uint64) [][]byte {
	e, err := task.Start(seed)
	require.NoError(b, err)
	s := &scribe{e, [][]byte{fmt.Appendf(nil, `{"type":"reset","data":{"task":%q,"seed":%d}}`, task.ID, seed)}}
	require.ErrorIs(b, task.Stock(b.Context(), task.NewPlayer(seed, s)), episode.ErrEnded)
	require.Equal(b, episode.Goal, e.Status().End)
	return s.messages
}

// repeat returns a client that sends the next of its messages at each call, for ever.
func repeat(b *testing.B, url string, messages [][]byte) func() error {
	ws, _, err := websocket.Dial(b.Context(), url, nil)
	require.NoError(b, err)
	b.Cleanup(func() { _ = ws.CloseNow() })
	next := 0
	return func() error {
		if err := ws.Write(context.Background(), websocket.MessageText, messages[next%len(messages)]); err != nil {
			return err
		}
		next++
		_, r, err := ws.Reader(context.Background())
		if err != nil {
			return err
		}
		var start [len(`{"type":"error"`)]byte
		if _, err := io.ReadFull(r, start[:]); err != nil || string(start[:]) == `{"type":"error"` {
			return fmt.Errorf("the answer starts %s: %w", start, err)
		}
		_, err = io.Copy(io.Discard, r)
		return err
	}
}

// BenchmarkSteps has 16 sockets play hollows/level-5 again and again, beside an echo of the same messages.
// The program examples/episodes has a heap ballast, and a host's server may not.
func BenchmarkSteps(b *testing.B) {
	for _, ballastMiB := range []string{"0", "32"} {
		b.Run("ballast="+ballastMiB, func(b *testing.B) { benchmarkSteps(b, ballastMiB) })
	}
}

func benchmarkSteps(b *testing.B, ballastMiB string) {
	subject := cpubench.Load{Server: cpubench.Start(b, "openenv", ballastMiB)}
	baseline := cpubench.Load{Server: cpubench.Start(b, "echo", "")}
	for seed := range uint64(16) {
		messages := stockMessages(b, hollowstasks.Tasks()[0], seed)
		for _, load := range []*cpubench.Load{&subject, &baseline} {
			load.Clients = append(load.Clients, repeat(b, "ws://"+load.Server.Addr+"/ws", messages))
		}
	}
	cpubench.Compare(b, subject, baseline)
}

// BenchmarkOpenEpisodes reports the memory of 1,000 sockets whose episodes are at their last step. The clients' share is included.
func BenchmarkOpenEpisodes(b *testing.B) {
	task := hollowstasks.Tasks()[0]
	handler, err := openenv.NewHandler([]*episode.Task{task}, openenv.Config{})
	require.NoError(b, err)
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	messages, before := stockMessages(b, task, 0), memoryInUse()
	for b.Loop() {
		for range 1000 {
			send := repeat(b, server.URL+"/ws", messages)
			for range messages {
				require.NoError(b, send())
			}
		}
	}
	b.ReportMetric((memoryInUse()-before)/1e6/float64(b.N), "MB/op")
}

func memoryInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapInuse + stats.StackInuse)
}
