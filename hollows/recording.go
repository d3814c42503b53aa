package hollows

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"math"
	"time"

	"github.com/agentworlds/agentworlds/combat"
	"github.com/agentworlds/agentworlds/internal/recording"
)

// The errors of a [Replay].
var (
	// ErrBadRecording means that a file is not a recording of The Hollows, or is damaged.
	ErrBadRecording = recording.ErrBad
	// ErrDiverged means that a replay did not reach the recorded state.
	ErrDiverged = recording.ErrDiverged
	// ErrMissingCode means that a recording needs host code that was not supplied.
	ErrMissingCode = recording.ErrMissingCode
)

func recordingSpec() recording.Spec[*World, Input] {
	return recording.Spec[*World, Input]{
		World:       "hollows",
		HashVersion: 1,
		Now:         func(w *World) int64 { return w.head.Time },
		Time:        func(in Input) int64 { return in.At.UnixMilli() },
		IsAdvance:   func(in Input) bool { return in.Kind == InputAdvance },
		Shorten:     func(_ *World, _ Input, limit int64) Input { return Input{At: gameTime(limit), Kind: InputAdvance} },
	}
}

// recordedRules is the part of a [Config] that a save does not hold. A time of 0 is off.
type recordedRules struct {
	RoundTimeoutMs int64    `json:"roundTimeoutMs"`
	CooldownMs     int64    `json:"cooldownMs"`
	Content        *Content `json:"content"`
}

func (w *World) recordedRules() recordedRules {
	return recordedRules{RoundTimeoutMs: w.roundMs, CooldownMs: w.cooldownMs, Content: w.configContent}
}

func (r recordedRules) config() Config {
	duration := func(ms int64) time.Duration { return cmp.Or(time.Duration(ms)*time.Millisecond, -1) }
	return Config{Content: r.Content, RoundTimeout: duration(r.RoundTimeoutMs), Cooldown: duration(r.CooldownMs)}
}

// A Recorder writes a world's recording. It must not be used while another
// goroutine uses the world. A write error does not stop play: the recording
// ends there, and Flush and Close return the error.
type Recorder struct {
	writer *recording.Writer[*World, Input]
}

// Record writes the world's content, settings and state as JSON Lines, and then
// every input that it accepts, until the Recorder is closed. Several may be open
// at once. A recording holds the dice: keep it from players.
func (w *World) Record(to io.Writer) (*Recorder, error) {
	spec := recordingSpec()
	// Merged into one, advances over a long enough time would set the clock.
	spec.CanReplace = func(_, next Input) bool { return next.At.UnixMilli()-w.idleSince <= maxStepMs }
	writer, err := w.recorders.Start(to, spec, w, w.recordedRules(), hostNeeds(extensionNeeds(w.extensions), w.scripts()))
	if err != nil {
		return nil, err
	}
	return &Recorder{writer}, nil
}

// Flush writes out every input so far.
func (r *Recorder) Flush() error { return r.writer.Flush() }

// Close ends the recording with a hash, and flushes it. It does not close the writer.
func (r *Recorder) Close() error { return r.writer.Close() }

// Size returns the length of the recording in bytes, flushed or not.
func (r *Recorder) Size() int64 { return r.writer.Size() }

// Hash returns a digest of the whole state, as recordings hold it.
func (w *World) Hash() (string, error) {
	hash, _, err := recording.Hash(w)
	return hash, err
}

// A Replay plays a recording again, one line at a time, and checks its hashes.
type Replay struct {
	reader *recording.Reader[*World, Input, Result]
}

// A Step is one line of a recording, replayed.
type Step struct {
	Line int // from 1
	// NewSegment is set where the recording starts again from a save, as after a
	// restart. [Replay.World] is then a new world, and Input and Result are zero.
	NewSegment bool
	// Input has the agent's Name filled in, if it is about one.
	Input  Input
	Result Result
}

// NewReplay reads the start of a recording. The replay uses the recorded content
// and settings, not today's defaults. From host it takes only code: the scripts of its
// Content, and the Extensions that the recording names. It fails with
// [ErrMissingCode] if it lacks one.
func NewReplay(from io.Reader, host Config) (*Replay, error) {
	restore := func(header recording.Header) (*World, error) { return restoreSegment(header, host) }
	reader, err := recording.NewReader[*World, Input, Result](from, recordingSpec(), restore)
	if err != nil {
		return nil, err
	}
	return &Replay{reader}, nil
}

