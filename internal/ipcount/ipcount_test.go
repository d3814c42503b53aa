package ipcount

import (
	"net/netip"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOneClientSharesOneLimit(t *testing.T) {
	for _, pair := range [][2]string{{"192.0.2.1", "::ffff:192.0.2.1"}, {"2001:db8::1", "2001:db8::2"}} {
		var c Counter
		a, b := netip.MustParseAddr(pair[0]), netip.MustParseAddr(pair[1])
		assert.True(t, c.Add(a, 1))
		assert.False(t, c.Add(b, 1))
		assert.True(t, c.Add(b, -1))
		c.Remove(a)
		c.Remove(b)
		assert.Empty(t, c.open)
	}
}
