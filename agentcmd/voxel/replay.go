package voxel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/internal/recording"
)

var (
	// ErrBadRecording reports a file that is damaged, or is not a recording of this world.
	ErrBadRecording = recording.ErrBad
	// ErrDiverged reports a replay that did not reach the recorded state.
	ErrDiverged = recording.ErrDiverged
	// ErrMissingCode reports command types that a recording needs and the host did not supply.
	ErrMissingCode = recording.ErrMissingCode
)

// A Replay plays a recording back, and checks its hashes. It holds one line in
// memory at a time. After an error, every later step returns the same error.
type Replay struct {
	reader *recording.Reader[*World, Input, Report]
}

// A Step is one line of a recording, replayed.
type Step struct {
	// Line is the number of the line, from 1.
	Line int
	// NewSegment says that the line is a header, such as a restart writes.
	// [Replay.World] is then a new world, and Input and Report are zero.
	NewSegment bool
	Input      Input
	Report     Report
}

// NewReplay opens what [World.Record] wrote. The rules come from the recording.
// Of host it uses only Agents.Commands, and MaxChunks, which does not affect play.
func NewReplay(from io.Reader, host Config) (*Replay, error) {
	reader, err := recording.NewReader(from, recordingSpec(), func(header recording.Header) (*World, error) {
		if err := header.CheckNeeds(hostCode(host.Agents.Commands)); err != nil {
			return nil, err
		}
		var rules recordedRules
		if err := json.Unmarshal(header.Rules, &rules); err != nil {
			return nil, fmt.Errorf("rules: %w", err)
		}
		if rules.MaxAgents == 0 || rules.MaxEdits == 0 || rules.MaxDrops == 0 {
			return nil, errors.New("rules: maxAgents, maxEdits or maxDrops is missing")
		}
		return Restore(Config{
			Agents: agentcmd.Config{Rules: &rules.Agents, Catalog: &rules.Catalog, Commands: host.Agents.Commands, MaxAgents: rules.MaxAgents},
			Drops:  &rules.Drops, MaxChunks: host.MaxChunks, MaxEdits: rules.MaxEdits, MaxDrops: rules.MaxDrops,
		}, bytes.NewReader(header.Start))
	})
	if err != nil {
		return nil, err
	}
	return &Replay{reader}, nil
}

// Next replays the next line. At the end it returns [io.EOF].
func (r *Replay) Next() (Step, error) { return r.NextBy(math.MaxInt64) }

// NextBy is [Replay.Next] up to a game time. Of an advance that ends later, it
// replays the steps that end by then. It returns [io.EOF] when nothing is left by
// that time, and a call with a later time goes on.
func (r *Replay) NextBy(t time.Duration) (Step, error) {
	step, err := r.reader.NextBy(int64(t))
	return Step{step.Line, step.NewSegment, step.Input, step.Result}, err
}

// RunUntil replays everything up to a game time, or to the end if that comes first.
func (r *Replay) RunUntil(t time.Duration) error { return r.reader.RunUntil(int64(t)) }

// Run replays to the end.
func (r *Replay) Run() error { return r.RunUntil(math.MaxInt64) }

// World returns the world as it is so far. It is for reading: to change it, fork.
func (r *Replay) World() *World { return r.reader.World() }

// Clone returns an independent replay at this point, for coming back to it. It
// reads the rest from the same recording in from.
func (r *Replay) Clone(from io.ReaderAt) *Replay {
	return &Replay{r.reader.Clone(from, func(w *World) *World {
		clone := w.Clone()
		clone.terrain.clearCache() // a clone that is kept for later should be small
		return clone
	})}
}

// Hashes returns how many hashes have matched so far, and how many were written
// by a version of the library that hashes differently, and so were not checked.
func (r *Replay) Hashes() (checked, unchecked int) { return r.reader.Hashes() }

// Fork returns an independent copy of the world as it is so far, under the fields
// that changed sets. Those that it leaves zero stay as recorded. A Seed is applied
// as by [World.Reseed], and the Terrain cannot be changed.
func (r *Replay) Fork(changed Config) (*World, error) {
	w := r.World()
	if terrain := w.terrain.generator.name; changed.Terrain != "" && changed.Terrain != terrain {
		return nil, fmt.Errorf("%w: a fork cannot change the terrain from %s", agentcmd.ErrBadConfig, terrain)
	}
	cfg := w.config
	cfg.Agents.Rules = cmp.Or(changed.Agents.Rules, cfg.Agents.Rules)
	cfg.Agents.Catalog = cmp.Or(changed.Agents.Catalog, cfg.Agents.Catalog)
	cfg.Agents.MaxAgents = cmp.Or(changed.Agents.MaxAgents, cfg.Agents.MaxAgents)
	if changed.Agents.Commands != nil {
		cfg.Agents.Commands = changed.Agents.Commands
	}
	cfg.Drops = cmp.Or(changed.Drops, cfg.Drops)
	cfg.MaxChunks = cmp.Or(changed.MaxChunks, cfg.MaxChunks)
	cfg.MaxEdits = cmp.Or(changed.MaxEdits, cfg.MaxEdits)
	cfg.MaxDrops = cmp.Or(changed.MaxDrops, cfg.MaxDrops)

	var state bytes.Buffer
	if err := w.Save(&state); err != nil {
		return nil, err
	}
	fork, err := Restore(cfg, &state)
	if err == nil && changed.Seed != 0 && changed.Seed != fork.Seed() {
		fork.Reseed(changed.Seed)
	}
	return fork, err
}
