package page

import (
	"context"
	"time"
)

const (
	// idleTimeout is how long a subscription lasts after it was last drained.
	idleTimeout = 10 * time.Second
	// resubscribeDelay is the least time between one subscription's start and the next's.
	resubscribeDelay = 500 * time.Millisecond
)

// A Subscription follows a world's events while frames are being drawn, and
// unsubscribes soon after they stop. It reads only in Drain, which bounds the cost
// of a page: if the buffer overflows, it misses events and subscribes again.
// It is not safe for concurrent use.
type Subscription[E any] struct {
	Subscribe func(context.Context) <-chan E

	events <-chan E
	opened time.Time
	cancel context.CancelFunc
	idle   *time.Timer
}

// Drain passes on the events since the last call. The first call subscribes.
func (s *Subscription[E]) Drain(each func(E)) {
	if s.events == nil {
		s.open()
		return
	}
	// Receive once more than the channel holds, to notice a channel that has been closed.
	for range len(s.events) + 1 {
		select {
		case event, ok := <-s.events:
			if !ok {
				s.idle.Stop()
				s.cancel()
				s.events = nil
				s.open()
				return
			}
			each(event)
		default:
		}
	}
	s.idle.Reset(idleTimeout)
}

func (s *Subscription[E]) open() {
	if time.Since(s.opened) < resubscribeDelay {
		return
	}
	s.opened = time.Now()
	ctx, cancel := context.WithCancel(context.Background())
	s.events, s.cancel, s.idle = s.Subscribe(ctx), cancel, time.AfterFunc(idleTimeout, cancel)
}

// AppendBounded adds an item to a list that holds only the latest limit of them.
func AppendBounded[T any](list []T, item T, limit int) []T {
	if len(list) >= limit {
		list = list[:copy(list, list[1:])]
	}
	return append(list, item)
}
