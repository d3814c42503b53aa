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

// Has reports whether the request's token is secret, which no request's is if
// secret is empty. The time that it takes reveals nothing of secret's content.
func Has(r *http.Request, secret string) bool {
	got, want := sha256.Sum256([]byte(Token(r))), sha256.Sum256([]byte(secret))
	return secret != "" && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}
