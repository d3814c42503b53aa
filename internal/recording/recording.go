// Package recording writes and replays the recordings of all three worlds. Each
// world describes itself with a [Spec], and exports its own Recorder and Replay.
//
// A recording is JSON Lines, with three kinds of line:
//
//	{"format":"agentworlds/recording","version":1,"world":"zappy","rules":{...},"start":{...}}
//	{"input":{...}}
//	{"hash":"9f86d081884c7d659a2feaa0c55ad015","hashVersion":1}
//
// The header holds all that is needed to rebuild the world as it was when
// recording began. Each input is one that the world accepted. A hash is of the
// state after the inputs above it.
//
// A header may come again later in the file, when a server restarts or begins a
// new game. It starts a new segment, which does not depend on the lines above.
//
// The file of a durable world also has a [CommitLine] after each change.
package recording

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// The format that a header names.
const (
	Format  = "agentworlds/recording"
	Version = 1
)

var (
	// ErrBad means that a file is not a recording of the world, or is damaged.
	ErrBad = errors.New("bad recording")
	// ErrDiverged means that a replay did not reach the recorded state.
	ErrDiverged = errors.New("the replay differs from the recording")
	// ErrMissingCode means that a recording needs host code that was not supplied.
	ErrMissingCode = errors.New("the recording needs host code that was not supplied")
)

// A Header is the first line of a segment.
type Header struct {
	fileformat.Header
	// World is the [Spec.World] of the world that wrote it.
	World string `json:"world"`
	// Needs names the host code that a replay needs, such as "command DANCE".
	Needs []string `json:"needs,omitempty"`
	// Rules holds every setting that affects play and is not in Start.
	Rules json.RawMessage `json:"rules"`
	// Start is a save of the world.
	Start json.RawMessage `json:"start"`
}

// CheckNeeds returns an [ErrMissingCode] that lists the needs not in supplied, if any.
func (h Header) CheckNeeds(supplied []string) error {
	missing := slices.DeleteFunc(slices.Clone(h.Needs), func(need string) bool { return slices.Contains(supplied, need) })
	if len(missing) == 0 {
		return nil
	}
	for i, name := range missing {
		missing[i] = fmt.Sprintf("%.100q", name)
	}
	return fmt.Errorf("%w: %s", ErrMissingCode, strings.Join(missing, ", "))
}

// A Saver is a world. Equal worlds must save equal bytes, as one JSON value.
type Saver interface {
	Save(to io.Writer) error
}

// A Spec describes a world of type W with inputs of type I. Times are in the
// world's own unit. An advance is an input that only lets time pass.
type Spec[W Saver, I any] struct {
	// World names the world in a header.
	World string
	// HashVersion must go up whenever equal states begin to save different bytes.
	// A replay does not check hashes of another version.
	HashVersion int
	// Now returns the game time of a world.
	Now func(W) int64
	// Time returns the game time of an input. That of an advance is its end.
	Time func(I) int64
	// IsAdvance reports whether an input is an advance.
	IsAdvance func(I) bool
	// CanReplace reports whether the advance next alone has the same effect as
	// previous and then next. If it is nil, that is always so.
	CanReplace func(previous, next I) bool
	// Shorten returns the first part of an advance, which ends as near to limit
	// as it can without passing it. Applying that part and then the whole advance
	// must have the same effect as the whole alone.
	Shorten func(world W, advance I, limit int64) I
	// AppendInput, if set, is a faster way to encode the commonest inputs. It
	// appends what encoding/json would write, or returns false to leave it to that.
	AppendInput func(dst []byte, input I) ([]byte, bool)
}

// Hash returns the hash of a world's state, and the size of its save.
func Hash(world Saver) (hash string, size int64, err error) {
	digest := sha256.New()
	counter := &countingWriter{to: digest}
	err = world.Save(counter)
	return hex.EncodeToString(digest.Sum(nil)[:16]), counter.count, err
}

type countingWriter struct {
	to    io.Writer
	count int64
}

func (c *countingWriter) Write(p []byte) (int, error) {
	n, err := c.to.Write(p)
	c.count += int64(n)
	return n, err
}

type inputLine[I any] struct {
	Input *I `json:"input"`
}

type hashLine struct {
	Hash        string `json:"hash"`
	HashVersion int    `json:"hashVersion"`
}

// A CommitLine marks the lines above it as acknowledged, and holds any data that
// a wrapper stores with them. Package journal writes it, and a replay skips it.
type CommitLine struct {
	Commit []json.RawMessage `json:"commit"`
}
