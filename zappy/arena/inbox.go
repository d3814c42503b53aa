package arena

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/agentworlds/agentworlds/zappy"
)

// Bounds on a seat's unread replies.
const (
	maxAnswers     = 128  // with this many answers, its commands wait
	maxUnsolicited = 4096 // with this many replies, it misses messages and pushes
	maxUnread      = 8192 // with this many, it is removed
)

// An inbox carries replies from the game to one reader. It has its own mutex,
// so that reading never holds up the game.
type inbox struct {
	readable chan struct{} // wakes Next
	writable chan struct{} // wakes Act
	answers  atomic.Int32  // in unread

	mu     sync.Mutex
	unread []zappy.Reply
	ready  bool // unread can be taken
	err    error
}

// A delivery is what became of a reply.
type delivery int

const (
	delivered  delivery = iota
	missed              // not kept
	overflowed          // kept, but the player must be removed
)

func newInbox() *inbox {
	return &inbox{readable: make(chan struct{}, 1), writable: make(chan struct{}, 1)}
}

// put adds a reply. One that is held cannot be taken until something releases it.
func (in *inbox) put(r *zappy.Reply, hold bool) delivery {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.err != nil { // in lockstep, a player outlives its seat by the commands that it had sent
		return delivered
	}
	n := len(in.unread)
	if n >= maxUnsolicited && (r.Kind == zappy.Message || r.Kind == zappy.Ejected) {
		return missed
	}
	in.unread = append(in.unread, *r)
	if r.Done {
		in.answers.Add(1)
		signal(in.writable)
	}
	if !hold {
		in.makeReady()
	}
	if n+1 >= maxUnread {
		return overflowed
	}
	return delivered
}

func (in *inbox) release() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.makeReady()
}

func (in *inbox) makeReady() {
	if !in.ready && len(in.unread) > 0 {
		in.ready = true
		signal(in.readable)
	}
}

// take returns the unread replies or, if there are none, why there will be no more.
func (in *inbox) take() ([]zappy.Reply, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.ready {
		return nil, in.err
	}
	in.ready = false
	replies := in.unread
	in.unread = make([]zappy.Reply, 0, min(len(replies), maxAnswers)) // the next batch is likely to be as long
	if in.answers.Swap(0) >= maxAnswers {
		signal(in.writable)
	}
	return replies, nil
}

func (in *inbox) congested() bool { return in.answers.Load() >= maxAnswers }

func (in *inbox) close(why error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.err = cmp.Or(in.err, why)
	in.makeReady()
	signal(in.readable)
	signal(in.writable)
}

// signal wakes the goroutine that waits on ch, or the next one to do so.
func signal(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
