package console

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// A word is one argument on a console line: a value, or name=value.
type word struct {
	name  string
	value string
}

func (w word) String() string { return strings.TrimPrefix(w.name+"="+w.value, "=") }

// splitWords splits a line at spaces. A value in double quotes may hold spaces
// and Go's escapes, and an unquoted # begins a comment.
func splitWords(line string) ([]word, error) {
	var words []word
	for {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			return words, nil
		}
		var w word
		if i := strings.IndexFunc(line, endsName); i > 0 && line[i] == '=' {
			w.name, line = line[:i], line[i+1:]
		}
		var err error
		if w.value, line, err = cutValue(line); err != nil {
			return nil, err
		}
		words = append(words, w)
	}
}

func endsName(r rune) bool { return r == '=' || r == '"' || unicode.IsSpace(r) }

func cutValue(line string) (value, rest string, err error) {
	if !strings.HasPrefix(line, `"`) {
		if i := strings.IndexFunc(line, unicode.IsSpace); i >= 0 {
			return line[:i], line[i:], nil
		}
		return line, "", nil
	}
	quoted, err := strconv.QuotedPrefix(line)
	if err != nil {
		return "", "", fmt.Errorf("%.40q has no closing quote, or a bad escape", line)
	}
	value, err = strconv.Unquote(quoted)
	return value, line[len(quoted):], err
}
