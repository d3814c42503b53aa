package arena

import (
	"io"
	"log/slog"
	"time"

	"github.com/agentworlds/agentworlds/internal/live"
	"github.com/agentworlds/agentworlds/internal/panics"
	"github.com/agentworlds/agentworlds/zappy"
)

// flushDelay is the longest that an input waits to be written to [Config.Record].
const flushDelay = time.Second

// A liveRecording writes each game of an arena to [Config.Record], as a segment.
// It ends for good at the first error, which may have left half a line. The
// arena's mutex guards it.
type liveRecording struct {
	to       io.Writer // nil if there is none, or after an error
	logger   *slog.Logger
	recorder *zappy.Recorder
	timer    *live.Timer // set while there are inputs to flush
	dirty    bool
	errors   uint64
}

// start ends the current segment, and begins one for world.
func (r *liveRecording) start(world *zappy.World) {
	if r.close(); r.to == nil {
		return
	}
	var err error
	r.recorder, err = world.Record(panicSafeWriter{r.to})
	r.check(err)
}

func (r *liveRecording) scheduleFlush() {
	if r.recorder != nil && !r.dirty {
		r.dirty = true
		r.timer.ResetIfEarlier(time.Now().Add(flushDelay))
	}
}

func (r *liveRecording) flush() {
	r.dirty = false
	r.timer.Stop()
	if r.recorder != nil && r.recorder.Flush() != nil {
		r.close() // which reports the error
	}
}

func (r *liveRecording) close() {
	if r.recorder != nil {
		r.check(r.recorder.Close())
		r.recorder = nil
	}
}

func (r *liveRecording) check(err error) {
	if err != nil {
		r.to = nil
		r.errors++
		r.logger.Error("the recording has stopped; the game goes on", "error", err)
	}
}

// panicSafeWriter turns a panic in the host's writer into an error.
type panicSafeWriter struct{ to io.Writer }

func (w panicSafeWriter) Write(p []byte) (n int, err error) {
	err = panics.Catch(func() (err error) {
		n, err = w.to.Write(p)
		return err
	})
	return n, err
}
