// Package savefile opens the file in which a program records its world.
package savefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/agentworlds/agentworlds/internal/atomicfile"
	"github.com/agentworlds/agentworlds/internal/recording"
)

// A Recording is a recording's file, locked and open for appending.
type Recording struct {
	*os.File
	unlock func() error
}

// OpenRecording opens the file that a -record flag names, for the world of that
// name. Only its owner can read the file, since a recording holds the dice.
//
// An existing file must be a recording of the same world. The new game is added
// to it as another segment, after removing a last line that a crash cut short.
func OpenRecording(ctx context.Context, path, world string) (*Recording, error) {
	unlock, err := atomicfile.Lock(ctx, path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, errors.Join(err, unlock())
	}
	r := &Recording{File: file, unlock: unlock}
	if err := r.prepareToAppend(world); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot record in %s: %w", path, err), r.Close())
	}
	return r, nil
}

// Close syncs the file, closes it and releases its lock.
func (r *Recording) Close() error { return errors.Join(r.Sync(), r.File.Close(), r.unlock()) }

func (r *Recording) prepareToAppend(world string) error {
	info, err := r.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	if info.Size() > 0 {
		header, err := recording.ReadHeader(r.File)
		if err != nil {
			return fmt.Errorf("it exists, and is not a recording (%w)", err)
		}
		if header.World != world {
			return fmt.Errorf("it is a recording of %.40q", header.World)
		}
	}
	end, err := r.endOfLastLine(info.Size())
	if err != nil {
		return err
	}
	_ = r.Chmod(0o600) // FAT has no permissions to set
	_, err = r.Seek(end, io.SeekStart)
	return errors.Join(err, r.Truncate(end))
}

// endOfLastLine returns the offset just after the last line break, or 0.
func (r *Recording) endOfLastLine(size int64) (int64, error) {
	buffer := make([]byte, 64<<10)
	for end := size; end > 0; {
		start := max(0, end-int64(len(buffer)))
		chunk := buffer[:end-start]
		if _, err := r.ReadAt(chunk, start); err != nil {
			return 0, err
		}
		if i := bytes.LastIndexByte(chunk, '\n'); i >= 0 {
			return start + int64(i) + 1, nil
		}
		end = start
	}
	return 0, nil
}
