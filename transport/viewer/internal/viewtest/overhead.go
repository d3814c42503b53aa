package viewtest

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	spectators = 100
	interval   = 250 * time.Millisecond
	period     = time.Second
)

// MeasureOverhead measures what 100 spectators, one of them stalled, take off a world's
// throughput. It calls play in a loop, alternating a second without spectators
// and a second with them. The spectators run in this process, so their own work counts too.
func MeasureOverhead(b *testing.B, handler http.Handler, focus func(spectator int) string, play func()) {
	server := httptest.NewServer(handler)
	defer server.Close()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: spectators}}
	defer client.CloseIdleConnections()

	stalled, err := net.Dial("tcp", server.Listener.Addr().String())
	require.NoError(b, err)
	defer stalled.Close()
	// It asks for more than the socket's buffers hold, and reads nothing.
	go fmt.Fprint(stalled, strings.Repeat("GET /frame?"+focus(0)+" HTTP/1.1\r\nHost: test\r\n\r\n", 20_000))
	rate(play)

	var alone, watched float64
	var frames, bytes atomic.Int64
	for b.Loop() {
		alone += rate(play)

		ctx, stop := context.WithCancel(b.Context())
		var watchers sync.WaitGroup
		for i := 1; i < spectators; i++ {
			watchers.Go(func() {
				for wait := interval * time.Duration(i) / spectators; ; wait = interval {
					select {
					case <-ctx.Done():
						return
					case <-time.After(wait):
					}
					size, err := fetch(client, server.URL+"/frame?"+focus(i))
					if err != nil {
						b.Error(err)
						return
					}
					frames.Add(1)
					bytes.Add(size)
				}
			})
		}
		watched += rate(play)
		stop()
		watchers.Wait()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(alone/float64(b.N), "plays/s-alone")
	b.ReportMetric(100*(1-watched/alone), "%lost")
	b.ReportMetric(float64(frames.Load())/float64(b.N), "frames/s")
	b.ReportMetric(float64(bytes.Load())/float64(frames.Load()), "B/frame")
}

// rate returns how many times a second play can be called.
func rate(play func()) float64 {
	var over atomic.Bool
	start, plays := time.Now(), 0
	time.AfterFunc(period, func() { over.Store(true) })
	for ; !over.Load(); plays++ {
		play()
	}
	return float64(plays) / time.Since(start).Seconds()
}

func fetch(client *http.Client, url string) (size int64, err error) {
	reply, err := client.Get(url)
	if err != nil {
		return 0, err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("%s: %s", url, reply.Status)
	}
	return io.Copy(io.Discard, reply.Body)
}
