package hollowsadmin

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows/realm"
)

const enrolAda = `{"id":"e","ops":[{"op":"enrol","name":"Ada"}]}`

// newCaller returns a function that sends requests to a new realm, which has one agent.
func newCaller(t *testing.T, config realm.Config) func(method, path, query, body string) *httptest.ResponseRecorder {
	config.ManualClock = true
	world, err := realm.New(config)
	require.NoError(t, err)
	t.Cleanup(func() { world.Close() })
	handler := NewHandler(world, Config{Token: "a"})
	call := func(method, path, query, body string) *httptest.ResponseRecorder {
		r, w := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
		r.URL.RawQuery = query
		r.Header.Set("Authorization", "Bearer a")
		handler.ServeHTTP(w, r)
		return w
	}
	require.Equal(t, http.StatusOK, call("POST", "/ops", "", enrolAda).Code)
	return call
}

func TestALongPollEndsAtTheFirstMatchOrItsTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		call, start := newCaller(t, realm.Config{}), time.Now()
		assert.Contains(t, call("GET", "/history", "kind=content_changed&wait=30", "").Body.String(), `"entries":[]`)
		assert.Equal(t, 30*time.Second, time.Since(start))

		time.AfterFunc(time.Second, func() { call("POST", "/ops", "", `{"id":"k","ops":[{"op":"kick","agent":1}]}`) })
		time.AfterFunc(2*time.Second, func() { call("PATCH", "/content", "reason=weekend", "{}") })
		assert.Contains(t, call("GET", "/history", "kind=content_changed&wait=30", "").Body.String(), "weekend")
		assert.Equal(t, 32*time.Second, time.Since(start))
	})
}

func TestShutdownEndsALongPoll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world, err := realm.New(realm.Config{ManualClock: true})
		require.NoError(t, err)
		defer world.Close()
		handler, start := NewHandler(world, Config{Token: "a"}), time.Now()
		time.AfterFunc(time.Second, func() { assert.NoError(t, handler.Shutdown(t.Context())) })

		r, w := httptest.NewRequest("GET", "/history?kind=content_changed&wait=30", nil), httptest.NewRecorder()
		r.Header.Set("Authorization", "Bearer a")
		handler.ServeHTTP(w, r)
		assert.Contains(t, w.Body.String(), `"entries":[]`)
		assert.Equal(t, time.Second, time.Since(start))
	})
}

func TestAnExpiredCursorIsGone(t *testing.T) {
	call := newCaller(t, realm.Config{Retention: realm.Retention{Events: 8}})
	for i := range 50 {
		call("POST", "/ops", "", `{"id":"`+strings.Repeat("g", i+1)+`","ops":[{"op":"grant","agent":1,"gold":1}]}`)
	}
	assert.Equal(t, http.StatusGone, call("GET", "/history", "from=1", "").Code)
}

// FuzzRequest checks that no query or body is answered as the server's fault.
func FuzzRequest(f *testing.F) {
	f.Add("agent=1&kind=changed,operated&from=1&limit=5&since=2026-01-01T00:00:00Z", `{"id":"g","ops":[{"op":"grant","agent":1,"gold":5}]}`)
	f.Add("by=a&reason=b", `{"rules":{"restSeconds":31}}`)
	f.Add("owner="+strings.Repeat("o", 300), enrolAda)
	f.Add("by=%00&reason=%ff", "")
	f.Fuzz(func(t *testing.T, query, body string) {
		if params, _ := url.ParseQuery(query); params.Has("wait") {
			t.Skip("a long poll takes real time")
		}
		call := newCaller(t, realm.Config{})
		for _, route := range [][2]string{{"GET", "/history"}, {"POST", "/ops"}, {"PATCH", "/content"}, {"PUT", "/content"}} {
			got := call(route[0], route[1], query, body)
			assert.Less(t, got.Code, 500, "%s: %s", route, got.Body)
		}
	})
}
