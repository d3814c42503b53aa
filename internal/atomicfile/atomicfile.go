// Package atomicfile replaces files atomically, and locks them.
//
// A file is written whole or not at all, and is on the disk when the call
// returns. A path that is a symbolic link stays one, and its target is written.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
)

// Write creates or replaces the file at path. A new file gets perm, less the
// umask, and an existing one keeps its permissions. A device or a pipe, such as
// /dev/stdout, is written to and not replaced.
func Write(path string, data []byte, perm fs.FileMode) error {
	old, err := os.Stat(path)
	if err != nil {
		return write(path, data, perm, os.Rename)
	}
	if !old.Mode().IsRegular() {
		return os.WriteFile(path, data, perm)
	}
	return write(path, data, old.Mode().Perm(), func(temp, target string) error {
		_ = os.Chmod(temp, old.Mode().Perm()) // undoes the umask; FAT has no permissions to set
		return os.Rename(temp, target)
	})
}

// Create is [Write] for a file that must never be replaced. If it exists, the
// error matches [fs.ErrExist]. Of processes that create it at once, one succeeds.
func Create(path string, data []byte, perm fs.FileMode) error {
	return write(path, data, perm, os.Link)
}

// CheckWritable reports whether [Write] could make a file at path. It leaves an
// existing file as it is.
func CheckWritable(path string) error {
	return write(path, nil, 0o600, func(_, _ string) error { return nil })
}

// RemoveTemps removes the temporary files that a process left beside path by
// dying in [Write]. The caller must hold the [Lock].
func RemoveTemps(path string) error {
	target, err := Resolve(path)
	if err != nil {
		return err
	}
	dir, name := filepath.Dir(target), filepath.Base(target)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if suffix, ok := strings.CutPrefix(entry.Name(), name); ok && tempSuffix.MatchString(suffix) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

var tempSuffix = regexp.MustCompile(`^\.[A-Z2-7]{8}\.tmp$`)

// write fills a temporary file beside the target, and calls publish to give it the target's name.
func write(path string, data []byte, perm fs.FileMode, publish func(temp, target string) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("saving %s: %w", path, err)
		}
	}()
	target, err := Resolve(path)
	if err != nil {
		return err
	}
	temp, err := os.OpenFile(target+"."+rand.Text()[:8]+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := publish(temp.Name(), target); err != nil {
		return err
	}
	return syncDir(filepath.Dir(target))
}

// syncDir makes a file's new name survive a power cut, where the system can.
func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}

// Resolve returns path with every symbolic link followed. The folder must exist,
// but unlike with [filepath.EvalSymlinks] the file need not.
func Resolve(path string) (string, error) {
	const maxLinks = 255
	for range maxLinks {
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, name)
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil // not a link
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link // Join would apply ".." before following links
		}
	}
	return "", errors.New("too many symbolic links")
}
