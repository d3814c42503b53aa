// Package viewtest holds what the tests and benchmarks of the three pages share.
package viewtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

// Markup would run, and log an error, if a page took it for anything but text.
const Markup = `<img/src=x/onerror=console.error(1)><b>bold</b>`

const prefix = "/some/where/"

// Frame asks a handler for the frame with a focus, and returns it decoded and as sent.
func Frame[F any](t testing.TB, handler http.Handler, focus string) (frame F, sent string) {
	t.Helper()
	reply := httptest.NewRecorder()
	handler.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, prefix+"frame?"+focus, nil))
	require.Equal(t, http.StatusOK, reply.Code, reply.Body.String())
	require.NoError(t, json.Unmarshal(reply.Body.Bytes(), &frame))
	return frame, reply.Body.String()
}

// A Spectator is a browser on a page that is mounted under a prefix.
type Spectator struct {
	*testenv.Page
	URL string

	t       *testing.T
	handler atomic.Pointer[http.Handler] // nil while the server is down
}

// Watch serves handler, opens it in a browser, and waits for the first frame.
func Watch(t *testing.T, handler http.Handler) *Spectator {
	s := Open(t, handler)
	s.AwaitText("#status", "Live")
	return s
}

// Open serves handler and opens it in a browser.
func Open(t *testing.T, handler http.Handler) *Spectator {
	s := &Spectator{t: t}
	s.handler.Store(&handler)
	mux := http.NewServeMux()
	mux.HandleFunc(prefix, func(w http.ResponseWriter, r *http.Request) {
		current := s.handler.Load()
		if current == nil {
			panic(http.ErrAbortHandler)
		}
		(*current).ServeHTTP(w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + prefix
	s.Page = testenv.Browser(t, s.URL)
	return s
}

// CheckHealthy asserts that the page has logged no error, has made no element of
// [Markup], and suits a phone.
func (s *Spectator) CheckHealthy() {
	s.t.Helper()
	s.CheckOnAPhone()
	assert.Equal(s.t, "0", s.Await(`String(document.querySelectorAll("img").length)`))
	assert.Empty(s.t, s.Faults())
}

// AwaitInSight waits until the top of an element is on the screen.
func (s *Spectator) AwaitInSight(selector string) {
	s.t.Helper()
	s.Await(`(({ top }) => top >= 0 && top < innerHeight)(document.querySelector("` + selector + `").getBoundingClientRect())`)
}

// Restart drops every request until the page says so, and then serves handler.
func (s *Spectator) Restart(handler http.Handler) {
	s.t.Helper()
	s.handler.Store(nil)
	s.AwaitText("#status", "Reconnecting")
	s.handler.Store(&handler)
	s.AwaitText("#status", "Live")
	assert.Contains(s.t, s.Faults(), "Failed to load resource")
}
