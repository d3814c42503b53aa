package testenv

import (
	"bytes"
	"sync"
)

// A Buffer collects text, and can be read while it is written. The zero value is ready to use.
type Buffer struct {
	mu   sync.Mutex
	text bytes.Buffer
	grew chan struct{} // if not nil, is signalled at each write
}

// Write appends p.
func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	select {
	case b.grew <- struct{}{}:
	default:
	}
	return b.text.Write(p)
}

// String returns all that has been written.
func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
