package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agentworlds/agentworlds/examples/internal/claude"
	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const maxRetries = 10

// mayPass reports whether a refusal is one that may not last.
func mayPass(code hollows.Code) bool {
	switch code {
	case hollows.ErrTooEarly, hollowsws.ErrNotFinal, hollowsws.ErrBadNonce, realm.ErrUnavailable, realm.ErrResultUnknown, "internal":
		return true
	}
	return false
}

// retry repeats attempt while the network fails, the model's API refuses for the
// moment, or the server refuses with a code that may pass or is in also.
func retry[T any](ctx context.Context, e entrant, attempt func() (T, error), also ...hollows.Code) (T, error) {
	for failures := 0; ; failures++ {
		result, err := attempt()
		refusal, refused := errors.AsType[*hollows.Error](err)
		apiRefusal, apiRefused := errors.AsType[*claude.Error](err)
		if err == nil || ctx.Err() != nil || errors.Is(err, realm.ErrUnknownKey) || apiRefused && apiRefusal.Lasting() ||
			refused && !mayPass(refusal.Code) && !slices.Contains(also, refusal.Code) {
			return result, err
		}
		if failures == maxRetries {
			return result, fmt.Errorf("gave up after %d retries: %w", failures, err)
		}
		pause := e.pauseAfter(failures)
		if refused {
			pause = max(pause, refusal.RetryAfter)
		} else if apiRefused {
			pause = max(pause, apiRefusal.RetryAfter)
		}
		e.log.Warn("will try again", "in", pause, "err", err)
		sleep(ctx, pause)
	}
}

// pauseAfter doubles with each failure in a row, up to 64 times the first pause.
func (s settings) pauseAfter(failures int) time.Duration { return s.backoff << min(failures, 6) }

// sleep returns early if ctx ends, which whatever follows will notice.
func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
