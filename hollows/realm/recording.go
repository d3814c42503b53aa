package realm

import (
	"bytes"
	"errors"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/live"
	"github.com/agentworlds/agentworlds/internal/panics"
)

const (
	recordInterval   = time.Second // the longest that a committed input waits to be written
	recordFlushBytes = 256 << 10   // lines are written at once when this many bytes wait
	maxRecordBacklog = 256 << 20   // the recording ends when this many bytes wait
)

var errRecordBacklog = errors.New("the writer is more than 256 MiB behind")

// A recording buffers the lines for Config.Record, so that a line is written
// only once it is committed, and never under the mutex. Realm.mu guards it.
type recording struct {
	recorder *hollows.Recorder // writes to pending; nil if the realm is not recording
	pending  bytes.Buffer      // lines that are in no batch yet
	ready    []byte            // committed lines, for recordLoop
	timer    *live.Timer       // wakes recordLoop
	err      error             // why the recording ended early, for recordLoop to log
}

// startSegment records the current world from here on, and discards the
// uncommitted lines of any earlier one. The caller holds r.mu.
func (r *Realm) startSegment() {
	rec := &r.recording
	if r.config.Record == nil || rec.err != nil {
		return
	}
	rec.pending.Reset()
	var err error
	if rec.recorder, err = r.state.world.Record(&rec.pending); err != nil {
		r.abortRecording(err)
	}
	r.scheduleRecordWrite()
}

// takeLines returns the lines since its last call. The caller holds r.mu.
func (r *Realm) takeLines() []byte {
	rec := &r.recording
	if rec.recorder == nil {
		return nil
	}
	if err := rec.recorder.Flush(); err != nil {
		r.abortRecording(err)
	}
	defer rec.pending.Reset()
	return bytes.Clone(rec.pending.Bytes())
}

// releaseLines queues committed lines for writing. The caller holds r.mu.
func (r *Realm) releaseLines(lines []byte) {
	if rec := &r.recording; rec.recorder != nil && len(lines) > 0 {
		rec.ready = append(rec.ready, lines...)
		r.scheduleRecordWrite()
	}
}

// scheduleRecordWrite follows a change to the world. The caller holds r.mu.
func (r *Realm) scheduleRecordWrite() {
	rec := &r.recording
	switch waiting := rec.pending.Len() + len(rec.ready); {
	case rec.recorder == nil:
	case waiting > maxRecordBacklog:
		r.abortRecording(errRecordBacklog)
	case len(rec.ready) > recordFlushBytes, r.store == nil && waiting > recordFlushBytes:
		rec.timer.ResetIfEarlier(time.Now())
	default:
		rec.timer.ResetIfEarlier(time.Now().Add(recordInterval))
	}
}

// abortRecording ends the recording after an error. The caller holds r.mu.
func (r *Realm) abortRecording(cause error) {
	rec := &r.recording
	if rec.recorder != nil {
		_ = rec.recorder.Close() // its last lines are discarded
	}
	rec.recorder, rec.pending, rec.ready = nil, bytes.Buffer{}, nil
	rec.err = cause
	rec.timer.ResetIfEarlier(time.Now())
	r.state.stats.RecordErrors = 1
}

// recordLoop writes committed lines to Config.Record. When stop is closed, it
// ends the recording and returns.
func (r *Realm) recordLoop(stop <-chan struct{}) {
	for last := false; !last; {
		select {
		case <-r.recording.timer.C():
		case <-stop:
			last = true
		}
		lines, err := r.takeReadyLines(last)
		if len(lines) > 0 {
			err = panics.Catch(func() error {
				_, err := r.config.Record.Write(lines)
				return err
			})
		}
		if err != nil {
			r.mu.Lock()
			r.abortRecording(err)
			r.mu.Unlock()
			r.config.Logger.Error("realm: the recording has ended early; play goes on", "err", err)
			return
		}
	}
}

// takeReadyLines returns the lines to write now, or why the recording has ended.
func (r *Realm) takeReadyLines(last bool) ([]byte, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	rec := &r.recording
	defer rec.timer.Stop()
	// With no commit outstanding, the pending lines hold nothing that could be undone.
	if rec.recorder != nil && r.commits.latest() == nil && r.commits.failed == nil {
		if last {
			_ = rec.recorder.Close() // takeLines gets the same error
		}
		r.releaseLines(r.takeLines())
	}
	lines := rec.ready
	rec.ready = nil
	return lines, rec.err
}
