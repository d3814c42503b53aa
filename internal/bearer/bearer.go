// Package bearer reads the bearer token of an HTTP request (RFC 6750).
package bearer

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
)

// Token returns the request's token, or "" if it has none.
func Token(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// Has reports whether the request's token equals secret, comparing in constant
// time. An empty secret matches no request.
func Has(r *http.Request, secret string) bool {
	got, want := sha256.Sum256([]byte(Token(r))), sha256.Sum256([]byte(secret))
	return secret != "" && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
