package arena

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/internal/journal"
	"github.com/agentworlds/agentworlds/internal/recording"
	"github.com/agentworlds/agentworlds/zappy"
)

// Save writes the current game, for [Restore] or [zappy.Restore]. It writes
// from a copy, so a slow writer does not hold up the game.
// It also works after the arena and its adapters have stopped.
func (a *Arena) Save(to io.Writer) error {
	var snapshot *zappy.World
	a.View(func(w *zappy.World) { snapshot = w.Clone() })
	return snapshot.Save(to)
}

// Restore returns an arena with the game that [Arena.Save] wrote, or that is in
// a file of [Open]'s. The map, teams and dialect are the save's, for later games
// too; see [zappy.Restore]. Time stands still until the first player joins.
//
// The saved players are detached, so clients take them over before any egg is
// used; see [zappy.World.Join]. While a player finishes what it was doing, its
// [Seat.Act] waits.
func Restore(config Config, from io.Reader) (*Arena, error) {
	contents, err := io.ReadAll(from)
	if err == nil {
		contents, _, err = journal.Recover(contents, replayLog)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", zappy.ErrBadSave, err)
	}
	world, err := zappy.Restore(config.World, bytes.NewReader(contents))
	if err != nil {
		return nil, err
	}
	world.DetachAll()
	return newArena(world, 0, config)
}

func replayLog(log io.Reader) (recording.Saver, error) {
	replay, err := zappy.NewReplay(log)
	if err != nil {
		return nil, err
	}
	err = replay.Run()
	return replay.World(), err
}

// Open returns an arena that keeps its game in the file at path: as [Restore]
// does if the file exists, and as [New] does if not. The file is private, and is
// locked until [Arena.Run] returns or [Arena.Close] is called.
//
// Each change is written before any reply or event tells of it, so it survives
// the end of the process at any moment. It is synced to disk within a second. If
// a write fails, the arena stops and Run returns [ErrWrite].
func Open(ctx context.Context, path string, config Config) (*Arena, error) {
	file, contents, err := journal.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	var a *Arena
	if contents == nil {
		a, err = New(config)
	} else if a, err = Restore(config, bytes.NewReader(contents)); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	if err == nil {
		a.file = file
		err = a.startLog()
	}
	if err != nil {
		_ = file.Close(nil) // only unlocks it
		return nil, err
	}
	return a, nil
}

// startLog replaces the arena's file, if it has one, with the current game.
func (a *Arena) startLog() error {
	if a.file == nil {
		return nil
	}
	world := a.game.Load().world
	return a.file.Start(func(to io.Writer) (journal.Recorder, []json.RawMessage, error) {
		recorder, err := world.Record(to)
		return recorder, nil, err
	})
}

// Close stops the arena, ends its recording, and leaves a plain save in the file
// of [Open]. Run does this as it returns, so only an arena that may never run
// needs it. Later calls return the same error.
func (a *Arena) Close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stop()
	return a.closeErr
}

// stop is Close for a caller that holds the mutex.
func (a *Arena) stop() {
	if errors.Is(a.lifecycle.Err(), ErrStopped) {
		return
	}
	a.lifecycle.Stop()
	a.timer.Stop()
	a.recording.close()
	g := a.game.Load()
	a.closeErr = a.file.Close(g.world.Save)
	close(a.stopped) // first, so that an Advance that the next line wakes can tell why
	g.close(ErrStopped)
}
