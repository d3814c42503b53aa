// Package fanout broadcasts values to subscribers without ever waiting for one.
package fanout

import (
	"context"
	"sync"
	"sync/atomic"
)

// A Hub gives each subscriber every value published while it is subscribed, in
// order and with no gap. One that cannot keep up has its channel closed.
//
// The zero Hub is ready to use, from any goroutine. It starts no goroutine while it waits.
type Hub[T any] struct {
	count   atomic.Int64 // len(subs), so that Publish need not lock for nobody
	dropped atomic.Uint64

	mu     sync.Mutex
	subs   map[chan T]func() bool // to the function that lets go of its context
	closed bool
}

// Subscribe returns a channel that holds up to buffer unread values. It is
// closed when ctx ends, when a value does not fit, or when the hub is closed.
// Values already in it can still be read.
func (h *Hub[T]) Subscribe(ctx context.Context, buffer int) <-chan T {
	ch := make(chan T, buffer)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed || ctx.Err() != nil {
		close(ch)
		return ch
	}
	if h.subs == nil {
		h.subs = make(map[chan T]func() bool)
	}
	h.subs[ch] = context.AfterFunc(ctx, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.remove(ch)
	})
	h.count.Add(1)
	return ch
}

// Publish sends values to every subscriber. With none it is one atomic load.
func (h *Hub[T]) Publish(values ...T) {
	if len(values) == 0 || h.Len() == 0 {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for ch := range h.subs {
		if !offer(ch, values) {
			h.dropped.Add(1)
			h.remove(ch)
		}
	}
}

// Close ends every subscription, present and future.
func (h *Hub[T]) Close() {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	h.DropAll()
}

// DropAll ends every present subscription, for a publisher that has missed values.
func (h *Hub[T]) DropAll() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for ch := range h.subs {
		h.remove(ch)
	}
}

// Len returns the number of subscribers. A publisher can use it to avoid
// building a value that nobody would read.
func (h *Hub[T]) Len() int { return int(h.count.Load()) }

// Dropped returns how many subscribers have been cut off for falling behind.
func (h *Hub[T]) Dropped() uint64 { return h.dropped.Load() }

// remove ends ch's subscription, if it still has one. The caller holds h.mu.
func (h *Hub[T]) remove(ch chan T) {
	stop, ok := h.subs[ch]
	if !ok {
		return
	}
	stop()
	delete(h.subs, ch)
	h.count.Add(-1)
	close(ch)
}

// offer sends values until ch is full, and reports whether they all fitted.
func offer[T any](ch chan<- T, values []T) bool {
	for _, v := range values {
		select {
		case ch <- v:
		default:
			return false
		}
	}
	return true
}
