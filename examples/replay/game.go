package main

import (
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/internal/recording"
)

// A game is a replay of one of the worlds. Its times are in the world's own unit.
type game interface {
	// next replays one step that ends by the time limit, or returns io.EOF.
	next(limit int64) (step, error)
	parseTime(text string) (int64, error)
	formatTime(at int64) string
	now() int64
	world() world
	Hashes() (checked, unchecked int)
}

type world interface {
	Save(to io.Writer) error
	Hash() (string, error)
}

// A step is one line of the recording, as rows of the transcript.
type step struct {
	line       int
	newSegment bool
	rows       []row
}

type row struct {
	at   int64
	text string
	// agents holds every name and id by which -agent selects the row.
	agents []string
}

const newSegmentText = "The recording starts again here, from a save."

func inputText(input fmt.Stringer) string { return "> " + input.String() }

// openGame starts a replay of whichever world the recording is of.
func openGame(file io.ReadSeeker) (game, error) {
	header, err := recording.ReadHeader(file)
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	switch header.World {
	case "hollows":
		return openHollows(file)
	case "zappy":
		return openZappy(file)
	case "simpleminer":
		return openSimpleMiner(file)
	}
	return nil, unknownWorld(header.World)
}

func unknownWorld(name string) error {
	return fmt.Errorf("it is a recording of an unknown world, %.40q", name)
}
