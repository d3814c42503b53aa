package stage

import (
	"context"
	"encoding/json"
	"net/url"
	"sync"
	"time"
)

const (
	// restRatio is how much longer drawing rests than it works.
	restRatio = 32
	// maxRest keeps a frame that waited on a slow world from freezing the page.
	maxRest = time.Second
)

// frames draws one frame at a time, and keeps each for an interval, for all
// the spectators with its focus.
type frames[F any] struct {
	draw     func(context.Context, url.Values) (F, error)
	interval time.Duration

	easel    chan struct{} // holds a token while someone has the turn to draw
	restedAt time.Time     // guarded by easel

	drawn sync.Map // from encoded focus to JSON
}

func newFrames[F any](draw func(context.Context, url.Values) (F, error), interval time.Duration) *frames[F] {
	return &frames[F]{draw: draw, interval: interval, easel: make(chan struct{}, 1)}
}

func (f *frames[F]) get(ctx context.Context, focus url.Values) ([]byte, error) {
	key := focus.Encode()
	if frame, ok := f.drawn.Load(key); ok {
		return frame.([]byte), nil
	}
	select {
	case f.easel <- struct{}{}:
		defer func() { <-f.easel }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if frame, ok := f.drawn.Load(key); ok {
		return frame.([]byte), nil
	}
	select {
	case <-time.After(time.Until(f.restedAt)):
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	start := time.Now()
	defer func() { f.restedAt = time.Now().Add(min(restRatio*time.Since(start), maxRest)) }()
	picture, err := f.draw(ctx, focus)
	if err != nil {
		return nil, err
	}
	frame, err := json.Marshal(picture)
	if err != nil {
		return nil, err
	}
	f.drawn.Store(key, frame)
	time.AfterFunc(f.interval, func() { f.drawn.Delete(key) })
	return frame, nil
}
