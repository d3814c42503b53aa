package hollowsws

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/fileformat"
)

var (
	errNotJSON      = badRequest("That is not JSON. Send one JSON object, in UTF-8.")
	errShuttingDown = &hollows.Error{Code: codeInternal, Message: "The server is shutting down. Try again later."}
	errInternal     = &hollows.Error{Code: codeInternal, Message: "The server failed. Check the result before you try again."}
)

func badRequest(format string, args ...any) *hollows.Error {
	return &hollows.Error{Code: hollows.ErrBadRequest, Message: fmt.Sprintf(format, args...)}
}

// failureOf rounds the wait up, so that a client that waits that long is not too early.
func failureOf(err *hollows.Error) failure {
	return failure{Code: err.Code, RetryAfterMs: (err.RetryAfter + time.Millisecond - 1).Milliseconds()}
}

// clientError returns the error to show a client for err. One that is not meant
// for players is logged, and replaced by a generic one.
func (h *Handler) clientError(ctx context.Context, err error) *hollows.Error {
	if known, ok := errors.AsType[*hollows.Error](err); ok {
		return known
	}
	if errors.Is(err, realm.ErrStopped) {
		return errShuttingDown
	}
	h.logFailure(ctx, err)
	return errInternal
}

func (h *Handler) logFailure(ctx context.Context, err error) {
	if ctx.Err() == nil { // otherwise the client disconnected
		h.config.Logger.ErrorContext(ctx, "hollowsws: request failed", "err", err)
	}
}

// decode unmarshals a client's JSON, and returns errors that can be shown to it.
// If one field has the wrong type, the others are still filled in.
func decode(data []byte, into any) error {
	if !utf8.Valid(data) { // an id is echoed, and a text frame must be UTF-8
		return errNotJSON
	}
	err := json.Unmarshal(fileformat.TrimBOM(data), into)
	if err == nil || errors.As(err, new(*hollows.Error)) {
		return err
	}
	if errors.As(err, new(*json.SyntaxError)) {
		return errNotJSON
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return badRequest("Send a JSON object, not a JSON %s.", wrong.Value)
		}
		return badRequest("%q cannot be a JSON %s.", wrong.Field, wrong.Value)
	}
	return badRequest("%v", err)
}
