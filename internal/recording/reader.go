package recording

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
)

// An Applier is a world that takes inputs of type I, and gives results of type R.
type Applier[I, R any] interface {
	Saver
	Apply(input I) (R, error)
}

// A Step is one line of a recording, replayed.
type Step[I, R any] struct {
	// Line is the number of the line, from 1.
	Line int
	// NewSegment is set if the line is a header. The reader then has a new world,
	// and Input and Result are zero.
	NewSegment bool
	Input      I
	Result     R
}

// A Reader replays a recording. It holds one line in memory at a time. After an
// error, every later call returns the same error.
type Reader[W Applier[I, R], I, R any] struct {
	spec    Spec[W, I]
	restore func(Header) (W, error)
	lines   lineReader[I]
	world   W
	err     error

	// The line that has been read and not yet replayed, if any.
	nextInput *I
	nextWorld *W

	lastMatch          int // the line of the latest header, or hash that matched
	checked, unchecked int
}

// NewReader reads the first header, and calls restore to make a world from it,
// as it will for any later header. restore must call [Header.CheckNeeds].
func NewReader[W Applier[I, R], I, R any](from io.Reader, spec Spec[W, I], restore func(Header) (W, error)) (*Reader[W, I, R], error) {
	r := &Reader[W, I, R]{spec: spec, restore: restore, lines: newLineReader[I](from)}
	header, err := r.lines.header()
	if err == nil {
		r.world, err = r.startSegment(header)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Clone returns an independent reader at the same point, which reads the rest
// from the same recording in from.
func (r *Reader[W, I, R]) Clone(from io.ReaderAt, cloneWorld func(W) W) *Reader[W, I, R] {
	clone := new(*r)
	clone.lines.from = bufio.NewReader(io.NewSectionReader(from, r.lines.offset, math.MaxInt64-r.lines.offset))
	clone.world = cloneWorld(r.world)
	if r.nextWorld != nil {
		clone.nextWorld = new(cloneWorld(*r.nextWorld))
	}
	return clone
}

// World returns the world as it is after the steps so far.
func (r *Reader[W, I, R]) World() W { return r.world }

// Hashes returns how many hashes have matched so far, and how many could not be
// checked because they are of another [Spec.HashVersion].
func (r *Reader[W, I, R]) Hashes() (checked, unchecked int) { return r.checked, r.unchecked }

// Next replays the next input or header, after checking any hash before it. At
// the end it returns io.EOF.
func (r *Reader[W, I, R]) Next() (Step[I, R], error) {
	if err := r.peek(); err != nil {
		return Step[I, R]{}, err
	}
	if r.nextWorld != nil {
		r.world, r.nextWorld = *r.nextWorld, nil
		return Step[I, R]{Line: r.lines.number, NewSegment: true}, nil
	}
	input := *r.nextInput
	r.nextInput = nil
	return r.apply(input)
}

// NextBy is [Reader.Next] for steps up to the game time limit. Of an advance
// that ends later, it replays only the first part. It returns io.EOF when no
// step is left by that time, and a later call with a later limit goes on.
func (r *Reader[W, I, R]) NextBy(limit int64) (Step[I, R], error) {
	if err := r.peek(); err != nil {
		return Step[I, R]{}, err
	}
	switch {
	case r.nextWorld != nil:
		if r.spec.Now(*r.nextWorld) <= limit {
			return r.Next()
		}
	case r.spec.Time(*r.nextInput) <= limit:
		return r.Next()
	case r.spec.IsAdvance(*r.nextInput):
		if part := r.spec.Shorten(r.world, *r.nextInput, limit); r.spec.Time(part) > r.spec.Now(r.world) {
			return r.apply(part)
		}
	}
	return Step[I, R]{}, io.EOF
}

// RunUntil replays every step up to the game time limit, or to the end of the
// recording if that comes first.
func (r *Reader[W, I, R]) RunUntil(limit int64) error {
	for {
		if _, err := r.NextBy(limit); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (r *Reader[W, I, R]) apply(input I) (Step[I, R], error) {
	result, err := r.world.Apply(input)
	if err != nil {
		r.err = fmt.Errorf("line %d: %w: the input was refused: %w", r.lines.number, ErrDiverged, err)
		return Step[I, R]{}, r.err
	}
	return Step[I, R]{Line: r.lines.number, Input: input, Result: result}, nil
}

// peek reads up to the next input or header, unless one is waiting.
func (r *Reader[W, I, R]) peek() error {
	for r.err == nil && r.nextInput == nil && r.nextWorld == nil {
		l, err := r.lines.next()
		switch {
		case err != nil:
			r.err = err
		case l.Format != "":
			world, err := r.startSegment(l.Header)
			r.nextWorld, r.err = &world, err
		case l.Input != nil:
			r.nextInput = l.Input
		case l.Hash != "":
			r.err = r.checkHash(l.hashLine)
		}
	}
	return r.err
}

func (r *Reader[W, I, R]) startSegment(header Header) (world W, err error) {
	r.lastMatch = r.lines.number
	if header.World != r.spec.World {
		return world, fmt.Errorf("line %d: %w: it is of %.40q, not %q", r.lines.number, ErrBad, header.World, r.spec.World)
	}
	world, err = r.restore(header)
	switch {
	case errors.Is(err, ErrMissingCode):
		return world, err
	case err != nil:
		return world, fmt.Errorf("line %d: %w: %w", r.lines.number, ErrBad, err)
	}
	return world, nil
}

func (r *Reader[W, I, R]) checkHash(recorded hashLine) error {
	if recorded.HashVersion != r.spec.HashVersion {
		r.unchecked++
		return nil
	}
	hash, _, err := Hash(r.world)
	if err != nil {
		return err
	}
	if hash != recorded.Hash {
		return fmt.Errorf("line %d: %w: the state's hash is %s, not %.40q; the two last agreed at line %d",
			r.lines.number, ErrDiverged, hash, recorded.Hash, r.lastMatch)
	}
	r.lastMatch = r.lines.number
	r.checked++
	return nil
}
