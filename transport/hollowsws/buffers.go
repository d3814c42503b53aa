package hollowsws

import (
	"bytes"
	"sync"
)

// Requests are small, and thousands may be waiting for a commit. Answers are
// large, and each is held only while it is written. So they do not share buffers.
var inbound, outbound bufferPool

type bufferPool struct{ pool sync.Pool }

func (p *bufferPool) get() *bytes.Buffer {
	if b, ok := p.pool.Get().(*bytes.Buffer); ok {
		return b
	}
	return new(bytes.Buffer)
}

func (p *bufferPool) put(b *bytes.Buffer) {
	if b.Cap() <= 32<<10 { // one huge message must not stay in memory
		b.Reset()
		p.pool.Put(b)
	}
}
