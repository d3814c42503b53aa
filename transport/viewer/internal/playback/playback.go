// Package playback draws the frames of a recording at any moment. It keeps nothing
// for a spectator: each request names its moment, which is reached by replaying from
// the nearest checkpoint or recently drawn moment.
package playback

import (
	"context"
	"io"
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/agentworlds/agentworlds/internal/recording"
	"github.com/agentworlds/agentworlds/transport/viewer"
	"github.com/agentworlds/agentworlds/transport/viewer/internal/page"
)

// Unlimited is the span of [Game.Next] that any step fits in.
const Unlimited = time.Duration(math.MaxInt64)

// A Game is a world's replay, with what its page remembers of events. F is its frame.
type Game[F any] interface {
	// Next replays one step that takes at most span, or returns [io.EOF]. Of a longer
	// advance it replays the first part.
	Next(span time.Duration) (Step, error)
	// Clone returns an independent game, which reads the rest of the recording from file.
	Clone(file io.ReaderAt) Game[F]
	// Frame must not affect later frames, which may be for other spectators.
	Frame(focus url.Values) (F, error)
	// Save writes the world.
	Save(to io.Writer) error
}

// A Step is a line of a recording, or the first part of one, replayed.
type Step struct {
	Line      int
	HasEvents bool
	// Passed is the game time that was played.
	Passed time.Duration
	// NewSegment is set for a header, and ClockSet for any other line that changes the
	// time without playing it. Passed is then ignored.
	NewSegment, ClockSet bool
}

// A Definition is one world's part of a playback.
type Definition[F any] struct {
	// Title and Files are as in [page.Definition].
	Title string
	Files fs.FS
	Open  func(from io.Reader) (Game[F], error)
	// CheckpointSpan, if set, allows a checkpoint after each such span of an advance. It
	// is for a world in which one long advance can be slow.
	CheckpointSpan time.Duration
}

// A Frame is a world's frame, and the moment that it shows.
type Frame[F any] struct {
	Position Position `json:"position"`
	Frame    F        `json:"frame"`
}

// A Position is a moment of a recording. Its times are seconds of play since the start.
type Position struct {
	Time   float64 `json:"t"`
	Length float64 `json:"length"`
	Line   int     `json:"line"` // the last one played, whole or in part
}

// NewHandler replays a recording once, and returns the page that plays it back.
func NewHandler[F any](ctx context.Context, world Definition[F], r viewer.Recording, config viewer.Config) (http.Handler, error) {
	p, err := open(ctx, world, r, defaultLimits)
	if err != nil {
		return nil, err
	}
	return page.NewHandler(page.Definition[Frame[F]]{Title: world.Title, Files: world.Files, Draw: p.draw, Playback: true}, config), nil
}

// A player is not safe for concurrent use.
type player[F any] struct {
	file     io.Seeker
	size     int64
	timeline *timeline[F]
}

func open[F any](ctx context.Context, world Definition[F], r viewer.Recording, limits limits) (*player[F], error) {
	size, err := r.File.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	file := io.NewSectionReader(r.File, 0, size)
	game, err := world.Open(file)
	if err != nil {
		return nil, err
	}
	if closed, err := recording.Closed(file, size); err != nil {
		return nil, err
	} else if !closed && !r.Crashed {
		return nil, viewer.ErrUnfinished
	}
	p := &player[F]{file: r.File, size: size, timeline: &timeline[F]{file: file, limits: limits}}
	if err := p.timeline.build(ctx, game, world.CheckpointSpan); err != nil {
		return nil, err
	}
	return p, p.checkUnchanged()
}

// checkUnchanged notices a server that is still writing the file, or has gone back to it.
func (p *player[F]) checkUnchanged() error {
	size, err := p.file.Seek(0, io.SeekEnd)
	if err == nil && size != p.size {
		return viewer.ErrUnfinished
	}
	return err
}

// draw's query is the world's focus, and a moment: a "line" of the file, or else a time "t".
// A "step" of 1 or -1 moves from there to the next or the previous line that has events.
// A number that cannot be read is zero, and one outside the recording is its nearer end.
func (p *player[F]) draw(ctx context.Context, query url.Values) (f Frame[F], err error) {
	if err := p.checkUnchanged(); err != nil {
		return f, err
	}
	c, at, err := p.find(ctx, query)
	if err != nil {
		return f, err
	}
	f.Position = Position{Time: seconds(at), Length: seconds(p.timeline.length), Line: c.line}
	f.Frame, err = c.game.Frame(query)
	return f, err
}

// find returns the moment's time too, which is later than the cursor's if nothing happened in between.
func (p *player[F]) find(ctx context.Context, query url.Values) (c *cursor[F], at time.Duration, err error) {
	t := p.timeline
	if line, _ := strconv.Atoi(query.Get("line")); line > 0 {
		c, err = t.seekLine(ctx, line)
	} else {
		if s, _ := strconv.ParseFloat(query.Get("t"), 64); s >= seconds(t.length) {
			at = t.length
		} else if s > 0 {
			at = time.Duration(math.Round(s*1000)) * time.Millisecond
		}
		c, err = t.seekTime(ctx, at)
	}
	switch step := query.Get("step"); {
	case err != nil:
	case step == "1":
		at, err = 0, t.stepForward(ctx, c)
	case step == "-1":
		at = 0
		c, err = t.seekLine(ctx, c.earlierEvents)
	}
	if err != nil {
		return nil, 0, err
	}
	return c, max(at, c.elapsed), nil
}

// seconds rounds up to a millisecond, so that asking for the result never gives an earlier moment.
func seconds(d time.Duration) float64 {
	return float64((d+time.Millisecond-1)/time.Millisecond) / 1000
}
