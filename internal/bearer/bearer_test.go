package bearer_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/internal/bearer"
)

func request(authorization string) *http.Request {
	return &http.Request{Header: http.Header{"Authorization": {authorization}}}
}

func Example() {
	r := request("Bearer s3cret")
	fmt.Println(bearer.Token(r), bearer.Has(r, "s3cret"), bearer.Has(r, "other"))
	// Output: s3cret true false
}

func TestHeaders(t *testing.T) {
	for header, want := range map[string]string{
		"Bearer abc": "abc", "bearer abc": "abc", "BEARER   abc ": "abc", "Bearer ABC": "ABC", "Bearer abcd": "abcd",
		"": "", "Bearer": "", "Bearer  ": "", "abc": "", "Bearerabc": "", "Basic abc": "",
	} {
		r := request(header)
		assert.Equal(t, want, bearer.Token(r), header)
		assert.Equal(t, want == "abc", bearer.Has(r, "abc"), header)
		assert.False(t, bearer.Has(r, ""), header)
	}
}

func FuzzOnlyTheSecretIsAccepted(f *testing.F) {
	f.Add("bearer  abc", "abc")
	f.Add("Bearer ", "")
	f.Fuzz(func(t *testing.T, header, secret string) {
		r := request(header)
		assert.Equal(t, secret != "" && bearer.Token(r) == secret, bearer.Has(r, secret))
		assert.True(t, strings.HasSuffix(strings.TrimSpace(header), bearer.Token(r)))
	})
}
