package main

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

const someID = "f481a16069db994a"

func TestAccessFlags(t *testing.T) {
	for _, c := range []struct {
		addr, allow string
		open        bool
		refusal     string
	}{
		{addr: "127.0.0.1:0"},
		{addr: "[::1]:0"},
		{addr: ":0", open: true},
		{addr: ":0", allow: " F481A16069DB994A, "},
		{addr: "", refusal: "-open"},
		{addr: ":0", refusal: "-open"},
		{addr: "0.0.0.0:0", refusal: "-open"},
		{addr: "[::]:0", allow: " , ", refusal: "-open"},
		{addr: ":0", allow: "miner", refusal: "16 hex digits"},
		{addr: ":0", allow: someID, open: true, refusal: "not both"},
		{addr: "8080", refusal: "-addr"},
	} {
		if _, err := newAccess(c.addr, c.allow, c.open); c.refusal == "" {
			assert.NoError(t, err, "%+v", c)
		} else {
			assert.ErrorContains(t, err, c.refusal, "%+v", c)
		}
	}
}

func TestProxiedAgentsNeedAFlag(t *testing.T) {
	status := func(a access) int {
		r, w := httptest.NewRequest(http.MethodGet, "http://127.0.0.1/kadi", nil), httptest.NewRecorder()
		r.RemoteAddr = "127.0.0.1:1"
		r.Header.Set("X-Forwarded-For", "192.0.2.1")
		a.guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})).ServeHTTP(w, r)
		return w.Code
	}
	assert.Equal(t, http.StatusForbidden, status(access{}))
	assert.Equal(t, http.StatusOK, status(access{open: true}))
	assert.Equal(t, http.StatusOK, status(access{allowed: []string{someID}}))
}
