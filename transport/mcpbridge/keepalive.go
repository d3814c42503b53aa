package mcpbridge

import (
	"context"
	"io"
	"maps"
	"net/http"
	"sync"

	"github.com/agentworlds/agentworlds/internal/keepalive"
)

const eventStream = "text/event-stream"

// withKeepAlive adds a comment to next's event streams at intervals, so that a
// proxy cuts neither a long call nor the wait for notifications.
func withKeepAlive(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		stream := &keepAliveWriter{w: w}
		defer stream.WriteHeader(http.StatusOK) // in case next wrote nothing
		defer keepalive.Start(stream.comment).Stop()
		next.ServeHTTP(stream, r)
	})
}

// A keepAliveWriter lets a timer write between the SDK's events. The SDK gets a
// header of its own, since it changes that without a lock.
type keepAliveWriter struct {
	w http.ResponseWriter

	mu         sync.Mutex
	header     http.Header // nil until the SDK begins its response
	headerSent bool
}

func (k *keepAliveWriter) Header() http.Header {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.header == nil {
		k.header = http.Header{}
	}
	return k.header
}

func (k *keepAliveWriter) WriteHeader(status int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.sendHeader(status, k.header)
}

func (k *keepAliveWriter) Write(text []byte) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.sendHeader(http.StatusOK, k.header)
	return k.w.Write(text)
}

func (k *keepAliveWriter) FlushError() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.sendHeader(http.StatusOK, k.header)
	return http.NewResponseController(k.w).Flush()
}

func (k *keepAliveWriter) sendHeader(status int, header http.Header) {
	if !k.headerSent {
		k.headerSent = true
		maps.Copy(k.w.Header(), header)
		k.w.WriteHeader(status)
	}
}

func (k *keepAliveWriter) comment(context.Context) error {
	if !k.mu.TryLock() { // the stream is in use, so it is not silent
		return nil
	}
	defer k.mu.Unlock()
	if k.header == nil { // the request is still being read
		return nil
	}
	// Only a call's event stream is begun and then left without a header.
	k.sendHeader(http.StatusOK, http.Header{"Content-Type": {eventStream}, "Cache-Control": {"no-cache, no-transform"}})
	if k.w.Header().Get("Content-Type") != eventStream {
		return nil
	}
	if _, err := io.WriteString(k.w, ": keep-alive\n\n"); err != nil {
		return err
	}
	return http.NewResponseController(k.w).Flush()
}