func restoreSegment(header recording.Header, host Config) (*World, error) {
	var scripts map[string]combat.Script
	if host.Content != nil {
		scripts = host.Content.Combat.Scripts
	}
	if err := header.CheckNeeds(hostNeeds(extensionNeeds(host.Extensions), scripts)); err != nil {
		return nil, err
	}
	var rules recordedRules
	if err := json.Unmarshal(header.Rules, &rules); err != nil {
		return nil, err
	}
	if rules.Content == nil {
		return nil, errors.New("its rules have no content")
	}
	cfg := rules.config()
	cfg.Content = cfg.Content.withScripts(scripts)
	cfg.Extensions, cfg.OnExtensionError = neededExtensions(header, host.Extensions), host.OnExtensionError
	return Restore(cfg, bytes.NewReader(header.Start))
}

// Next replays one step. At the end it returns [io.EOF].
func (r *Replay) Next() (Step, error) { return r.step(r.reader.Next()) }

// NextBy is [Replay.Next] for steps up to a game time. It plays only the first
// part of an advance that ends later, and returns [io.EOF] when no step is left
// by that time. A later call goes on from there.
func (r *Replay) NextBy(limit time.Time) (Step, error) {
	return r.step(r.reader.NextBy(limit.UnixMilli()))
}

func (r *Replay) step(s recording.Step[Input, Result], err error) (Step, error) {
	if in := &s.Input; in.Kind == InputAct || in.Kind == InputRequest {
		in.Name = r.World().agents[in.Agent-1].Name
	}
	return Step(s), err
}

// RunUntil replays up to a game time, or to the end if that comes first.
func (r *Replay) RunUntil(limit time.Time) error { return r.reader.RunUntil(limit.UnixMilli()) }

// Run replays to the end.
func (r *Replay) Run() error { return r.reader.RunUntil(math.MaxInt64) }

// World returns the world after the steps so far. Changing it makes the replay
// diverge: use [Replay.Fork] to play on.
func (r *Replay) World() *World { return r.reader.World() }

// Clone returns an independent replay at this point, for coming back to it. It
// reads the rest from the same recording in from.
func (r *Replay) Clone(from io.ReaderAt) *Replay {
	return &Replay{r.reader.Clone(from, (*World).Clone)}
}

// Hashes returns how many hashes have matched so far, and how many were written
// by a version of the library that hashes differently.
func (r *Replay) Hashes() (checked, unchecked int) { return r.reader.Hashes() }

// Fork returns an independent world at this point of the replay. A zero field of
// changed keeps its recorded value. New content applies as in [Restore], a Seed as in
// [World.Reseed], and a Start as in [World.SetClock].
func (r *Replay) Fork(changed Config) (*World, error) {
	var save bytes.Buffer
	from := r.World()
	if changed.Content != nil {
		from = from.Clone()
		from.live = liveContent{} // the new content takes the place of live changes too
	}
	if err := from.Save(&save); err != nil {
		return nil, err
	}
	recorded := r.World().recordedRules().config()
	if changed.Content != nil && len(changed.Content.Combat.Scripts) == 0 {
		changed.Content = changed.Content.withScripts(r.World().scripts())
	}
	if changed.Extensions == nil {
		changed.Extensions = r.World().extensions
	}
	if changed.OnExtensionError == nil {
		changed.OnExtensionError = r.World().onExtensionError
	}
	fork, err := Restore(Config{
		Extensions: changed.Extensions, OnExtensionError: changed.OnExtensionError,

		Content:      cmp.Or(changed.Content, recorded.Content),
		RoundTimeout: cmp.Or(changed.RoundTimeout, recorded.RoundTimeout),
		Cooldown:     cmp.Or(changed.Cooldown, recorded.Cooldown),
	}, &save)
	if err != nil {
		return nil, err
	}
	if changed.Seed != 0 {
		fork.Reseed(changed.Seed)
	}
	if !changed.Start.IsZero() {
		fork.SetClock(changed.Start)
	}
	return fork, nil
}
