package page

import (
	"context"
	"encoding/json"
	"net/url"
	"sync"
	"time"
)

const (
	// These limit the CPU spent on drawing: each frame is followed by a pause this
	// many times as long as it took. A playback delays no game, and has to seek.
	livePauseRatio     = 32
	playbackPauseRatio = 1
	// maxPause keeps the page updating after a frame that waited for a slow world.
	maxPause = time.Second
)

// frames draws one frame at a time, and caches each by its focus for an interval.
type frames[F any] struct {
	draw       func(context.Context, url.Values) (F, error)
	interval   time.Duration
	pauseRatio time.Duration

	drawMu   chan struct{} // a one-slot channel, used as a cancellable mutex
	nextDraw time.Time     // guarded by drawMu

	cache sync.Map // from encoded focus to JSON
}

func newFrames[F any](page Definition[F], interval time.Duration) *frames[F] {
	f := &frames[F]{draw: page.Draw, interval: interval, pauseRatio: livePauseRatio, drawMu: make(chan struct{}, 1)}
	if page.Playback {
		f.pauseRatio = playbackPauseRatio
	}
	return f
}

func (f *frames[F]) get(ctx context.Context, focus url.Values) ([]byte, error) {
	key := focus.Encode()
	if frame, ok := f.cache.Load(key); ok {
		return frame.([]byte), nil
	}
	select {
	case f.drawMu <- struct{}{}:
		defer func() { <-f.drawMu }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if frame, ok := f.cache.Load(key); ok {
		return frame.([]byte), nil
	}
	select {
	case <-time.After(time.Until(f.nextDraw)):
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	start := time.Now()
	defer func() { f.nextDraw = time.Now().Add(min(f.pauseRatio*time.Since(start), maxPause)) }()
	value, err := f.draw(ctx, focus)
	if err != nil {
		return nil, err
	}
	frame, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	f.cache.Store(key, frame)
	time.AfterFunc(f.interval, func() { f.cache.Delete(key) })
	return frame, nil
}
