// Package fileformat holds the checks that every stored format shares.
package fileformat

import (
	"errors"
	"fmt"
)

// TrimBOM removes the UTF-8 byte-order mark that some editors put at the start of text.
func TrimBOM[T ~string | ~[]byte](text T) T {
	const mark = "\ufeff"
	if len(text) >= len(mark) && string(text[:len(mark)]) == mark {
		return text[len(mark):]
	}
	return text
}

// CheckVersion returns an error unless version is from 1 to newest.
func CheckVersion(version, newest int) error {
	switch {
	case version < 1:
		return errors.New("it has no version")
	case version > newest:
		return fmt.Errorf("version %d is newer than this library's %d: upgrade the library", version, newest)
	}
	return nil
}

// A Header names a file's format and version. Embed it in the file's top-level struct.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Check returns an error unless h names format, in a version from 1 to newest.
//
// decodeErr is the error from decoding the file. It is returned only if the
// header does not explain it, since a newer version may fail to decode.
func (h Header) Check(format string, newest int, decodeErr error) error {
	switch {
	case h.Format == "" && decodeErr != nil:
		return decodeErr
	case h.Format != format:
		return fmt.Errorf("its format is %.40q, not %q", h.Format, format)
	case h.Version > newest || decodeErr == nil:
		return CheckVersion(h.Version, newest)
	}
	return decodeErr
}
