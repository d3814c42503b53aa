package shape

import (
	"bytes"
	"math"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

// Accepts reports whether value, which must be valid JSON with no space around it, is
// certainly valid as it stands. Such a value needs neither [Shape.Fit] nor a full
// validator, and encoding/json reads from it just what was checked.
//
// False is not a refusal. It is also the answer for whatever needs more care: a keyword
// that s does not check, a null, an undeclared or repeated member, or an integer written as 5.0.
func (s *Shape) Accepts(value []byte) bool {
	if s == nil || !s.complete {
		return false
	}
	kind, n := typeOf(value)
	switch {
	case !s.takes(kind):
		return false
	case s.enum.list != nil:
		return kind == "string" && s.enum.exact[string(wire.Text(value))]
	}
	switch kind {
	case "integer":
		return s.min <= n && n <= s.max && math.Abs(n) < 1<<53 && !bytes.ContainsAny(value, ".eE")
	case "number":
		return s.min <= n && n <= s.max
	case "array":
		return s.acceptsItems(value)
	case "object":
		return s.acceptsMembers(value)
	}
	return kind != "null"
}

func (s *Shape) acceptsItems(array []byte) bool {
	for item := range wire.Items(array) {
		if !s.items.Accepts(item) {
			return false
		}
	}
	return true
}

func (s *Shape) acceptsMembers(object []byte) bool {
	seen, required := make([]bool, len(s.properties)), 0
	for key, value := range wire.Members(object) {
		p := s.properties[string(key)]
		if p == nil || seen[p.order] || !p.shape.Accepts(value) {
			return false
		}
		if seen[p.order] = true; p.required {
			required++
		}
	}
	return required == len(s.required)
}
