package viewer

import (
	"errors"
	"io"
)

// ErrUnfinished means that a recording was not closed, or has grown since it was
// opened, so that its game may still be going on.
var ErrUnfinished = errors.New("the recording is unfinished, so its game may still be going on")

// A Recording is a game for a page to play back, with play, pause, speed, single
// steps, seeking and links to a moment. Each spectator has a position of their own.
//
// The recording is replayed on the server. Spectators get frames like those of the
// live page, and never the file or its dice. Even frames can show players what the
// rules hide, so NewPlayback refuses a game in progress with [ErrUnfinished], and
// the page stops showing a file that grows.
//
// NewPlayback replays the whole file once, to check it and to take the checkpoints
// that make seeking fast. It fails as the world's Replay does.
type Recording struct {
	// File holds the recording, as an [os.File] or a [bytes.Reader] does. It must stay
	// open for as long as the page is served.
	File interface {
		io.ReaderAt
		io.Seeker
	}
	// Crashed accepts a recording that was never closed, because its server crashed.
	Crashed bool
}
