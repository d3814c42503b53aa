package kadi

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

var (
	errSilent  = errors.New("the peer has been silent for too long")
	errStalled = errors.New("the peer is not reading its messages")
)

const (
	// queueOverhead is what a queued message costs beyond its text.
	queueOverhead = 64
	// batchBytes is the most to hand to one Send, unless it is one message.
	batchBytes = 32 << 10
)

// A link is a Conn with deadlines and a bounded queue, so that sending never
// waits for the peer. Clients and the broker's sessions both stand on one.
type link struct {
	linkLimits
	conn   Conn
	reader wire.Reader
	ctx    context.Context // ends with the link, for the first cause given to end
	end    context.CancelCauseFunc
	paced  atomic.Bool // leave a gap after each message

	mu       sync.Mutex
	queue    [][]byte
	queued   int   // bytes in the queue and being written
	farewell error // ends the link once the queue is empty
	wake     chan struct{}
	drained  chan struct{} // if not nil, closed when queued next falls
}

type linkLimits struct {
	queuedBytes  int
	writeTimeout time.Duration
	idleTimeout  time.Duration
}

func newLink(ctx context.Context, conn Conn, limits linkLimits) *link {
	l := &link{linkLimits: limits, conn: conn, wake: make(chan struct{}, 1)}
	l.ctx, l.end = context.WithCancelCause(ctx)
	return l
}

// run passes each message to handle, on one goroutine, until the link ends. It
// then calls ended at once, closes the Conn, and returns the cause when its
// goroutines have gone.
func (l *link) run(handle func(wire.Message), ended func()) error {
	closed := make(chan struct{})
	context.AfterFunc(l.ctx, func() {
		defer close(closed)
		l.wakeWriter()
		ended()
		_ = l.conn.Close()
	})
	var writer sync.WaitGroup
	writer.Go(func() { l.end(l.write()) })
	l.end(l.read(handle))
	writer.Wait()
	<-closed
	return context.Cause(l.ctx)
}

func (l *link) read(handle func(wire.Message)) error {
	idle := time.AfterFunc(l.idleTimeout, func() { l.end(errSilent) })
	defer idle.Stop()
	for {
		l.reader.Release()
		source, err := l.conn.Receive()
		if err != nil {
			return err
		}
		m, err := l.reader.Read(source)
		if err != nil || l.ctx.Err() != nil {
			return err
		}
		idle.Reset(l.idleTimeout)
		handle(m)
	}
}

func (l *link) write() error {
	stall := time.AfterFunc(forever, func() { l.end(errStalled) })
	defer stall.Stop()
	var taken [][]byte
	for {
		l.mu.Lock()
		taken, l.queue = l.queue, taken[:0]
		farewell := l.farewell
		l.mu.Unlock()

		for rest := taken; len(rest) > 0; {
			paced := l.paced.Load()
			n, size := 1, len(rest[0])
			for ; !paced && n < len(rest) && size+len(rest[n]) <= batchBytes; n++ {
				size += len(rest[n])
			}
			stall.Reset(time.Duration(min(float64(l.writeTimeout)*float64(1+size>>20), float64(forever))))
			if err := l.conn.Send(rest[:n]...); err != nil {
				return err
			}
			stall.Stop()
			clear(rest[:n])
			rest = rest[n:]
			l.release(size + n*queueOverhead)
			if paced && !sleep(l.ctx, gapAfter(size)) {
				return nil
			}
		}
		if farewell != nil {
			return farewell
		}
		if <-l.wake; l.ctx.Err() != nil {
			return nil
		}
		runtime.Gosched() // others may be about to add to the next write
	}
}

func (l *link) release(size int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queued -= size
	if l.drained != nil {
		close(l.drained)
		l.drained = nil
	}
}

// send queues a message that the peer must get. If it does not fit, the link ends.
func (l *link) send(text []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.enqueue(text, l.queuedBytes) {
		l.end(errStalled)
	}
}

// offer queues a message unless the queue is three quarters full, which leaves
// room to say so.
func (l *link) offer(text []byte) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.enqueue(text, l.queuedBytes/4*3)
}

// sendWhenRoom is offer, but it waits for room until ctx or the link ends.
func (l *link) sendWhenRoom(ctx context.Context, text []byte) {
	for {
		l.mu.Lock()
		if l.enqueue(text, l.queuedBytes/4*3) {
			l.mu.Unlock()
			return
		}
		if l.drained == nil {
			l.drained = make(chan struct{})
		}
		drained := l.drained
		l.mu.Unlock()
		select {
		case <-drained:
		case <-ctx.Done():
			return
		case <-l.ctx.Done():
			return
		}
	}
}

// enqueue lets any one message into an empty queue.
func (l *link) enqueue(text []byte, room int) bool {
	size := len(text) + queueOverhead
	if l.queued > 0 && l.queued+size > room {
		return false
	}
	l.queue = append(l.queue, text)
	l.queued += size
	l.wakeWriter()
	return true
}

func (l *link) setQueueLimit(bytes int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queuedBytes = bytes
}

// hangUp ends the link once what is queued has been written.
func (l *link) hangUp(cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.farewell = cause
	l.wakeWriter()
}

func (l *link) wakeWriter() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
