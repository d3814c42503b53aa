// Package panics turns a panic in a host's code into an error.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Error reports a function that did not return.
type Error struct {
	Value any // what it panicked with, or nil if it called runtime.Goexit
	Stack []byte
}

func (e *Error) Error() string {
	if e.Value == nil {
		return fmt.Sprintf("runtime.Goexit was called\n\n%s", e.Stack)
	}
	return fmt.Sprintf("panic: %v\n\n%s", e.Value, e.Stack)
}

// Unwrap returns the panic's value, if that is an error.
func (e *Error) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// Catch waits for f and returns its error, or an [*Error] if it did not return.
// It runs f on a new goroutine, which is the only way to survive runtime.Goexit,
// as called by a failed assertion in a test.
func Catch(f func() error) error {
	result := make(chan error, 1)
	go func() {
		returned := false
		defer func() {
			if !returned {
				result <- &Error{Value: recover(), Stack: debug.Stack()}
			}
		}()
		err := f()
		returned = true
		result <- err
	}()
	return <-result
}
