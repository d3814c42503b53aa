// Package journal keeps a live world in one file, so that a crash loses no
// change that was acknowledged.
//
// While the world runs, the file is a write-ahead log in the form of a recording:
// a header that holds a save, and then the inputs since. Each [File.Commit]
// appends its inputs and a commit line. [Recover] ignores what follows the last
// commit line, so a commit takes effect whole or not at all, and a copy of the
// file made at any moment can be opened. When the log outgrows the save, the file
// is replaced atomically by a new header. [File.Close] replaces it by a plain save.
//
// A commit may carry notes: JSON values that the wrapper needs after a crash and
// that are not part of the world, such as idempotency keys.
package journal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"
	"time"

	"github.com/agentworlds/agentworlds/internal/atomicfile"
	"github.com/agentworlds/agentworlds/internal/recording"
)

const (
	// The file is compacted once it is growthFactor times its first size, and at
	// least minCompactSize.
	growthFactor   = 4
	minCompactSize = 256 << 10

	// syncDelay is how long a commit may wait to be synced to disk. It survives the
	// end of the process at once, and a power cut once it is synced.
	syncDelay = time.Second
)

// ErrWrite means that a file could not be written. It takes no more commits.
var ErrWrite = errors.New("the world's file could not be written")

// A Recorder is a world's open recording.
type Recorder interface {
	Flush() error
	Close() error
}

// A StartFunc begins a recording of the world as it is now. It also returns every
// note that is still needed, since those of earlier commits are discarded.
type StartFunc func(to io.Writer) (Recorder, []json.RawMessage, error)

// A File is a world's file, locked. The wrapper's mutex must guard it. Commit and
// Close do nothing on a nil File, which stands for a world that has no file.
type File struct {
	path   string
	unlock func() error
	err    error // the first failure, wrapping ErrWrite

	start    StartFunc
	recorder Recorder
	pending  bytes.Buffer // what recorder has written since the last commit
	log      *logFile
	limit    int // the size at which to compact
}

// Open locks the file at path, and returns its contents for [Recover], or nil if
// there is no such file. It writes nothing there until [File.Start]. If another
// process has the lock, the error matches [atomicfile.ErrLocked].
func Open(ctx context.Context, path string) (file *File, contents []byte, err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s is not a regular file", path)
	}
	unlock, err := atomicfile.Lock(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	if contents, err = os.ReadFile(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, errors.Join(err, unlock())
	}
	_ = atomicfile.RemoveTemps(path) // they only waste space
	return &File{path: path, unlock: unlock}, contents, nil
}

// Start replaces the file with a recording that start begins. Commit calls start
// again to compact the file. Call Start again if the wrapper replaces its world.
func (f *File) Start(start StartFunc) error {
	if f.err != nil {
		return f.err
	}
	f.start = start
	return f.fail(f.rewrite())
}

// Commit writes the inputs that the world has accepted since the last commit,
// and notes. Acknowledge a change only after it returns nil. After an error the
// world is ahead of its file, so the wrapper must stop.
func (f *File) Commit(notes ...json.RawMessage) error {
	if f == nil {
		return nil
	}
	if f.err != nil {
		return f.err
	}
	if err := f.recorder.Flush(); err != nil || f.pending.Len() == 0 && len(notes) == 0 {
		return f.fail(err)
	}
	if f.log.size+f.pending.Len() > f.limit {
		return f.fail(f.rewrite(notes...))
	}
	if err := f.endCommit(notes); err != nil {
		return f.fail(err)
	}
	defer f.pending.Reset()
	return f.fail(f.log.append(f.pending.Bytes()))
}

// Close replaces the file with what save writes, and unlocks it. It leaves the
// file as it is if Start was never called, or if a write has failed, whose error
// it then returns. Call it once.
func (f *File) Close(save func(io.Writer) error) error {
	if f == nil {
		return nil
	}
	f.stopRecording()
	if f.err == nil && f.start != nil {
		var text bytes.Buffer
		if f.fail(save(&text)) == nil {
			_ = f.fail(atomicfile.Write(f.path, text.Bytes(), 0o600))
		}
	}
	return errors.Join(f.err, f.unlock())
}

func (f *File) fail(err error) error {
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("%w: %w", ErrWrite, err)
	}
	return f.err
}

// rewrite replaces the file with a new recording's header and first commit.
func (f *File) rewrite(newNotes ...json.RawMessage) error {
	f.stopRecording()
	recorder, notes, err := f.start(&f.pending)
	if err != nil {
		return err
	}
	f.recorder = recorder
	if err := f.endCommit(append(notes, newNotes...)); err != nil {
		return err
	}
	text := f.pending.Bytes()
	f.pending = bytes.Buffer{} // frees a buffer of the size of a save
	if err := atomicfile.Write(f.path, text, 0o600); err != nil {
		return err
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	f.log, f.limit = &logFile{file: file, size: len(text)}, max(minCompactSize, growthFactor*len(text))
	return nil
}

func (f *File) endCommit(notes []json.RawMessage) error {
	return json.NewEncoder(&f.pending).Encode(recording.CommitLine{Commit: append([]json.RawMessage{}, notes...)})
}

// stopRecording ignores errors, because the file is about to be replaced or has
// already failed. Windows cannot replace a file that is open.
func (f *File) stopRecording() {
	if f.recorder != nil {
		_ = f.recorder.Close()
	}
	if f.log != nil {
		_ = f.log.file.Close()
	}
	f.recorder, f.log = nil, nil
	f.pending.Reset()
}

// A logFile is appended to under the wrapper's mutex, and synced in the background.
type logFile struct {
	file    *os.File
	size    int
	syncDue atomic.Bool
	syncErr atomic.Pointer[error]
}

func (l *logFile) append(text []byte) error {
	if err := l.syncErr.Load(); err != nil {
		return *err
	}
	if !l.syncDue.Swap(true) {
		time.AfterFunc(syncDelay, l.sync)
	}
	l.size += len(text)
	_, err := l.file.Write(text)
	return err
}

func (l *logFile) sync() {
	l.syncDue.Store(false)
	if err := l.file.Sync(); err != nil {
		l.syncErr.Store(&err)
	}
}
