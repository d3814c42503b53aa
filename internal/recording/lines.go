package recording

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// MaxLineBytes limits a line. Only a header, which holds a save, comes near it.
const MaxLineBytes = 1 << 30

// A line is any line of a recording, decoded.
type line[I any] struct {
	Header
	hashLine
	inputLine[I]
	CommitLine
}

// lineReader decodes the lines of a recording, one at a time.
type lineReader[I any] struct {
	from   *bufio.Reader
	number int   // of the line last read, from 1
	offset int64 // of the next line
}

func newLineReader[I any](from io.Reader) lineReader[I] {
	return lineReader[I]{from: bufio.NewReaderSize(from, 64<<10)}
}

// next returns the next line that is not blank, or io.EOF. It ignores a last
// line that was cut short, as by a crash in the middle of a write.
func (r *lineReader[I]) next() (line[I], error) {
	for {
		text, err := r.readLine()
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return line[I]{}, err
		}
		text = bytes.TrimSpace(fileformat.TrimBOM(text))
		if last && !json.Valid(text) {
			return line[I]{}, io.EOF
		}
		if len(text) > 0 {
			return r.decode(text)
		}
	}
}

func (r *lineReader[I]) decode(text []byte) (l line[I], err error) {
	err = json.Unmarshal(text, &l)
	switch {
	case l.Format != "":
		err = l.Check(Format, Version, err)
	case err == nil && l.Input == nil && l.Hash == "" && l.Commit == nil:
		err = errors.New("it is not a header, an input or a hash")
	}
	if err != nil {
		return l, fmt.Errorf("line %d: %w: %w", r.number, ErrBad, err)
	}
	return l, nil
}

// header returns the first line, which must be a header.
func (r *lineReader[I]) header() (Header, error) {
	l, err := r.next()
	if errors.Is(err, io.EOF) || err == nil && l.Format == "" {
		err = fmt.Errorf("%w: it does not begin with a whole header", ErrBad)
	}
	return l.Header, err
}

// readLine returns bytes that are valid until its next call.
func (r *lineReader[I]) readLine() ([]byte, error) {
	r.number++
	var long []byte
	for {
		part, err := r.from.ReadSlice('\n')
		r.offset += int64(len(part))
		switch full := errors.Is(err, bufio.ErrBufferFull); {
		case len(long)+len(part) > MaxLineBytes:
			return nil, fmt.Errorf("line %d: %w: it is longer than the limit of 1 GiB", r.number, ErrBad)
		case full:
			long = append(long, part...)
		case long == nil:
			return part, err
		default:
			return append(long, part...), err
		}
	}
}

// ReadHeader returns the first header of any world's recording. It may read past it.
func ReadHeader(from io.Reader) (Header, error) {
	lines := newLineReader[json.RawMessage](from)
	return lines.header()
}

// Closed reports whether a recording of this size ends with a hash, as only
// [Writer.Close] leaves it.
func Closed(from io.ReaderAt, size int64) (bool, error) {
	tail := make([]byte, min(size, 4<<10))
	if n, err := from.ReadAt(tail, size-int64(len(tail))); n < len(tail) {
		return false, err
	}
	tail = bytes.TrimSpace(tail)
	var last hashLine
	return json.Unmarshal(tail[bytes.LastIndexByte(tail, '\n')+1:], &last) == nil && last.Hash != "", nil
}
