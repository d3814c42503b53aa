package playback

import (
	"context"
	"errors"
	"io"
	"time"
)

// segmentPause is how long the end of a segment is shown before the next begins.
const segmentPause = 2 * time.Second

// A cursor is a game at some moment of its recording.
type cursor[F any] struct {
	game    Game[F]
	elapsed time.Duration // of play since the start of the recording

	line          int  // the last one played
	wholeLine     bool // false if some of that line may be left
	lineHasEvents bool
	earlierEvents int // the latest earlier line that has events, or else the first
}

func (c *cursor[F]) clone(file io.ReaderAt) *cursor[F] {
	clone := new(*c)
	clone.game = c.game.Clone(file)
	return clone
}

func (c *cursor[F]) next(ctx context.Context, span time.Duration) (Step, error) {
	if err := ctx.Err(); err != nil {
		return Step{}, err
	}
	step, err := c.game.Next(span)
	if err != nil {
		return step, err
	}
	switch {
	case step.NewSegment:
		c.elapsed += segmentPause
	case !step.ClockSet:
		c.elapsed += step.Passed
	}
	if step.Line != c.line && c.lineHasEvents {
		c.earlierEvents, c.lineHasEvents = c.line, false
	}
	c.line, c.wholeLine = step.Line, span == Unlimited
	c.lineHasEvents = c.lineHasEvents || step.HasEvents || step.NewSegment
	return step, nil
}

// mayBePast reports whether the cursor may have played anything after a line.
// One that stopped at the very end of the line by time cannot tell that it did.
func (c *cursor[F]) mayBePast(line int) bool { return c.line > line || c.line == line && !c.wholeLine }

// playToLine plays whole lines until it has played the given one, or the last.
func (c *cursor[F]) playToLine(ctx context.Context, line int) (err error) {
	for err == nil && c.line < line {
		_, err = c.next(ctx, Unlimited)
	}
	return ignoreEOF(err)
}

// playToEvents plays whole lines until one has events.
func (c *cursor[F]) playToEvents(ctx context.Context) error {
	for {
		if step, err := c.next(ctx, Unlimited); err != nil || step.HasEvents || step.NewSegment {
			return ignoreEOF(err)
		}
	}
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
