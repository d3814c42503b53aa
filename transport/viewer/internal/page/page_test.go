package page

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/internal/fanout"
	"github.com/agentworlds/agentworlds/transport/viewer"
)

func testHandler(config viewer.Config, draw func() (int, error)) http.Handler {
	return NewHandler(Definition[int]{
		Title: "A <world>",
		Files: fstest.MapFS{"assets/body.html": {Data: []byte("<p>body</p>")}, "assets/view.js": {Data: []byte("script")}},
		Draw:  func(context.Context, url.Values) (int, error) { return draw() },
	}, config)
}

func request(h http.Handler, method, target string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	h.ServeHTTP(reply, httptest.NewRequest(method, target, nil))
	return reply
}

func TestRoutes(t *testing.T) {
	h := testHandler(viewer.Config{Home: `/"home`}, func() (int, error) { return 7, nil })
	for _, c := range []struct {
		method, target string
		status         int
		body           string
	}{
		{"GET", "/", 200, "<p>body</p>"},
		{"GET", "/a/b/", 200, "A &lt;world&gt;"},
		{"GET", "/a/b/", 200, `href="/%22home"`},
		{"GET", "/a/b/frame?x=1", 200, "7"},
		{"GET", "/a/view.js", 200, "script"},
		{"GET", "/a/page.css", 200, ":root"},
		{"GET", "/a/body.html", 404, "not found"},
		{"GET", "/a/other.js", 404, "not found"},
		{"GET", "/frame?" + strings.Repeat("x", 1025), 414, "1,024 bytes"},
		{"POST", "/frame", 405, "read-only"},
	} {
		reply := request(h, c.method, c.target)
		assert.Equal(t, c.status, reply.Code, c.target)
		assert.Contains(t, reply.Body.String(), c.body, c.target)
	}
}

func TestBehindStripPrefix(t *testing.T) {
	h := testHandler(viewer.Config{}, func() (int, error) { return 7, nil })
	for _, prefix := range []string{"/a/watch", "/a/watch/"} {
		stripped := http.StripPrefix(prefix, h)
		assert.Contains(t, request(stripped, "GET", "/a/watch/?from=x").Body.String(), "<p>body</p>")
		assert.Equal(t, "script", request(stripped, "GET", "/a/watch/view.js").Body.String())
		assert.Equal(t, "7", request(stripped, "GET", "/a/watch/frame").Body.String())
	}
	reply := request(http.StripPrefix("/a/watch", h), "GET", "/a/watch")
	assert.Equal(t, http.StatusFound, reply.Code)
	assert.Equal(t, "./watch/", reply.Header().Get("Location"))
}

func TestSpectatorsShareAFrameForAnInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		drawn := 0
		h := testHandler(viewer.Config{}, func() (int, error) { drawn++; return drawn, nil })
		var crowd sync.WaitGroup
		for range 50 {
			crowd.Go(func() { assert.Equal(t, "1", request(h, "GET", "/frame?a=1&b=2").Body.String()) })
		}
		crowd.Wait()
		assert.Equal(t, "1", request(h, "GET", "/frame?b=2&a=1").Body.String())
		assert.Equal(t, "2", request(h, "GET", "/frame?a=2").Body.String())

		time.Sleep(time.Hour)
		assert.Equal(t, 2, drawn, "nothing is drawn unasked")
		assert.Equal(t, "3", request(h, "GET", "/frame?a=2").Body.String())
	})
}

func TestDrawingTakesABoundedShareOfTheTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const cost, frames = time.Millisecond, 200
		h := testHandler(viewer.Config{}, func() (int, error) { time.Sleep(cost); return 0, nil })
		start := time.Now()
		for i := range frames {
			request(h, "GET", "/frame?unshared="+strconv.Itoa(i))
		}
		assert.InDelta(t, 0.03, float64(frames*cost)/float64(time.Since(start)), 0.001)
	})
}

func TestRequestsPastTheLimitAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		h := testHandler(viewer.Config{MaxRequests: 2}, func() (int, error) { <-release; return 0, nil })
		for range 2 {
			go request(h, "GET", "/frame")
		}
		synctest.Wait()
		assert.Equal(t, http.StatusServiceUnavailable, request(h, "GET", "/frame").Code)
		close(release)
		synctest.Wait()
		assert.Equal(t, http.StatusOK, request(h, "GET", "/frame").Code)
	})
}

func TestAFaultIsNotShown(t *testing.T) {
	h := testHandler(viewer.Config{}, func() (int, error) { return 0, errors.New("password=secret") })
	reply := request(h, "GET", "/frame")
	assert.Equal(t, http.StatusServiceUnavailable, reply.Code)
	assert.NotContains(t, reply.Body.String(), "secret")
}

func TestSubscription(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hub fanout.Hub[int]
		events := Subscription[int]{Subscribe: func(ctx context.Context) <-chan int { return hub.Subscribe(ctx, 3) }}
		drain := func() (got []int) {
			events.Drain(func(n int) { got = append(got, n) })
			return got
		}
		hub.Publish(1)
		assert.Empty(t, drain())
		hub.Publish(2, 3)
		assert.Equal(t, []int{2, 3}, drain())

		hub.Publish(4, 5, 6, 7)
		assert.Equal(t, []int{4, 5, 6}, drain(), "a burst is cut short")
		assert.Zero(t, hub.Len(), "and the events rests")
		time.Sleep(resubscribeDelay)
		drain()
		hub.Publish(8)
		assert.Equal(t, []int{8}, drain())

		time.Sleep(idleTimeout + time.Second)
		assert.Zero(t, hub.Len(), "an idle events lets go")
		drain()
		hub.Publish(9)
		assert.Equal(t, []int{9}, drain())
	})
}
