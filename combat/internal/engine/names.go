package engine

import (
	"fmt"
	"strings"

	spelling "github.com/agentworlds/agentworlds/internal/names"
)

// names holds the text of each value of an enumeration. An empty word marks an
// invalid value.
type names[T ~uint8] struct {
	what  string
	words []string
}

func (n names[T]) valid(v T) bool { return int(v) < len(n.words) && n.words[v] != "" }

func (n names[T]) choices() string {
	return strings.TrimPrefix(strings.Join(n.words, ", "), ", ")
}

func (n names[T]) format(v T) string {
	if !n.valid(v) {
		return fmt.Sprintf("%s(%d)", n.what, uint8(v))
	}
	return n.words[v]
}

func (n names[T]) marshal(v T) ([]byte, error) {
	if !n.valid(v) {
		return nil, fmt.Errorf("missing or unknown %s: use one of %s", n.what, n.choices())
	}
	return []byte(n.words[v]), nil
}

func (n names[T]) unmarshal(v *T, text []byte) error {
	for i, word := range n.words {
		if word != "" && (word == string(text) || spelling.Fold(word) == spelling.Fold(string(text))) {
			*v = T(i)
			return nil
		}
	}
	return fmt.Errorf("unknown %s %.40q: use one of %s", n.what, text, n.choices())
}
