package wire

import (
	"encoding/json"
	"slices"
	"strconv"
)

// An Object is the text of a JSON object, built from values that are JSON
// already. Unlike encoding/json, it does not scan or reformat them, so a tool's
// input and result are passed on exactly as they were sent.
type Object []byte

// NewObject returns an empty object, with room for a typical message.
func NewObject() Object { return append(make(Object, 0, 256), "{}"...) }

// With appends a member, and like append may reuse o. The key must need no escaping.
func (o Object) With(key string, value []byte) Object {
	o = slices.Grow(o[:len(o)-1], len(key)+len(value)+len(`,"":}`))
	if len(o) > 1 {
		o = append(o, ',')
	}
	o = append(o, `"`+key+`":`...)
	o = append(o, value...)
	return append(o, '}')
}

func envelope() Object { return NewObject().With("jsonrpc", []byte(`"2.0"`)) }

// Request returns a request or, if id is nil, a notification. The method must need no escaping.
func Request(id []byte, method string, params []byte) []byte {
	message := envelope()
	if id != nil {
		message = message.With("id", id)
	}
	return message.With("method", []byte(`"`+method+`"`)).With("params", params)
}

// Result returns a response that reports success.
func Result(id, result []byte) []byte { return envelope().With("id", id).With("result", result) }

// Error returns a response that reports failure.
func Error(id []byte, code int, message string) []byte {
	return envelope().With("id", OrNull(id)).With("error", NewObject().With("code", Int(int64(code))).With("message", Quote(message)))
}

// Int returns n as a JSON number.
func Int(n int64) []byte { return strconv.AppendInt(nil, n, 10) }

// Quote returns text as a JSON string.
func Quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

// OrNull returns value, or null if it is missing.
func OrNull(value []byte) []byte {
	if len(value) == 0 {
		return []byte("null")
	}
	return value
}

// Without returns a copy of object that lacks a key.
func Without(object []byte, key string) []byte {
	text := append(make([]byte, 0, len(object)), '{')
	for k, value := range Members(object) {
		if string(k) == key {
			continue
		}
		if len(text) > 1 {
			text = append(text, ',')
		}
		text = append(append(append(text, Quote(string(k))...), ':'), value...)
	}
	return append(text, '}')
}
