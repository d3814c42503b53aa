// Package jsonfile reads JSON files that people write. It forgives what an
// editor adds (a byte-order mark, CRLF), the letter case of field names, and
// 20.0 for 20. It refuses what encoding/json lets pass (unknown fields, repeated
// keys, null for a number), and each refusal gives the line and the path.
package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// The limits on a file.
const (
	MaxBytes = 4 << 20
	MaxDepth = 32
)

// ErrTooLarge reports a file of more than [MaxBytes].
var ErrTooLarge = errors.New("the file is larger than the limit of " + strconv.Itoa(MaxBytes>>20) + " MiB")

// An Error is a fault at one place in a file.
type Error struct {
	Line int    // from 1
	Path string // such as mobs[gate_rat].drops[0].item; empty at the top level
	Err  error
}

func (e *Error) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	}
	return fmt.Sprintf("line %d: %s: %v", e.Line, e.Path, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// A Format describes a kind of file. The zero value is plain, strict JSON.
type Format struct {
	// Version is the newest version understood. If it is not 0, the top-level
	// object may have a "version", which is checked first and not decoded.
	Version int

	// Keys maps the path of a list of structs to the string field that
	// identifies its entries, in any letter case. An entry in the file is decoded
	// onto the existing one with that key, or else appended. A key of several
	// fields is written with commas between their names.
	Keys map[string]string

	// EmptyClears lists the paths in Keys at which an empty list removes every
	// entry. At the others it changes nothing.
	EmptyClears []string
}

// Decode reads one JSON value onto what v points to. What the file leaves out
// keeps its value, at any depth; a list that is not in Keys is replaced whole.
// After an error, v may be partly written.
func (f Format) Decode(r io.Reader, v any) error {
	data, err := io.ReadAll(io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return err
	}
	if len(data) > MaxBytes {
		return ErrTooLarge
	}
	d := decoder{format: f, data: fileformat.TrimBOM(data)}
	root, err := d.parse()
	if err != nil {
		return err
	}
	if f.Version != 0 {
		if err := d.takeVersion(root, f.Version); err != nil {
			return err
		}
	}
	return d.decode(root, "", reflect.ValueOf(v).Elem())
}

type decoder struct {
	format Format
	data   []byte
}

// takeVersion checks the version and removes it from root.
func (d *decoder) takeVersion(root *node, newest int) error {
	n := root.member("version")
	if n == nil {
		return nil
	}
	var version int
	if err := d.decode(n, "version", reflect.ValueOf(&version).Elem()); err != nil {
		return err
	}
	if version < 1 || version > newest {
		return d.errorf(n.offset, "version", "this release cannot read version %d; the newest it knows is %d", version, newest)
	}
	root.children = slices.DeleteFunc(root.children, func(child *node) bool { return child == n })
	if again := root.member("version"); again != nil {
		return d.errorf(again.offset, "version", "given twice; keep one")
	}
	return nil
}

func (d *decoder) errorf(offset int, path, format string, args ...any) error {
	line := 1 + bytes.Count(d.data[:offset], []byte("\n"))
	return &Error{Line: line, Path: path, Err: fmt.Errorf(format, args...)}
}

func join(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }
