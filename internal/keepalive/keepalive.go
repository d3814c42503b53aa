// Package keepalive keeps traffic on long-lived connections, which proxies
// commonly cut after 60 seconds of silence.
package keepalive

import (
	"context"
	"sync"
	"time"
)

// Interval is the time between keep-alive messages. Two fit in a minute.
const Interval = 25 * time.Second

// A Timer sends a connection's keep-alive messages. It holds no goroutine between them.
type Timer struct {
	mu      sync.Mutex // orders the start of each message with Stop
	timer   *time.Timer
	cancel  context.CancelFunc
	sending sync.WaitGroup
}

// Start calls send once every [Interval], with a context that ends after one more.
//
// An error from send is ignored: a peer need not answer, and the connection's
// owner notices by itself if the connection has broken.
func Start(send func(context.Context) error) *Timer {
	ctx, cancel := context.WithCancel(context.Background())
	t := &Timer{cancel: cancel}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.timer = time.AfterFunc(Interval, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if ctx.Err() != nil {
			return
		}
		t.Postpone()
		t.sending.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, Interval)
			defer cancel()
			_ = send(ctx)
		})
	})
	return t
}

// Postpone starts the interval again, for a connection that has just had other traffic.
func (t *Timer) Postpone() { t.timer.Reset(Interval) }

// Stop ends the messages. It cancels one that is under way, and waits for it.
func (t *Timer) Stop() {
	t.mu.Lock()
	t.cancel()
	t.timer.Stop()
	t.mu.Unlock()
	t.sending.Wait()
}
