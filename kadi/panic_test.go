package kadi_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/kadi"
	"github.com/agentworlds/agentworlds/kadi/tool"
)

func TestPanicFailsOnlyItsCall(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		join(t, b, "", handlers{
			"echo":   echo,
			"panics": func(context.Context, json.RawMessage) (json.RawMessage, error) { panic("a bug") },
			"nil_error": func(context.Context, json.RawMessage) (json.RawMessage, error) {
				return nil, (*fs.PathError)(nil)
			},
		}.set(t))
		caller := join(t, b, "", nil)
		for _, name := range []string{"panics", "nil_error"} {
			_, err := caller.Call(t.Context(), name, nil)
			assert.ErrorIs(t, err, tool.ErrPanic, name)
			_, err = caller.Call(t.Context(), "echo", nil)
			assert.NoError(t, err)
		}
	})
}

func TestPanicInADialerFailsOnlyThatAttempt(t *testing.T) {
	withBroker(t, unthrottled, func(t *testing.T, b broker) {
		attempts := 0
		start(t, kadi.ClientConfig{Dial: func(ctx context.Context) (kadi.Conn, error) {
			if attempts++; attempts == 1 {
				panic("a bug")
			}
			return b.Dial(ctx)
		}})
		assert.Equal(t, 2, attempts)
	})
}
