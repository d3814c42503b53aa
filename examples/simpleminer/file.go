package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"github.com/natefinch/atomic"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
)

const savePeriod = 10 * time.Second

// open restores the game at path, or starts one. It saves a new one at once, so
// that a path which cannot be written is found before anyone plays.
func open(path string, config simpleminer.Config) (*simpleminer.Game, error) {
	file, err := os.Open(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		game, err := simpleminer.New(config)
		if err != nil {
			return nil, err
		}
		return game, save(game, path)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	game, err := simpleminer.Restore(config, file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if wanted := config.World.Seed; wanted != 0 && wanted != seedOf(game) {
		return nil, fmt.Errorf("%s holds a world of seed %d: leave out -seed, or name another file", path, seedOf(game))
	}
	return game, nil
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
	if err := atomic.WriteFile(path, &world); err != nil {
		return fmt.Errorf("saving %s: %w", path, err)
	}
	return nil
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
