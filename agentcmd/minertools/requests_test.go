package minertools

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheRequestCacheKeepsTheLatest(t *testing.T) {
	key := func(n uint32) (f requestKey) { binary.BigEndian.PutUint32(f[:], n); return f }
	var r RequestCache
	const last = 2 * maxRequests
	for n := range uint32(last + 1) {
		r.add(key(n), []byte("{}"))
	}
	assert.NotNil(t, r.results[key(last)])
	assert.NotNil(t, r.results[key(last-maxRequests+1)])
	assert.Nil(t, r.results[key(last-maxRequests)])
	assert.Len(t, r.TakeNew(), maxRequests)
	assert.Empty(t, r.TakeNew())
	assert.Len(t, r.All(), maxRequests)
}
