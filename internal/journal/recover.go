package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/internal/fileformat"
	"github.com/agentworlds/agentworlds/internal/recording"
)

// Recover turns the contents of a world's file into a save, and returns the notes
// of its commits, oldest first. It returns a plain save as it is. For a log it
// calls replay, which must replay a recording to its end and return the world.
func Recover(contents []byte, replay func(io.Reader) (recording.Saver, error)) (save []byte, notes []json.RawMessage, err error) {
	contents = fileformat.TrimBOM(contents)
	var header fileformat.Header
	_ = json.NewDecoder(bytes.NewReader(contents)).Decode(&header) // the caller reports a damaged save
	if header.Format != recording.Format {
		return contents, nil, nil
	}
	committed, offset, number := 0, 0, 0
	for line := range bytes.Lines(contents) {
		offset, number = offset+len(line), number+1
		var commit recording.CommitLine
		err := json.Unmarshal(line, &commit)
		// A crash can cut short only the last line. Any other may have been a commit.
		if err != nil && bytes.HasSuffix(line, []byte("\n")) && len(bytes.TrimSpace(line)) > 0 {
			return nil, nil, fmt.Errorf("line %d is damaged: %w", number, err)
		}
		if err == nil && commit.Commit != nil {
			committed, notes = offset, append(notes, commit.Commit...)
		}
	}
	if committed == 0 {
		return nil, nil, errors.New("it is a recording with no commit lines, so it cannot be resumed: replay it, and save the world at its end")
	}
	world, err := replay(bytes.NewReader(contents[:committed]))
	if err != nil {
		return nil, nil, fmt.Errorf("replaying the changes since its last save: %w", err)
	}
	var text bytes.Buffer
	err = world.Save(&text)
	return text.Bytes(), notes, err
}
