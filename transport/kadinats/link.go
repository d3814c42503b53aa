package kadinats

import (
	"errors"
	"io"
	"sync"
	"time"
)

const (
	// lease is how long a link outlasts its last frame. It bounds the time that a
	// call waits on a dead broker.
	lease = 3 * time.Second
	// window is how many bytes of messages a link may have sent that the other
	// broker has not yet read. The windows of 60 links fit in the 64 MiB that
	// NATS buffers for a subscriber.
	window = 1 << 20
	// maxPartBytes keeps several parts within the window.
	maxPartBytes = window / 8
)

var (
	errSilent     = errors.New("the other broker has been silent for " + lease.String())
	errLostFrame  = errors.New("NATS lost a message")
	errOverrun    = errors.New("the other broker sent more than its window")
	errPeerClosed = errors.New("the other broker closed the link")
)

// A link is a kadi.Conn to one other broker.
type link struct {
	self, id  uint64
	partBytes int
	publish   func(payload []byte) error // to the other broker; it does not keep payload
	expiry    *time.Timer

	// sendMu keeps frames in the order of their numbers. It is held while NATS
	// blocks, so it is taken before mu and never needed to end the link.
	sendMu     sync.Mutex
	sentFrames uint64
	payload    []byte

	mu             sync.Mutex
	readable       sync.Cond
	writable       sync.Cond
	err            error   // why the link ended
	inbox          []frame // parts not yet read
	receivedFrames uint64
	// Totals of bytes in messages.
	sent, acked              uint64 // of this broker's
	received, read, reported uint64 // of the other's

	current frame // the unread rest of the part that Read is in
}

func newLink(self, id uint64, maxPayload int, publish func([]byte) error) *link {
	l := &link{self: self, id: id, partBytes: min(max(maxPayload-headerBytes, 1), maxPartBytes), publish: publish}
	l.readable.L, l.writable.L = &l.mu, &l.mu
	l.expiry = time.AfterFunc(lease, func() { _ = l.fail(errSilent) })
	return l
}

// fail ends the link, and returns the first reason that was given.
func (l *link) fail(reason error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.failLocked(reason)
	return l.err
}

func (l *link) failLocked(reason error) {
	if l.err == nil {
		l.err = reason
		l.readable.Broadcast()
		l.writable.Broadcast()
	}
}

// accept takes a frame from NATS, and never waits.
func (l *link) accept(f frame) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.err != nil:
	case f.kind == closing:
		l.failLocked(errPeerClosed)
	case f.sequence != l.receivedFrames:
		l.failLocked(errLostFrame)
	case l.received+uint64(len(f.data)) > l.reported+window:
		l.failLocked(errOverrun)
	default:
		l.receivedFrames++
		l.expiry.Reset(lease)
		if f.acked > l.acked {
			l.acked = f.acked
			l.writable.Signal()
		}
		if f.kind != heartbeat {
			l.received += uint64(len(f.data))
			l.inbox = append(l.inbox, f)
			l.readable.Signal()
		}
	}
}

// sendFrame ends the link if NATS does not take the frame.
func (l *link) sendFrame(kind frameKind, data []byte) error {
	l.sendMu.Lock()
	defer l.sendMu.Unlock()
	l.mu.Lock()
	l.reported = l.read
	f, err := frame{kind, l.self, l.id, l.sentFrames, l.read, data}, l.err
	l.mu.Unlock()
	if err != nil && kind != closing {
		return err
	}
	l.sentFrames++
	l.payload = f.appendTo(l.payload[:0])
	if err := l.publish(l.payload); err != nil {
		return l.fail(err)
	}
	return nil
}

// Send implements kadi.Conn.
func (l *link) Send(messages ...[]byte) error {
	for _, rest := range messages {
		for kind := part; kind == part; {
			data := rest[:min(len(rest), l.partBytes)]
			if rest = rest[len(data):]; len(rest) == 0 {
				kind = lastPart
			}
			l.awaitWindow(uint64(len(data)))
			if err := l.sendFrame(kind, data); err != nil {
				return err
			}
		}
	}
	return nil
}

// awaitWindow returns when size more bytes may be sent, or the link has ended.
func (l *link) awaitWindow(size uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.err == nil && l.sent+size > l.acked+window {
		l.writable.Wait()
	}
	l.sent += size
}

// Receive implements kadi.Conn.
func (l *link) Receive() (io.Reader, error) { return l, l.nextPart() }

// Read reads the message that Receive began.
func (l *link) Read(p []byte) (int, error) {
	for len(l.current.data) == 0 {
		if l.current.kind == lastPart {
			return 0, io.EOF
		}
		if err := l.nextPart(); err != nil {
			return 0, err
		}
	}
	n := copy(p, l.current.data)
	l.current.data = l.current.data[n:]
	return n, nil
}

// nextPart waits for a part. Those that came before the link ended are still read.
func (l *link) nextPart() error {
	l.mu.Lock()
	for len(l.inbox) == 0 && l.err == nil {
		l.readable.Wait()
	}
	if len(l.inbox) == 0 {
		defer l.mu.Unlock()
		return l.err
	}
	l.current, l.inbox[0] = l.inbox[0], frame{}
	l.inbox = l.inbox[1:]
	l.read += uint64(len(l.current.data))
	ackDue := l.read-l.reported >= window/4
	l.mu.Unlock()
	if ackDue {
		_ = l.sendFrame(heartbeat, nil) // an error ends the link
	}
	return nil
}

// Close implements kadi.Conn.
func (l *link) Close() error {
	_ = l.fail(io.ErrClosedPipe)
	l.expiry.Stop()
	return l.sendFrame(closing, nil)
}
