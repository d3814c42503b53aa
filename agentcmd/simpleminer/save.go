package simpleminer

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/agentcmd"
	"github.com/agentworlds/agentworlds/agentcmd/minertools"
	"github.com/agentworlds/agentworlds/agentcmd/voxel"
	"github.com/agentworlds/agentworlds/internal/atomicfile"
	"github.com/agentworlds/agentworlds/internal/journal"
	"github.com/agentworlds/agentworlds/internal/recording"
)

// Errors of a game that is kept in a file.
var (
	// ErrLocked means that another game has the file open.
	ErrLocked = atomicfile.ErrLocked
	// ErrWrite means that the file could not be written, which stops the game. A
	// call that returns it may or may not be in the file.
	ErrWrite = journal.ErrWrite
)

// Open returns the game in the file at path, or a new one if there is no file,
// and keeps it there. Each change is written before its call returns, so it
// survives the death of the process, and is synced to disk within a second.
//
// The file is locked until the game is closed, by [Game.Run] or [Game.Close]. Open
// waits 2 seconds for the lock, and then returns [ErrLocked].
func Open(ctx context.Context, path string, config Config) (*Game, error) {
	file, contents, err := journal.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	var g *Game
	if contents == nil {
		g, err = New(config)
	} else {
		g, err = restore(config, contents)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close(nil))
	}
	g.mu.Lock()
	g.file = file
	err = file.Start(func(to io.Writer) (journal.Recorder, []json.RawMessage, error) {
		recorder, err := g.world.Record(to)
		return recorder, g.toolStateLocked().notes(), err
	})
	g.mu.Unlock()
	if err != nil {
		return nil, g.Close() // which returns err
	}
	return g, nil
}

// Restore returns the game that [Game.Save] wrote, with its commands as far as
// they had got. The seed and terrain come from the save; see [voxel.Restore]. It
// also reads a copy of the file of a game from [Open], made at any moment.
func Restore(config Config, from io.Reader) (*Game, error) {
	contents, err := io.ReadAll(from)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", agentcmd.ErrBadSave, err)
	}
	return restore(config, contents)
}

func restore(config Config, contents []byte) (*Game, error) {
	save, notes, err := journal.Recover(contents, func(from io.Reader) (recording.Saver, error) {
		replay, err := voxel.NewReplay(from, config.World)
		if err != nil {
			return nil, err
		}
		err = replay.Run()
		return replay.World(), err
	})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", agentcmd.ErrBadSave, err)
	}
	world, err := voxel.Restore(config.World, bytes.NewReader(save))
	if err != nil {
		return nil, err
	}
	state, err := decodeToolState(save, notes)
	if err != nil {
		return nil, fmt.Errorf("%w: receipts or owners: %w", agentcmd.ErrBadSave, err)
	}
	return newGame(world, state, config)
}

// Save writes the world, for [Restore] or [voxel.Restore], its agents' owners, and the
// results of the calls that had a request id. It writes from a copy, so a slow writer does
// not hold up the game. It leaves out the part of a step that [Game.Advance] has
// left over.
func (g *Game) Save(to io.Writer) error {
	g.mu.Lock()
	world, state := g.world.Clone(), g.toolStateLocked()
	g.mu.Unlock()
	return writeSave(to, world, state)
}

// A toolState is what the tools keep beside the world. Its fields are members of a save.
type toolState struct {
	Requests []minertools.Request `json:"receipts,omitempty"`
	Owners   []minertools.Owner   `json:"owners,omitempty"`
}

func (g *Game) toolStateLocked() toolState { return toolState{g.requests.All(), g.owners.All()} }

// writeSave writes the world's own save, with the members of state added.
func writeSave(to io.Writer, world *voxel.World, state toolState) error {
	if len(state.Requests)+len(state.Owners) == 0 {
		return world.Save(to)
	}
	var save bytes.Buffer
	object, err := json.Marshal(state)
	if err := errors.Join(err, world.Save(&save)); err != nil {
		return err
	}
	members := bytes.TrimSuffix(bytes.TrimSpace(save.Bytes()), []byte("}"))
	_, err = fmt.Fprintf(to, "%s,%s\n", members, object[1:])
	return err
}

// notes returns each request and each owner as a note of a commit.
func (s toolState) notes() (notes []json.RawMessage) {
	for _, r := range s.Requests {
		note, _ := json.Marshal(r) // cannot fail: Result is valid JSON
		notes = append(notes, note)
	}
	for _, owner := range s.Owners {
		note, _ := json.Marshal(owner) // cannot fail: it has a number and a string
		notes = append(notes, note)
	}
	return notes
}

// decodeToolState returns the entries in a save, and then those in notes.
func decodeToolState(save []byte, notes []json.RawMessage) (state toolState, err error) {
	if err := json.NewDecoder(bytes.NewReader(save)).Decode(&state); err != nil {
		return state, err
	}
	for _, text := range notes {
		var note struct {
			minertools.Request
			minertools.Owner
		}
		if err := json.Unmarshal(text, &note); err != nil {
			return state, err
		}
		if note.Agent != 0 {
			state.Owners = append(state.Owners, note.Owner)
		} else {
			state.Requests = append(state.Requests, note.Request)
		}
	}
	return state, nil
}
