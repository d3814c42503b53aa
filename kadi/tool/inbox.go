package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// ErrBusy means that a call was refused, unrun, because too many are waiting.
var ErrBusy = errors.New("too many calls")

const inboxSize = 1024

// An Inbox holds calls until a game loop runs them on its own goroutine, so
// that handlers need no locks. Input is checked on the caller's goroutine, and
// the loop never waits for a caller. Past 1,024 waiting calls, more fail with
// [ErrBusy].
type Inbox struct {
	set     *Set
	waiting chan func()
}

// NewInbox returns an Inbox for the tools of s.
func NewInbox(s *Set) *Inbox {
	box := &Inbox{set: &Set{byName: map[string]*Tool{}}, waiting: make(chan func(), inboxSize)}
	for _, t := range s.tools {
		queued := &Tool{spec: t.spec, schema: t.schema, run: func(ctx context.Context, in input) (json.RawMessage, error) {
			return box.await(ctx, t, in)
		}}
		box.set.tools = append(box.set.tools, queued)
		box.set.byName[t.spec.Name] = queued
	}
	return box
}

// Set returns the tools to offer. A call of one waits for [Inbox.Drain].
func (box *Inbox) Set() *Set { return box.set }

// Drain runs the calls that are waiting now, in order, and returns. It skips
// those whose context has ended. Call it once a frame.
func (box *Inbox) Drain() {
	for range len(box.waiting) {
		select {
		case run := <-box.waiting:
			run()
		default:
			return
		}
	}
}

func (box *Inbox) await(ctx context.Context, t *Tool, in input) (json.RawMessage, error) {
	var (
		result json.RawMessage
		err    error
		done   = make(chan struct{})
	)
	select {
	case box.waiting <- func() { result, err = t.invoke(ctx, in); close(done) }:
	default:
		return nil, fmt.Errorf("%w: %d are waiting for the game loop", ErrBusy, inboxSize)
	}
	select {
	case <-done:
		return result, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
