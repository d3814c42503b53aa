package arena

import (
	"sync"
	"sync/atomic"

	"github.com/agentworlds/agentworlds/zappy"
)

// Bounds on a seat's unread replies.
const (
	maxAnswers = 128  // its commands wait
	maxNoise   = 4096 // it misses messages and pushes
	maxUnread  = 8192 // it is removed
)

// An inbox carries replies from the game to one reader. It has its own lock, so
// that reading never holds up the game, and two batches that change places, so
// that steady play allocates nothing.
type inbox struct {
	news    chan struct{} // a reason for Next to look again
	room    chan struct{} // a reason for Act to try again
	answers atomic.Int32  // in unread

	mu           sync.Mutex
	unread, lent batch
	ready        bool // unread can be taken
	err          error
}

type batch struct {
	replies []zappy.Reply
	tiles   []zappy.Tile
}

// A delivery is what became of a reply.
type delivery int

const (
	delivered  delivery = iota
	missed              // not kept
	overflowed          // kept, but the reader must go
)

func newInbox() *inbox { return &inbox{news: make(chan struct{}, 1), room: make(chan struct{}, 1)} }

// put adds a reply. One that is held cannot be taken until something releases it.
func (in *inbox) put(r *zappy.Reply, hold bool) delivery {
	in.mu.Lock()
	defer in.mu.Unlock()
	b := &in.unread
	n := len(b.replies)
	if n >= maxNoise && (r.Kind == zappy.Message || r.Kind == zappy.Ejected) {
		return missed
	}
	b.replies = append(b.replies, *r)
	if r.Tiles != nil {
		start := len(b.tiles)
		b.tiles = append(b.tiles, r.Tiles...)
		b.replies[n].Tiles = b.tiles[start:len(b.tiles):len(b.tiles)]
	}
	if r.Done {
		in.answers.Add(1)
		nudge(in.room)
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
	if !in.ready && len(in.unread.replies) > 0 {
		in.ready = true
		nudge(in.news)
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
	clear(in.lent.replies) // lets go of their texts
	in.unread, in.lent = batch{in.lent.replies[:0], in.lent.tiles[:0]}, in.unread
	if in.answers.Swap(0) >= maxAnswers {
		nudge(in.room)
	}
	return in.lent.replies, nil
}

func (in *inbox) congested() bool { return in.answers.Load() >= maxAnswers }

func (in *inbox) close(why error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.err = why
	in.makeReady()
	nudge(in.news)
	nudge(in.room)
}

func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
