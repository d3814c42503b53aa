package simpleminer

import (
	"errors"
	"sync"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/internal/panics"
)

const (
	flushDelay = time.Second
	flushBytes = 1 << 20  // a backlog of this size is flushed at once
	maxBacklog = 64 << 20 // one of this size ends the recording
)

// A liveRecording buffers a recording, so that [Config.Record] is written outside
// the game's mutex and a slow writer does not hold up play.
type liveRecording struct {
	writeMu sync.Mutex // orders the flushes; taken before the game's mutex

	// The game's mutex guards the rest.
	recorder *voxel.Recorder // nil once it has ended
	backlog  []byte
	flush    *time.Timer // nil unless a flush is scheduled
}

// Write adds to the backlog, for the recorder.
func (r *liveRecording) Write(text []byte) (int, error) {
	if len(r.backlog) > maxBacklog {
		return 0, errors.New("the writer is 64 MiB behind")
	}
	r.backlog = append(r.backlog, text...)
	if len(r.backlog) > flushBytes && r.flush != nil && r.flush.Stop() {
		r.flush.Reset(0)
	}
	return len(text), nil
}

func (g *Game) startRecording() (err error) {
	if g.config.Record == nil {
		return nil
	}
	g.recording = &liveRecording{}
	g.recording.recorder, err = g.world.Record(g.recording)
	g.flushRecording()
	return err
}

func (g *Game) scheduleFlushLocked() {
	if r := g.recording; r != nil && r.recorder != nil && r.flush == nil {
		r.flush = time.AfterFunc(flushDelay, g.flushRecording)
	}
}

// flushRecording writes out the backlog. If the game has stopped, it ends the recording.
func (g *Game) flushRecording() {
	r := g.recording
	if r == nil {
		return
	}
	r.writeMu.Lock()
	defer r.writeMu.Unlock()
	text, err := g.takeBacklog()
	if len(text) > 0 {
		err = errors.Join(err, panics.Catch(func() error {
			_, err := g.config.Record.Write(text)
			return err
		}))
	}
	if err == nil {
		return
	}
	g.config.Logger.Error("simpleminer: the recording has ended, and the game goes on", "error", err)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.stats.RecordErrors++
	if r.recorder != nil {
		_ = r.recorder.Close() // its output is discarded
	}
	r.recorder, r.backlog = nil, nil
}

func (g *Game) takeBacklog() (text []byte, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	r := g.recording
	if r.flush != nil {
		r.flush.Stop()
		r.flush = nil
	}
	switch {
	case r.recorder == nil:
	case g.life.Err() == nil:
		err = r.recorder.Flush()
	default:
		err, r.recorder = r.recorder.Close(), nil
	}
	text, r.backlog = r.backlog, nil
	return text, err
}
