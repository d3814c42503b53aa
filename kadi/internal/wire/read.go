// Package wire reads and writes the JSON-RPC 2.0 messages that KADI is made of.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// MaxID is the longest id, as JSON text.
const MaxID = 256

// Errors of a message.
var (
	ErrSyntax   = errors.New("not JSON in UTF-8")
	ErrShape    = errors.New("not a JSON-RPC message")
	ErrTooLarge = errors.New("message too large")
)

// A Message is a request, a notification or a response. Its fields are JSON,
// except for Method, and are nil if absent.
type Message struct {
	ID, Method, Params, Result, Error []byte

	// Err says why the message cannot be used. Only ID, Method and the requestId
	// of Params are then set, so that the error can be sent to whoever waits.
	Err error
}

// A Reader reads messages into one buffer.
type Reader struct {
	MaxBytes int
	MaxDepth int

	buffer  bytes.Buffer
	limited io.LimitedReader
}

// maxIdleBuffer is the most memory that a Reader holds between messages.
const maxIdleBuffer = 64 << 10

// Release invalidates the last message, so that a large one is not held
// while the connection is idle.
func (r *Reader) Release() {
	if r.buffer.Cap() > maxIdleBuffer {
		r.buffer = bytes.Buffer{}
	}
}

// Read reads all of source as one message, which is valid until the next Read.
// An error is the source's.
func (r *Reader) Read(source io.Reader) (Message, error) {
	r.buffer.Reset()
	r.limited = io.LimitedReader{R: source, N: int64(r.MaxBytes) + 1}
	if _, err := r.buffer.ReadFrom(&r.limited); err != nil {
		return Message{}, err
	}
	var (
		m    Message
		text = r.buffer.Bytes()
	)
	if len(text) <= r.MaxBytes {
		if m = parse(text, r.MaxDepth); m.Err == nil {
			return m, nil
		}
	}
	var s idScanner
	_, _ = s.Write(text)
	if m.Err == nil {
		m.Err = fmt.Errorf("%w: the limit is %d bytes", ErrTooLarge, r.MaxBytes)
		if _, err := io.Copy(&s, source); err != nil {
			return Message{}, err
		}
	}
	s.found.Err = m.Err
	return s.found, nil
}

// Valid reports whether text is JSON that may go in a WebSocket text frame.
// Peers close a connection that brings them invalid UTF-8.
func Valid(text []byte) bool { return utf8.Valid(text) && json.Valid(text) }

func parse(text []byte, maxDepth int) (m Message) {
	if !Valid(text) {
		return Message{Err: ErrSyntax}
	}
	if text = bytes.TrimSpace(text); !IsObject(text) {
		return Message{Err: fmt.Errorf("%w: send one object, and no batch", ErrShape)}
	}
	if len(text) > 2*maxDepth {
		if _, depth := valueEnd(text, 0); depth > maxDepth {
			return Message{Err: fmt.Errorf("%w: it nests more than %d deep", ErrTooLarge, maxDepth)}
		}
	}
	for key, value := range Members(text) {
		if IsNull(value) && string(key) != "result" {
			continue
		}
		switch string(key) {
		case "id":
			if m.ID = value; !IsID(value) {
				return Message{Err: fmt.Errorf("%w: an id is a number or a string, of at most %d bytes", ErrShape, MaxID)}
			}
		case "method":
			if m.Method = Text(value); len(m.Method) == 0 {
				return Message{Err: fmt.Errorf("%w: the method must be a name", ErrShape)}
			}
		case "params":
			m.Params = value
		case "result":
			m.Result = value
		case "error":
			m.Error = value
		}
	}
	if m.Method == nil && (m.Params != nil || m.ID == nil && m.Error == nil) {
		return Message{Err: fmt.Errorf("%w: it has no method", ErrShape)}
	}
	return m
}

// IsID reports whether a JSON value can identify a request.
func IsID(value []byte) bool { return len(value) <= MaxID && (IsString(value) || IsNumber(value)) }

// An idScanner picks the ids out of a message of any length, valid or not, in
// constant space.
type idScanner struct {
	found             Message
	depth             int
	inString, escaped bool
	key, token        []byte
}

func (s *idScanner) Write(text []byte) (int, error) {
	for _, c := range text {
		switch {
		case s.inString:
			s.inString = s.escaped || c != '"'
			s.escaped = !s.escaped && c == '\\'
		case c == '"':
			s.inString = true
		case c == ':':
			s.key, s.token = s.token, s.key[:0]
			continue
		case c == '{', c == '[':
			s.endMember(+1)
			continue
		case c == '}', c == ']':
			s.endMember(-1)
			continue
		case c == ',':
			s.endMember(0)
			continue
		case c <= ' ':
			continue
		}
		if len(s.token) <= MaxID {
			s.token = append(s.token, c)
		}
	}
	return len(text), nil
}

func (s *idScanner) endMember(deeper int) {
	usable := func() bool { return IsID(s.token) && Valid(s.token) }
	switch {
	case s.depth == 1 && string(s.key) == `"id"` && usable():
		s.found.ID = bytes.Clone(s.token)
	case s.depth == 1 && string(s.key) == `"method"` && usable():
		s.found.Method = bytes.Clone(Text(s.token))
	case s.depth == 2 && string(s.key) == `"requestId"` && usable():
		s.found.Params = fmt.Appendf(nil, `{"requestId":%s}`, s.token)
	}
	s.depth += deeper
	s.key, s.token = s.key[:0], s.token[:0]
}
