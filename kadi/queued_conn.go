package kadi

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

var (
	errSilent  = errors.New("the peer has been silent for too long")
	errStalled = errors.New("the peer is not reading its messages")
)

// queueOverhead is the memory that a queued message takes beyond its text.
const queueOverhead = 64

// A queuedConn is a Conn with deadlines and a bounded queue, so that sending never
// waits for the peer. Clients, sessions and links each embed one.
type queuedConn struct {
	connLimits
	conn   Conn
	reader wire.Reader
	ctx    context.Context // its cause is why the connection ended
	cancel context.CancelCauseFunc
	paced  atomic.Bool // leave a gap after each message

	mu         sync.Mutex
	queue      [][]byte
	queued     int   // bytes in the queue and being written
	closeCause error // ends the connection once the queue is empty
	paused     bool  // the queue is not written meanwhile
	wake       chan struct{}
	drained    chan struct{} // if not nil, closed when queued next falls
}

type connLimits struct {
	queuedBytes  int
	writeTimeout time.Duration
	idleTimeout  time.Duration
}

func newQueuedConn(ctx context.Context, conn Conn, limits connLimits) *queuedConn {
	q := &queuedConn{connLimits: limits, conn: conn, wake: make(chan struct{}, 1)}
	q.ctx, q.cancel = context.WithCancelCause(ctx)
	return q
}

// run passes each message to handle, on one goroutine, until the connection ends. It
// then calls ended at once, closes the Conn, and returns the cause when its
// goroutines have gone.
func (q *queuedConn) run(handle func(wire.Message), ended func()) error {
	closed := make(chan struct{})
	context.AfterFunc(q.ctx, func() {
		defer close(closed)
		q.wakeWriter()
		ended()
		_ = q.conn.Close()
	})
	var writer sync.WaitGroup
	writer.Go(func() { q.cancel(q.write()) })
	q.cancel(q.read(handle))
	writer.Wait()
	<-closed
	return context.Cause(q.ctx)
}

func (q *queuedConn) read(handle func(wire.Message)) error {
	idle := time.AfterFunc(q.idleTimeout, func() { q.cancel(errSilent) })
	defer idle.Stop()
	for {
		q.reader.Release()
		source, err := q.conn.Receive()
		if err != nil {
			return err
		}
		m, err := q.reader.Read(source)
		if err != nil || q.ctx.Err() != nil {
			return err
		}
		idle.Reset(q.idleTimeout)
		handle(m)
	}
}

func (q *queuedConn) write() error {
	stall := time.AfterFunc(forever, func() { q.cancel(errStalled) })
	defer stall.Stop()
	for {
		q.mu.Lock()
		var taken [][]byte
		var closeCause error
		if !q.paused {
			taken, closeCause, q.queue = q.queue, q.closeCause, nil
		}
		q.mu.Unlock()

		for i, text := range taken {
			taken[i] = nil // free each message as soon as it is written
			paced := q.paced.Load()
			mebibytes := 1 + len(text)>>20
			stall.Reset(time.Duration(min(float64(q.writeTimeout)*float64(mebibytes), float64(forever))))
			if err := q.conn.Send(text); err != nil {
				return err
			}
			stall.Stop()
			q.release(len(text) + queueOverhead)
			if paced && retry.Sleep(q.ctx, gapAfter(len(text))) != nil {
				return nil
			}
		}
		if closeCause != nil {
			return closeCause
		}
		if <-q.wake; q.ctx.Err() != nil {
			return nil
		}
	}
}

func (q *queuedConn) release(size int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.queued -= size
	if q.drained != nil {
		close(q.drained)
		q.drained = nil
	}
}

// send queues a message that the peer must get. If it does not fit, the connection ends.
func (q *queuedConn) send(text []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.enqueue(text, q.queuedBytes) {
		q.cancel(errStalled)
	}
}

// trySend queues a message unless the queue is three quarters full. The rest is
// reserved for send, so that the failure can be reported.
func (q *queuedConn) trySend(text []byte) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.enqueue(text, q.queuedBytes/4*3)
}

// sendWhenRoom is trySend, but it waits for room until ctx or the connection ends.
func (q *queuedConn) sendWhenRoom(ctx context.Context, text []byte) {
	q.sendWhenBelow(ctx, text, unlimited)
}

// sendWhenBelow is sendWhenRoom, but it also waits while the queue would exceed a size.
func (q *queuedConn) sendWhenBelow(ctx context.Context, text []byte, size int) {
	for {
		q.mu.Lock()
		if q.enqueue(text, min(size, q.queuedBytes/4*3)) {
			q.mu.Unlock()
			return
		}
		if q.drained == nil {
			q.drained = make(chan struct{})
		}
		drained := q.drained
		q.mu.Unlock()
		select {
		case <-drained:
		case <-ctx.Done():
			return
		case <-q.ctx.Done():
			return
		}
	}
}

// enqueue reports whether text fitted. An empty queue takes a message of any size.
func (q *queuedConn) enqueue(text []byte, room int) bool {
	size := len(text) + queueOverhead
	if q.queued > 0 && q.queued+size > room {
		return false
	}
	q.queue = append(q.queue, text)
	q.queued += size
	q.wakeWriter()
	return true
}

func (q *queuedConn) setQueueLimit(bytes int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.queuedBytes = bytes
}

func (q *queuedConn) pauseWriting(paused bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.paused = paused
	q.wakeWriter()
}

// discardQueue drops the messages that are not yet being written.
func (q *queuedConn) discardQueue() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, text := range q.queue {
		q.queued -= len(text) + queueOverhead
	}
	q.queue = nil
}

// closeAfterFlush ends the connection once what is queued has been written.
func (q *queuedConn) closeAfterFlush(cause error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closeCause = cause
	q.wakeWriter()
}

func (q *queuedConn) wakeWriter() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}
