package simpleminer

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReceiptsKeepTheLatestAndStayBounded(t *testing.T) {
	key := func(n uint32) (f fingerprint) { binary.BigEndian.PutUint32(f[:], n); return f }
	var r receipts
	const last = 2 * maxReceipts
	for n := range uint32(last + 1) {
		r.keep(key(n), []byte("{}"))
	}
	assert.NotNil(t, r.find(key(last)))
	assert.NotNil(t, r.find(key(last-maxReceipts+1)))
	assert.Nil(t, r.find(key(last-maxReceipts)))
	assert.Len(t, r.list, maxReceipts)
}
