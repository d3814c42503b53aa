package wire

import (
	"bytes"
	"encoding/json"
	"iter"
)

// The functions of this file take valid JSON with no space around it, and
// return parts of it. They let a broker route a payload without decoding it.

// Members yields each key of an object, unquoted, with its value. Any other
// JSON, or none, has no members.
func Members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		if !IsObject(object) {
			return
		}
		for i := skipSeparators(object, 1); object[i] != '}'; {
			keyEnd := stringEnd(object, i)
			start := skipSeparators(object, keyEnd)
			end, _ := valueEnd(object, start)
			if !yield(Text(object[i:keyEnd]), object[start:end]) {
				return
			}
			i = skipSeparators(object, end)
		}
	}
}

// Member returns the last value of key in object, or nil.
func Member(object []byte, key string) (value []byte) {
	for k, v := range Members(object) {
		if string(k) == key {
			value = v
		}
	}
	return value
}

// Items yields the values of an array. Any other JSON, or none, has no items.
func Items(array []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if len(array) == 0 || array[0] != '[' {
			return
		}
		for i := skipSeparators(array, 1); array[i] != ']'; {
			end, _ := valueEnd(array, i)
			if !yield(array[i:end]) {
				return
			}
			i = skipSeparators(array, end)
		}
	}
}

// Text returns the content of a string, or nil for any other value.
func Text(value []byte) []byte {
	if !IsString(value) {
		return nil
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	var text string
	_ = json.Unmarshal(value, &text) // it is valid
	return []byte(text)
}

// IsObject reports whether value is an object.
func IsObject(value []byte) bool { return len(value) > 0 && value[0] == '{' }

// IsString reports whether value is a string.
func IsString(value []byte) bool { return len(value) > 0 && value[0] == '"' }

// IsNumber reports whether value is a number.
func IsNumber(value []byte) bool {
	return len(value) > 0 && (value[0] == '-' || '0' <= value[0] && value[0] <= '9')
}

// IsNull reports whether value is null or missing.
func IsNull(value []byte) bool { return len(value) == 0 || value[0] == 'n' }

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func skipSeparators(text []byte, i int) int {
	for isSeparator(text[i]) {
		i++
	}
	return i
}

func stringEnd(text []byte, i int) int {
	for i++; text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

// valueEnd returns where the value that starts at i ends, and how deep it nests.
func valueEnd(text []byte, i int) (end, deepest int) {
	switch text[i] {
	case '"':
		return stringEnd(text, i), 0
	case '{', '[':
	default:
		for i < len(text) && !isSeparator(text[i]) && text[i] != '}' && text[i] != ']' {
			i++
		}
		return i, 0
	}
	for depth := 0; ; i++ {
		switch text[i] {
		case '"':
			i = stringEnd(text, i) - 1
		case '{', '[':
			depth++
			deepest = max(deepest, depth)
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1, deepest
			}
		}
	}
}
