package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/agentworlds/agentworlds/agentcmd/simpleminer"
	"github.com/agentworlds/agentworlds/examples/internal/savefile"
	"github.com/agentworlds/agentworlds/internal/atomicfile"
)

// openGame opens the -record and -world files, and returns the game. closeGame
// saves the world and unlocks both.
func openGame(ctx context.Context, config simpleminer.Config) (game *simpleminer.Game, closeGame func() error, err error) {
	closeRecording := func() error { return nil }
	if *recordFile != "" {
		file, err := savefile.OpenRecording(ctx, *recordFile, "simpleminer")
		if err != nil {
			return nil, nil, err
		}
		config.Record, closeRecording = file, file.Close
	}
	if game, err = openWorld(ctx, *worldFile, config); err != nil {
		return nil, nil, errors.Join(err, closeRecording())
	}
	return game, func() error { return errors.Join(game.Close(), closeRecording()) }, nil
}

func openWorld(ctx context.Context, path string, config simpleminer.Config) (*simpleminer.Game, error) {
	if path == "" {
		return simpleminer.New(config)
	}
	message := "restored the world"
	if _, err := os.Stat(path); err != nil {
		message = "made a new world"
	}
	game, err := simpleminer.Open(ctx, path, config)
	if errors.Is(err, simpleminer.ErrLocked) {
		err = fmt.Errorf("%w: stop the other simpleminer, or give this one another -world file", err)
	}
	if err != nil {
		return nil, err
	}
	absolute, _ := filepath.Abs(path) // only for the log
	slog.Info(message, "file", absolute, "seed", game.Seed(), "agents", len(game.Agents()))
	return game, nil
}

// checkFiles reports faults in the -world and -record flags, without locking or
// changing a file. It returns a copy of the game.
func checkFiles(config simpleminer.Config) (*simpleminer.Game, error) {
	for _, path := range []string{*worldFile, *recordFile} {
		if path != "" {
			if err := atomicfile.CheckWritable(path); err != nil {
				return nil, err
			}
		}
	}
	if *worldFile != "" && filepath.Clean(*worldFile) == filepath.Clean(*recordFile) {
		return nil, errors.New("-world and -record must name different files")
	}
	return readWorld(*worldFile, config)
}

// readWorld returns a copy of the game at path, or a new game if there is none.
func readWorld(path string, config simpleminer.Config) (*simpleminer.Game, error) {
	file, err := os.Open(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		return simpleminer.New(config)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	game, err := simpleminer.Restore(config, file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if wanted := config.World.Seed; wanted != 0 && wanted != game.Seed() {
		return nil, fmt.Errorf("%s holds a world of seed %d: leave out -seed, or name another file", path, game.Seed())
	}
	return game, nil
}
