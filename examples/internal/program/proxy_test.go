package program

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// forwardedFor makes a header of each line.
func forwardedFor(lines string) netip.Addr {
	return ForwardedFor(&http.Request{Header: http.Header{"X-Forwarded-For": strings.Split(lines, "\n")}})
}

func TestForwardedForReadsWhatProxiesWrite(t *testing.T) {
	for want, forms := range map[string][]string{
		"192.0.2.1":        {"192.0.2.1", "192.0.2.1:54321", `"192.0.2.1:80"`, "198.51.100.9,\t192.0.2.1:80 ", "198.51.100.9\n192.0.2.1:80"},
		"2001:db8::1":      {"2001:db8::1", "[2001:db8::1]", "[2001:db8::1]:80", `"[2001:db8::1]:80"`, "2001:db8::1:54321"},
		"::ffff:192.0.2.1": {"::ffff:192.0.2.1", "::ffff:192.0.2.1:80", "[::ffff:192.0.2.1]:80"},
		"invalid IP":       {"", "unknown", "unix:", "192.0.2.1, unknown", "192.0.2.1,"},
	} {
		for _, form := range forms {
			assert.Equal(t, want, forwardedFor(form).String(), form)
		}
	}
}

func FuzzAClientCannotChooseItsForwardedAddress(f *testing.F) {
	f.Add(`"[2001:db8::1]:80, 198.51.100.9`)
	f.Fuzz(func(t *testing.T, sent string) {
		assert.Equal(t, "192.0.2.1", forwardedFor(sent+", 192.0.2.1:80").String())
	})
}
