package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
	"github.com/agentworlds/agentworlds/transport/kadiws"
)

// A load has a client at each broker, which offers a tool and keeps calling those of all.
type load struct {
	clients []*kadi.Client
	stop    func() // waits for the calls under way
	lastJob atomic.Int64

	mu        sync.Mutex
	runs      map[int64]int // by job
	outcomes  []outcome
	responses map[string]int // by requestId, as seen on the wire
}

type outcome struct {
	route
	job int64
	err error
}

// A route is the brokers of a caller and a provider.
type route struct{ from, to int }

type job struct {
	ID   int64 `json:"id"`
	Hang bool  `json:"hang"`
}

func workTool(broker int) string { return fmt.Sprint("work_", broker) }

func startLoad(t *testing.T, addrs []string) *load {
	l := &load{runs: map[int64]int{}, responses: map[string]int{}}
	for i, addr := range addrs {
		work, err := tool.New(workTool(i), "", l.work)
		require.NoError(t, err)
		tools, err := tool.NewSet(work)
		require.NoError(t, err)
		dial, err := kadiws.NewDialer("ws://"+addr, kadiws.DialConfig{})
		require.NoError(t, err)
		client, err := kadi.NewClient(kadi.ClientConfig{Tools: tools, Dial: func(ctx context.Context) (kadi.Conn, error) {
			conn, err := dial(ctx)
			return watchedConn{conn, l}, err
		}})
		require.NoError(t, err)
		go func() { _ = client.Run(t.Context()) }()
		require.NoError(t, client.WaitReady(t.Context()))
		l.clients = append(l.clients, client)
	}

	ctx, cancel := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	l.stop = func() {
		cancel()
		callers.Wait()
	}
	for i := range 3 * len(addrs) * len(addrs) {
		callers.Go(func() {
			for retry.Sleep(ctx, 20*time.Millisecond) == nil {
				_ = l.call(t, route{i % len(addrs), i / len(addrs) % len(addrs)}, false)
			}
		})
	}
	return l
}

func (l *load) work(ctx context.Context, j job) (int64, error) {
	l.mu.Lock()
	l.runs[j.ID]++
	l.mu.Unlock()
	if j.Hang {
		<-ctx.Done()
	}
	return j.ID, retry.Sleep(ctx, 30*time.Millisecond)
}

func (l *load) call(t *testing.T, r route, hang bool) error {
	id := l.lastJob.Add(1)
	got, err := tool.Call[int64](t.Context(), l.clients[r.from], workTool(r.to), job{id, hang})
	if err == nil && got != id {
		err = fmt.Errorf("job %d got the result of job %d", id, got)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outcomes = append(l.outcomes, outcome{r, id, err})
	return err
}

// awaitTraffic waits until 20 more calls have succeeded on each of the routes.
func (l *load) awaitTraffic(t *testing.T, routes ...route) {
	l.mu.Lock()
	since := len(l.outcomes)
	l.mu.Unlock()
	for _, r := range routes {
		eventually(t, func() bool {
			l.mu.Lock()
			defer l.mu.Unlock()
			count := 0
			for _, o := range l.outcomes[since:] {
				if o.route == r && o.err == nil {
					count++
				}
			}
			return count >= 20
		})
	}
}

// check stops the load. Only calls within the broker that was killed, if any, may have failed there.
func (l *load) check(t *testing.T, killed int) {
	l.stop()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, o := range l.outcomes {
		switch runs := l.runs[o.job]; {
		case o.err == nil:
			assert.Equal(t, 1, runs, o)
		case o.from == o.to && o.from != killed:
			t.Errorf("a call within a broker failed: %v", o)
		case errors.Is(o.err, tool.ErrUnknown):
			assert.Zero(t, runs, o)
		case errors.Is(o.err, kadi.ErrProviderGone), errors.Is(o.err, kadi.ErrDisconnected) && o.from == killed:
			assert.LessOrEqual(t, runs, 1, o)
		default:
			t.Errorf("a call ended in the wrong way: %v", o)
		}
	}
	require.NotEmpty(t, l.responses)
	for requestID, count := range l.responses {
		assert.Equal(t, 1, count, "responses to %s", requestID)
	}
	t.Logf("%d calls, of which %d ran", len(l.outcomes), len(l.runs))
}

// A watchedConn counts responses, since the client would hide a second one.
type watchedConn struct {
	kadi.Conn
	load *load
}

func (c watchedConn) Receive() (io.Reader, error) {
	message, err := c.Conn.Receive()
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(message)
	var m struct {
		Method string
		Params struct{ RequestID string }
	}
	if json.Unmarshal(text, &m) == nil && m.Method == "kadi.ability.response" {
		c.load.mu.Lock()
		defer c.load.mu.Unlock()
		c.load.responses[m.Params.RequestID]++
	}
	return bytes.NewReader(text), err
}
