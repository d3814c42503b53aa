package recording

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// A hash costs as much as a save, so hashes are spaced by the bytes of input
// between them. The gap starts small, so that a short game has several, and
// doubles until it is a fixed multiple of the size of a save.
const (
	firstHashGap    = 1 << 10
	hashGapPerState = 32
)

// Writers holds the recordings that one world is writing. Its zero value has
// none. A clone of the world must not share it.
type Writers[W Saver, I any] struct {
	open []*Writer[W, I]
}

// Start begins a recording of world, and writes its header at once. rules is
// marshalled as [Header.Rules].
func (ws *Writers[W, I]) Start(to io.Writer, spec Spec[W, I], world W, rules any, needs []string) (*Writer[W, I], error) {
	header := Header{Header: fileformat.Header{Format: Format, Version: Version}, World: spec.World, Needs: needs}
	var start bytes.Buffer
	err := world.Save(&start)
	if err == nil {
		header.Start = start.Bytes()
		header.Rules, err = json.Marshal(rules)
	}
	w := &Writer[W, I]{owner: ws, spec: spec, world: world, buffer: bufio.NewWriterSize(to, 64<<10)}
	w.written.to = w.buffer
	w.encoder = json.NewEncoder(&w.written)
	w.encoder.SetEscapeHTML(false)
	w.keepError(err)
	w.encode(header)
	if err := w.Flush(); err != nil {
		return nil, err
	}
	w.hashGap = max(firstHashGap, int64(start.Len()))
	w.nextHash = w.written.count + w.hashGap
	ws.open = append(ws.open, w)
	return w, nil
}

// Active reports whether any recording is open.
func (ws *Writers[W, I]) Active() bool { return len(ws.open) > 0 }

// Add records an input that the world has just accepted. With no open
// recording it does nothing, and allocates nothing.
func (ws *Writers[W, I]) Add(input I) {
	for _, w := range ws.open {
		w.add(input)
	}
}

// A Writer writes one recording. Like its world, it is not safe for concurrent
// use. After an error it writes nothing more, and Flush and Close return the error.
type Writer[W Saver, I any] struct {
	owner *Writers[W, I] // nil once closed
	spec  Spec[W, I]
	world W

	buffer  *bufio.Writer
	written countingWriter
	encoder *json.Encoder
	err     error

	// The latest advance is not written until something else has to be, so that
	// a run of advances takes one line.
	advance    I
	hasAdvance bool

	// A hash is not written until the next line is, so that only a recording that
	// was closed ends with one.
	heldHash []byte

	line     inputLine[I] // reused, to avoid an allocation for each input
	input    I
	hashGap  int64
	nextHash int64 // the value of written.count at which a hash is due
}

func (w *Writer[W, I]) add(input I) {
	if !w.spec.IsAdvance(input) {
		w.writeAdvance()
		w.writeInput(input)
		if w.written.count >= w.nextHash {
			w.takeHash()
		}
		return
	}
	if w.hasAdvance && w.spec.CanReplace != nil && !w.spec.CanReplace(w.advance, input) {
		w.writeAdvance()
	}
	w.advance, w.hasAdvance = input, true
}

func (w *Writer[W, I]) writeAdvance() {
	if w.hasAdvance {
		w.hasAdvance = false
		w.writeInput(w.advance)
	}
}

func (w *Writer[W, I]) writeInput(input I) {
	w.writeHash()
	if w.spec.AppendInput != nil && w.err == nil {
		if line, ok := w.spec.AppendInput(append(w.buffer.AvailableBuffer(), `{"input":`...), input); ok {
			_, err := w.written.Write(append(line, "}\n"...))
			w.keepError(err)
			return
		}
	}
	w.input, w.line.Input = input, &w.input
	w.encode(&w.line)
}

func (w *Writer[W, I]) takeHash() {
	if w.err != nil {
		return
	}
	hash, size, err := Hash(w.world)
	w.keepError(err)
	w.heldHash, err = json.Marshal(hashLine{Hash: hash, HashVersion: w.spec.HashVersion})
	w.keepError(err)
	w.heldHash = append(w.heldHash, '\n')
	w.hashGap = max(size, min(2*w.hashGap, hashGapPerState*size))
	w.nextHash = w.written.count + int64(len(w.heldHash)) + w.hashGap
}

func (w *Writer[W, I]) writeHash() {
	if w.heldHash != nil && w.err == nil {
		_, err := w.written.Write(w.heldHash)
		w.keepError(err)
		w.heldHash = nil
	}
}

func (w *Writer[W, I]) encode(line any) {
	if w.err == nil {
		w.keepError(w.encoder.Encode(line))
	}
}

func (w *Writer[W, I]) keepError(err error) {
	if w.err == nil && err != nil {
		w.err = fmt.Errorf("writing the recording: %w", err)
	}
}

// Size returns the bytes of the lines so far, flushed or not.
func (w *Writer[W, I]) Size() int64 { return w.written.count }

// Flush writes out every input so far.
func (w *Writer[W, I]) Flush() error {
	w.writeAdvance()
	if w.err == nil {
		w.keepError(w.buffer.Flush())
	}
	return w.err
}

// Close ends the recording with a hash, and flushes it. It does not close the
// underlying writer. A second call does nothing.
func (w *Writer[W, I]) Close() error {
	if w.owner == nil {
		return w.err
	}
	w.owner.open = slices.DeleteFunc(w.owner.open, func(other *Writer[W, I]) bool { return other == w })
	w.owner = nil
	w.writeAdvance()
	w.writeHash()
	w.takeHash()
	w.writeHash()
	return w.Flush()
}
