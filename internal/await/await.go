// Package await puts a context's deadline on a call that blocks.
package await

import "context"

// Call runs block on another goroutine, and returns nil when it returns. If ctx
// ends first, Call returns ctx's error, and block goes on running.
func Call(ctx context.Context, block func()) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		block()
	}()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
