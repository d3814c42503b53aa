package main

import (
	"cmp"
	"net/http"
	"sync/atomic"
	"time"
)

// A serverClock tells the time by the game server's clock, which sets the
// deadlines and may differ from this machine's.
type serverClock struct {
	next  http.RoundTripper
	ahead atomic.Int64 // how far the server's clock is ahead of ours, as a time.Duration
}

// watch returns a copy of client, which may be nil, whose responses set the clock.
func (c *serverClock) watch(client *http.Client) *http.Client {
	watched := *cmp.Or(client, http.DefaultClient)
	c.next, watched.Transport = cmp.Or(watched.Transport, http.DefaultTransport), c
	return &watched
}

func (c *serverClock) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		// Date is rounded down to a second. Rounding up errs towards answering early.
		c.ahead.Store(int64(time.Until(date.Add(time.Second))))
	}
	return response, nil
}

func (c *serverClock) now() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }

func (c *serverClock) until(t time.Time) time.Duration { return t.Sub(c.now()) }
