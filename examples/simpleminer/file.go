package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/internal/atomicfile"
)

const savePeriod = 10 * time.Second

// claim locks the file at path and opens its game. It saves at once, so that a
// path which cannot be written is found before anyone plays. The caller must
// call release after the game has stopped, to save it and unlock the file.
func claim(ctx context.Context, path string, config simpleminer.Config) (game *simpleminer.Game, release func() error, err error) {
	if path == "" {
		game, err = simpleminer.New(config)
		return game, func() error { return nil }, err
	}
	unlock, err := atomicfile.Lock(ctx, path)
	if errors.Is(err, atomicfile.ErrLocked) {
		err = fmt.Errorf("%w: stop the other simpleminer, or give this one another -world file", err)
	}
	if err != nil {
		return nil, nil, err
	}
	game, restored, err := open(path, config)
	if err == nil {
		err = save(game, path)
	}
	if err != nil {
		return nil, nil, errors.Join(err, unlock())
	}
	message := "made a new world"
	if restored {
		message = "restored the world"
	}
	absolute, _ := filepath.Abs(path) // only for the log
	slog.Info(message, "file", absolute, "seed", seedOf(game), "agents", len(game.Agents()))
	return game, func() error { return errors.Join(save(game, path), unlock()) }, nil
}

// open restores the game at path, or makes a new one. It writes nothing.
func open(path string, config simpleminer.Config) (game *simpleminer.Game, restored bool, err error) {
	file, err := os.Open(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		game, err = simpleminer.New(config)
		return game, false, err
	}
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	if game, err = simpleminer.Restore(config, file); err != nil {
		return nil, false, fmt.Errorf("%s: %w", path, err)
	}
	if wanted := config.World.Seed; wanted != 0 && wanted != seedOf(game) {
		return nil, false, fmt.Errorf("%s holds a world of seed %d: leave out -seed, or name another file", path, seedOf(game))
	}
	return game, true, nil
}

// check returns the game that claim would, and finds the same faults in the
// file, without locking or changing it.
func check(path string, config simpleminer.Config) (*simpleminer.Game, error) {
	game, _, err := open(path, config)
	if err == nil && path != "" {
		err = atomicfile.CheckWritable(path)
	}
	return game, err
}

// save leaves the old file or the new one, however the program ends. With no path it does nothing.
func save(game *simpleminer.Game, path string) error {
	if path == "" {
		return nil
	}
	var world bytes.Buffer
	if err := game.Save(&world); err != nil {
		return err
	}
	return atomicfile.Write(path, world.Bytes(), 0o600)
}

func autosave(ctx context.Context, game *simpleminer.Game, path string) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(savePeriod):
		}
		if err := save(game, path); err != nil {
			slog.Error("the world was not saved, and the game goes on", "error", err)
		}
	}
}
