package wire

import (
	"encoding/json"
	"slices"
	"strconv"
)

// Request returns a request whose params are the parts, joined. With a nil id
// it is a notification.
func Request(id []byte, method string, params ...[]byte) []byte {
	size := len(`{"jsonrpc":"2.0","id":,"method":"","params":}`) + len(id) + len(method)
	for _, part := range params {
		size += len(part)
	}
	text := append(make([]byte, 0, size), `{"jsonrpc":"2.0",`...)
	if id != nil {
		text = append(append(append(text, `"id":`...), id...), ',')
	}
	text = append(append(append(text, `"method":"`...), method...), `","params":`...)
	for _, part := range params {
		text = append(text, part...)
	}
	return append(text, '}')
}

// Result returns a response that reports success.
func Result(id, result []byte) []byte {
	return slices.Concat([]byte(`{"jsonrpc":"2.0","id":`), id, []byte(`,"result":`), result, []byte(`}`))
}

// Error returns a response that reports failure.
func Error(id []byte, code int, message string) []byte {
	return slices.Concat([]byte(`{"jsonrpc":"2.0","id":`), OrNull(id),
		[]byte(`,"error":{"code":`+strconv.Itoa(code)+`,"message":`), Quote(message), []byte(`}}`))
}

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
