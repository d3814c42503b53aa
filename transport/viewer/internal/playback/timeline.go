package playback

import (
	"context"
	"errors"
	"io"
	"slices"
	"sort"
	"time"

	"github.com/agentworlds/agentworlds/internal/recording"
)

// limits bound the memory of a timeline. Past them, checkpoints grow further apart.
type limits struct {
	spacing     time.Duration // the real time that replaying takes between checkpoints, at first
	checkpoints int
	cursors     int
	// saveBytes limits the checkpoints by the size of their worlds' saves. The cursors get a quarter as much.
	saveBytes int64
}

var defaultLimits = limits{spacing: 20 * time.Millisecond, checkpoints: 128, cursors: 32, saveBytes: 64 << 20}

const (
	// This many are kept however large the world is.
	minCheckpoints = 16
	minCursors     = 4

	measureEvery = 8 // checkpoints, since a save costs more than a clone
)

// A timeline finds the moments of a recording.
type timeline[F any] struct {
	file   io.ReaderAt
	limits limits

	length      time.Duration
	lastLine    int
	jumps       []jump       // in order
	checkpoints []*cursor[F] // in order; only their clones are played
	cursors     []*cursor[F] // those last used, oldest first
}

// A jump is a line after which the game's clock no longer follows from the time played.
type jump struct {
	line, previousLine int
	start, end         time.Duration
}

// build plays the whole game.
func (t *timeline[F]) build(ctx context.Context, game Game[F], checkpointSpan time.Duration) error {
	c := &cursor[F]{game: game, line: 1, wholeLine: true, earlierEvents: 1}
	var lastCheckpoint time.Time
	for {
		if time.Since(lastCheckpoint) >= t.limits.spacing {
			if err := t.addCheckpoint(c); err != nil {
				return err
			}
			lastCheckpoint = time.Now()
		}
		before, step, err := *c, Step{}, io.EOF
		if checkpointSpan > 0 {
			step, err = c.next(ctx, checkpointSpan)
		}
		if errors.Is(err, io.EOF) {
			step, err = c.next(ctx, Unlimited)
		}
		switch {
		case err != nil:
			t.length, t.lastLine = c.elapsed, c.line
			return ignoreEOF(err)
		case c.elapsed < before.elapsed:
			return errors.New("the recording is over 290 years long")
		case step.NewSegment || step.ClockSet:
			t.jumps = append(t.jumps, jump{c.line, before.line, before.elapsed, c.elapsed})
		}
	}
}

// addCheckpoint drops every second checkpoint when there are too many.
func (t *timeline[F]) addCheckpoint(c *cursor[F]) error {
	if len(t.checkpoints)%measureEvery == 0 {
		_, size, err := recording.Hash(c.game)
		if err != nil {
			return err
		}
		fit := int(t.limits.saveBytes / max(size, 1))
		t.limits.checkpoints = min(t.limits.checkpoints, max(fit, minCheckpoints))
		t.limits.cursors = min(t.limits.cursors, max(fit/4, minCursors))
	}
	t.checkpoints = append(t.checkpoints, c.clone(t.file))
	for len(t.checkpoints) > t.limits.checkpoints {
		var kept []*cursor[F]
		for pair := range slices.Chunk(t.checkpoints, 2) {
			kept = append(kept, pair[0])
		}
		t.checkpoints, t.limits.spacing = kept, 2*t.limits.spacing
	}
	return nil
}

// start returns a cursor to play on from: the latest that is not past the moment wanted.
func (t *timeline[F]) start(past func(*cursor[F]) bool) *cursor[F] {
	later := sort.Search(len(t.checkpoints), func(i int) bool { return past(t.checkpoints[i]) })
	best := t.checkpoints[later-1] // the first is past nothing
	for _, c := range t.cursors {
		if !past(c) && c.line >= best.line && c.elapsed >= best.elapsed {
			best = c
		}
	}
	if i := slices.Index(t.cursors, best); i >= 0 {
		t.cursors = slices.Delete(t.cursors, i, i+1)
	} else {
		best = best.clone(t.file)
	}
	t.cursors = append(slices.Delete(t.cursors, 0, max(len(t.cursors)+1-t.limits.cursors, 0)), best)
	return best
}

// seekLine returns a cursor that is valid until the next seek.
func (t *timeline[F]) seekLine(ctx context.Context, line int) (*cursor[F], error) {
	line = min(line, t.lastLine)
	c := t.start(func(c *cursor[F]) bool { return c.mayBePast(line) })
	return c, t.forgetOnError(c.playToLine(ctx, line))
}

// stepForward moves the cursor of the last seek to the next line that has events.
func (t *timeline[F]) stepForward(ctx context.Context, c *cursor[F]) error {
	return t.forgetOnError(c.playToEvents(ctx))
}

// seekTime is seekLine for all that happens up to and at a time.
func (t *timeline[F]) seekTime(ctx context.Context, at time.Duration) (*cursor[F], error) {
	c := t.start(func(c *cursor[F]) bool { return c.elapsed > at })
	return c, t.forgetOnError(t.playToTime(ctx, c, at))
}

func (t *timeline[F]) playToTime(ctx context.Context, c *cursor[F], at time.Duration) error {
	next := sort.Search(len(t.jumps), func(i int) bool { return t.jumps[i].end > at })
	if next > 0 {
		if err := c.playToLine(ctx, t.jumps[next-1].line); err != nil {
			return err
		}
	}
	// A jump may lead to an earlier time, and so fit in any span.
	beforeJump := func() bool {
		return next < len(t.jumps) && c.line == t.jumps[next].previousLine && c.elapsed == t.jumps[next].start
	}
	for !beforeJump() {
		if _, err := c.next(ctx, at-c.elapsed); err != nil {
			return ignoreEOF(err)
		}
	}
	return nil
}

// forgetOnError drops the latest cursor, since a replay that has failed to read stays failed.
func (t *timeline[F]) forgetOnError(err error) error {
	if err != nil {
		t.cursors = slices.Delete(t.cursors, len(t.cursors)-1, len(t.cursors))
	}
	return err
}
