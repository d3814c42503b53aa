package obsjson

import (
	"encoding/json"
	"strconv"
)

// In this file a label is the JSON that comes before a value, such as `,"hp":`.

func number[T ~int | ~int64](buf []byte, label string, n T) []byte {
	return strconv.AppendInt(append(buf, label...), int64(n), 10)
}

func flag(buf []byte, label string, b bool) []byte {
	return strconv.AppendBool(append(buf, label...), b)
}

func text[T ~string](buf []byte, label string, s T) []byte {
	return appendString(append(buf, label...), s)
}

func nullable[T any](buf []byte, label string, v *T, appendValue func([]byte, T) []byte) []byte {
	buf = append(buf, label...)
	if v == nil {
		return append(buf, "null"...)
	}
	return appendValue(buf, *v)
}

func list[T any](buf []byte, label string, values []T, appendValue func([]byte, T) []byte) []byte {
	buf = append(buf, label...)
	if values == nil {
		return append(buf, "null"...)
	}
	buf = append(buf, '[')
	for i := range values {
		if i > 0 {
			buf = append(buf, ',')
		}
		buf = appendValue(buf, values[i])
	}
	return append(buf, ']')
}

// plain marks the ASCII characters that encoding/json does not escape.
var plain = func() (table [256]bool) {
	for c := ' '; c <= '~'; c++ {
		table[c] = c != '"' && c != '\\' && c != '<' && c != '>' && c != '&'
	}
	return table
}()

func appendString[T ~string](buf []byte, s T) []byte {
	for i := range len(s) {
		if !plain[s[i]] {
			return appendMarshalled(buf, string(s))
		}
	}
	return append(append(append(buf, '"'), s...), '"')
}

// appendMarshalled writes null for a value with no JSON, such as a stance
// out of range. No world produces one.
func appendMarshalled[T any](buf []byte, v T) []byte {
	encoded, err := json.Marshal(v)
	if err != nil {
		return append(buf, "null"...)
	}
	return append(buf, encoded...)
}
