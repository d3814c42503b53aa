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
	"github.com/agentworlds/agentworlds/internal/retry"
	"github.com/agentworlds/agentworlds/transport/hollowsws"
)

const maxRetries = 10

// isTemporary reports whether a refusal may succeed if tried again.
func isTemporary(code hollows.Code) bool {
	switch code {
	case hollows.ErrTooEarly, hollowsws.ErrNotFinal, hollowsws.ErrBadNonce, realm.ErrUnavailable, realm.ErrResultUnknown, "internal":
		return true
	}
	return false
}

// withRetries repeats attempt while the network fails, the model's API refuses
// temporarily, or the server refuses with a code that is temporary or is in also.
func withRetries[T any](ctx context.Context, e registrar, attempt func() (T, error), also ...hollows.Code) (T, error) {
	for failures := 0; ; failures++ {
		result, err := attempt()
		refusal, refused := errors.AsType[*hollows.Error](err)
		apiRefusal, apiRefused := errors.AsType[*claude.Error](err)
		if err == nil || ctx.Err() != nil || errors.Is(err, realm.ErrUnknownKey) || apiRefused && apiRefusal.Permanent() ||
			refused && !isTemporary(refusal.Code) && !slices.Contains(also, refusal.Code) {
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
		_ = retry.Sleep(ctx, pause) // the next call fails if ctx has ended
	}
}

// pauseAfter doubles with each failure in a row, up to 64 times the first pause.
func (s settings) pauseAfter(failures int) time.Duration { return s.backoff << min(failures, 6) }
