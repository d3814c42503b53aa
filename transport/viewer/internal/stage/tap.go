package stage

import (
	"context"
	"time"
)

const (
	// tapIdle is how long a tap stays subscribed after it was last drained.
	tapIdle = 10 * time.Second
	// tapRest is the least time between one subscription's start and the next's.
	tapRest = 500 * time.Millisecond
)

// A Tap follows a world's events while frames are being drawn, and lets go soon
// after they stop. It reads only when drained, so a world that is busier than
// the subscription's buffer cuts it off for a moment: the cost of a
// view is bounded, and it may miss events. It is not safe for concurrent use.
type Tap[E any] struct {
	Subscribe func(context.Context) <-chan E

	events <-chan E
	opened time.Time
	cancel context.CancelFunc
	idle   *time.Timer
}

// Drain passes on the events since the last call. The first call subscribes.
func (t *Tap[E]) Drain(each func(E)) {
	if t.events == nil {
		t.open()
		return
	}
	// One more than is there, to notice a channel that has been closed.
	for range len(t.events) + 1 {
		select {
		case event, ok := <-t.events:
			if !ok {
				t.idle.Stop()
				t.cancel()
				t.events = nil
				t.open()
				return
			}
			each(event)
		default:
		}
	}
	t.idle.Reset(tapIdle)
}

func (t *Tap[E]) open() {
	if time.Since(t.opened) < tapRest {
		return
	}
	t.opened = time.Now()
	ctx, cancel := context.WithCancel(context.Background())
	t.events, t.cancel, t.idle = t.Subscribe(ctx), cancel, time.AfterFunc(tapIdle, cancel)
}

// Keep adds an item to a list that holds only the latest limit of them.
func Keep[T any](list []T, item T, limit int) []T {
	if len(list) >= limit {
		list = list[:copy(list, list[1:])]
	}
	return append(list, item)
}
