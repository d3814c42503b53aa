package zappy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/agentworlds/agentworlds/internal/recording"
)

var recordingSpec = recording.Spec[*World, Input]{
	World:       "zappy",
	HashVersion: 1,
	Now:         func(w *World) int64 { return int64(w.now) },
	Time:        func(in Input) int64 { return int64(in.At) },
	IsAdvance:   func(in Input) bool { return in.Kind == InputAdvance },
	AppendInput: appendActJSON,
	Shorten: func(w *World, advance Input, limit int64) Input {
		advance.At = min(Tick(limit), endOfTime)
		if w.winner != nil { // time has stopped
			advance.At = w.now
		}
		return advance
	},
}

// recordedLimits are the settings that affect play and are not in a save.
type recordedLimits struct {
	MaxEggs int `json:"maxEggs"`
}

// A Recorder writes a world's inputs as they are accepted. Like its world, it is
// not safe for concurrent use. A write error ends the recording, not the game.
type Recorder struct {
	writer *recording.Writer[*World, Input]
}

// Record starts a recording from the world as it is now, for [NewReplay].
// Several may be open, and a clone records nothing. A recording holds the dice,
// so keep it from players.
func (w *World) Record(to io.Writer) (*Recorder, error) {
	writer, err := w.recorders.Start(to, recordingSpec, w, recordedLimits{w.maxEggs}, nil)
	if err != nil {
		return nil, err
	}
	return &Recorder{writer}, nil
}

// Flush writes out every input so far, and returns the first write error, if any.
func (r *Recorder) Flush() error { return r.writer.Flush() }

// Close ends the recording with a hash, and flushes it. It does not close the writer.
func (r *Recorder) Close() error { return r.writer.Close() }

// Size returns the bytes recorded so far, flushed or not.
func (r *Recorder) Size() int64 { return r.writer.Size() }

// Hash returns a hash of the whole state. Equal worlds have equal hashes on every CPU.
func (w *World) Hash() (string, error) {
	hash, _, err := recording.Hash(w)
	return hash, err
}

// A Replay plays a recording again, and checks it against the recorded hashes.
// Its errors wrap [ErrBadRecording] or [ErrDiverged], and name the line.
type Replay struct {
	reader *recording.Reader[*World, Input, Report]
}

// A Step is one line of a recording, replayed.
type Step struct {
	// Line is the number of the line, from 1.
	Line int
	// NewSegment is set if the line starts another game, or the same one after a
	// restart. [Replay.World] is then a new world, and Input and Report are zero.
	NewSegment bool
	Input      Input
	Report     Report
}

// NewReplay reads the start of what [World.Record] wrote.
func NewReplay(from io.Reader) (*Replay, error) {
	reader, err := recording.NewReader[*World, Input, Report](from, recordingSpec, restoreSegment)
	if err != nil {
		return nil, err
	}
	return &Replay{reader}, nil
}

func restoreSegment(header recording.Header) (*World, error) {
	var limits recordedLimits
	if err := cmp.Or(header.CheckNeeds(nil), json.Unmarshal(header.Rules, &limits)); err != nil {
		return nil, err
	}
	return restore(Config{MaxEggs: limits.MaxEggs}, bytes.NewReader(header.Start))
}

// Next replays one step. At the end it returns [io.EOF].
func (r *Replay) Next() (Step, error) { return newStep(r.reader.Next()) }

// NextBy is [Replay.Next] for steps up to a tick. Of an advance that ends later,
// it replays only the first part. It returns [io.EOF] when no step is left by then.
func (r *Replay) NextBy(limit Tick) (Step, error) { return newStep(r.reader.NextBy(int64(limit))) }

func newStep(s recording.Step[Input, Report], err error) (Step, error) {
	return Step{Line: s.Line, NewSegment: s.NewSegment, Input: s.Input, Report: s.Result}, err
}

// RunUntil replays every step up to a tick, or to the end if that comes first.
func (r *Replay) RunUntil(limit Tick) error { return r.reader.RunUntil(int64(limit)) }

// Run replays every step that is left.
func (r *Replay) Run() error { return r.RunUntil(math.MaxInt64) }

// World returns the world after the steps so far. To change it and still replay
// the rest, use [Replay.Fork].
func (r *Replay) World() *World { return r.reader.World() }

// Clone returns an independent replay at this point, for coming back to it. It
// reads the rest from the same recording in from.
func (r *Replay) Clone(from io.ReaderAt) *Replay {
	return &Replay{r.reader.Clone(from, (*World).Clone)}
}

// Hashes returns how many recorded hashes have matched so far, and how many could
// not be checked because a release that hashes differently wrote them.
func (r *Replay) Hashes() (checked, unchecked int) { return r.reader.Hashes() }

// Fork returns an independent world at this point. changed may give other Rules,
// as for [Restore], another MaxEggs, and a Seed for fresh dice. A zero field
// keeps its recorded value. The map, teams and dialect cannot change, and Slots
// matters only at the start of a game.
func (r *Replay) Fork(changed Config) (*World, error) {
	w := r.World()
	sameName := func(name string, t *team) bool { return name == t.name }
	if cmp.Or(changed.Width, w.torus.Width) != w.torus.Width || cmp.Or(changed.Height, w.torus.Height) != w.torus.Height ||
		cmp.Or(changed.Dialect, w.dialect) != w.dialect || changed.Teams != nil && !slices.EqualFunc(changed.Teams, w.teams, sameName) {
		return nil, fmt.Errorf("%w: a fork cannot change the map, the teams or the dialect", ErrBadConfig)
	}
	var save bytes.Buffer
	if err := w.Save(&save); err != nil {
		return nil, err
	}
	fork, err := restore(Config{Rules: changed.Rules, MaxEggs: cmp.Or(changed.MaxEggs, w.maxEggs)}, &save)
	if err != nil {
		return nil, fmt.Errorf("%w: the game does not fit the fork's rules: %w", ErrBadConfig, err)
	}
	if changed.Seed != 0 {
		fork.Reseed(changed.Seed)
	}
	return fork, nil
}
