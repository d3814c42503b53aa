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

// CheckRecording returns an error if the file could not be opened by [OpenRecording]
// even with its lock free. It makes a missing file, and changes no other.
func CheckRecording(path, world string) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := checkedSize(file, world); err != nil {
		return fmt.Errorf("cannot record in %s: %w", path, err)
	}
	return nil
}

// Close syncs the file, closes it and releases its lock.
func (r *Recording) Close() error { return errors.Join(r.Sync(), r.File.Close(), r.unlock()) }

// checkedSize returns the size of a file that is empty or is a recording of world.
func checkedSize(file *os.File, world string) (int64, error) {
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	if !info.Mode().IsRegular() {
		return 0, errors.New("it is not a regular file")
	}
	if info.Size() > 0 {
		header, err := recording.ReadHeader(file)
		if err != nil {
			return 0, fmt.Errorf("it exists, and is not a recording (%w)", err)
		}
		if header.World != world {
			return 0, fmt.Errorf("it is a recording of %.40q", header.World)
		}
	}
	return info.Size(), nil
}

func (r *Recording) prepareToAppend(world string) error {
	size, err := checkedSize(r.File, world)
	if err != nil {
		return err
	}
	end, err := r.endOfLastLine(size)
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
