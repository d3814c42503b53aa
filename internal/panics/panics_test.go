package panics_test

import (
	"io"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/internal/panics"
)

func TestCatch(t *testing.T) {
	assert.NoError(t, panics.Catch(func() error { return nil }))
	assert.Equal(t, io.EOF, panics.Catch(func() error { return io.EOF }))

	err := panics.Catch(func() error { panic(io.EOF) })
	assert.ErrorIs(t, err, io.EOF)
	assert.ErrorContains(t, err, "panic: EOF")
	assert.ErrorContains(t, err, "panics_test.go", "the stack shows where")

	assert.ErrorContains(t, panics.Catch(func() error { runtime.Goexit(); return nil }), "runtime.Goexit was called")
}
