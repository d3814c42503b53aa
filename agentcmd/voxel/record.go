package voxel

import (
	"fmt"
	"io"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/internal/recording"
)

// recordedRules are the rules in a recording's header: all of a [Config] that
// affects play, and is neither code nor part of a save.
type recordedRules struct {
	Agents    agentcmd.Rules   `json:"agents"`
	Catalog   agentcmd.Catalog `json:"catalog"`
	Drops     DropRules        `json:"drops"`
	MaxAgents int              `json:"maxAgents"`
	MaxEdits  int              `json:"maxEdits"`
	MaxDrops  int              `json:"maxDrops"`
}

func recordingSpec() recording.Spec[*World, Input] {
	return recording.Spec[*World, Input]{
		World:       "simpleminer",
		HashVersion: 1,
		Now:         func(w *World) int64 { return int64(w.Now()) },
		Time:        func(in Input) int64 { return int64(in.At) },
		IsAdvance:   func(in Input) bool { return in.Kind == InputAdvance },
		CanReplace: func(previous, next Input) bool {
			return previous.Step == next.Step && previous.At/next.Step/stepsPerSpan == next.At/next.Step/stepsPerSpan
		},
		Shorten: func(w *World, advance Input, limit int64) Input {
			advance.At = w.Now()
			if end := time.Duration(limit); advance.Step > 0 && end > advance.At {
				advance.At += (end - advance.At).Truncate(advance.Step)
			}
			return advance
		},
	}
}

// hostCode names command types as a recording's header does.
func hostCode(commands []agentcmd.CommandType) (names []string) {
	for _, command := range commands {
		names = append(names, "command "+command.Name)
	}
	return names
}

// A Recorder writes a recording. It is part of its world, and so is not safe for
// concurrent use. After a write error it writes nothing more, and play goes on.
type Recorder struct {
	writer *recording.Writer[*World, Input]
}

// Record starts a recording, for [NewReplay]. It writes the state and the rules
// at once, and then buffers every input that the world accepts. The recording
// holds the seed, and so gives away all the terrain. Several may be open at once.
func (w *World) Record(to io.Writer) (*Recorder, error) {
	if w.stepping {
		return nil, fmt.Errorf("%w: a command cannot start a recording", ErrWrongTime)
	}
	cfg := w.config
	rules := recordedRules{*cfg.Agents.Rules, *cfg.Agents.Catalog, *cfg.Drops, cfg.Agents.MaxAgents, cfg.MaxEdits, cfg.MaxDrops}
	writer, err := w.recorders.Start(to, recordingSpec(), w, rules, hostCode(cfg.Agents.Commands))
	if err != nil {
		return nil, err
	}
	return &Recorder{writer}, nil
}

// Flush writes out every input so far. It returns the first write error, if any.
func (r *Recorder) Flush() error { return r.writer.Flush() }

// Close ends the recording with a hash of the state, and flushes it. It does not
// close the underlying writer.
func (r *Recorder) Close() error { return r.writer.Close() }

// Size returns the length of the recording in bytes, flushed or not.
func (r *Recorder) Size() int64 { return r.writer.Size() }

// Hash returns the hash of the state, as a recording holds it. It costs as much as a save.
func (w *World) Hash() (string, error) {
	hash, _, err := recording.Hash(w)
	return hash, err
}
