package kadi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

// Errors to test for with [errors.Is], beside those of the tool package.
var (
	ErrDisconnected = errors.New("no connection to the broker")
	ErrClosed       = errors.New("closed")
	ErrRefused      = errors.New("refused by the broker")
	ErrNoProvider   = errors.New("no such provider")
	ErrProviderGone = errors.New("the provider left before it answered")
	ErrToolFailed   = tool.ErrFailed
	ErrTooLarge     = wire.ErrTooLarge
)

var (
	errMethod          = errors.New("unknown method")
	errParams          = errors.New("invalid params")
	errUnauthenticated = errors.New("not authenticated")
)

const codeToolFailed = -32000

// codes maps errors to JSON-RPC codes, in both directions.
var codes = []struct {
	code int
	err  error
}{
	{-32700, wire.ErrSyntax},
	{-32600, wire.ErrShape},
	{-32601, errMethod},
	{-32602, errParams},
	{codeToolFailed, ErrToolFailed},
	{-32001, errUnauthenticated},
	{-32002, ErrRefused},
	{-32003, tool.ErrUnknown},
	{-32004, tool.ErrInvalidInput},
	{-32005, tool.ErrBusy},
	{-32006, context.DeadlineExceeded},
	{-32007, ErrProviderGone},
	{-32008, ErrTooLarge},
	{-32009, tool.ErrPanic},
	{-32010, context.Canceled},
	{-32011, errFull},
}

func codeOf(err error) int {
	for _, c := range codes {
		if errors.Is(err, c.err) {
			return c.code
		}
	}
	return codeToolFailed
}

// errorText is never empty, which clients would read as success, nor long.
func errorText(err error) string {
	return cmp.Or(fmt.Sprintf("%.4096s", err.Error()), ErrToolFailed.Error())
}

func errorReply(id []byte, err error) []byte { return wire.Error(id, codeOf(err), errorText(err)) }

// A remoteError is a peer's error message, and the error that its code maps to.
type remoteError struct {
	text string
	kind error
}

func (e *remoteError) Error() string { return e.text }
func (e *remoteError) Unwrap() error { return e.kind }

// readError reads an error object, or a string and the code beside it.
func readError(value, code []byte) *remoteError {
	text := wire.Text(value)
	if wire.IsObject(value) {
		text, code = wire.Text(wire.Member(value, "message")), wire.Member(value, "code")
	}
	e := &remoteError{text: cmp.Or(string(text), fmt.Sprintf("%v: %.256s", ErrToolFailed, value)), kind: ErrToolFailed}
	number, _ := strconv.Atoi(string(code))
	for _, c := range codes {
		if c.code == number {
			e.kind = c.err
		}
	}
	return e
}

// fromProvider keeps the kinds of error that a provider may report, and maps the
// rest to ErrToolFailed.
func fromProvider(err error) error {
	for _, kind := range []error{tool.ErrInvalidInput, tool.ErrBusy, tool.ErrPanic, ErrTooLarge} {
		if errors.Is(err, kind) {
			return &remoteError{errorText(err), kind}
		}
	}
	return &remoteError{errorText(err), ErrToolFailed}
}
