package hollowsws

import (
	"bytes"
	"sync"
)

// Requests and answers have separate pools. Otherwise thousands of small requests
// that wait for a commit would each hold a buffer sized for a large answer.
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
