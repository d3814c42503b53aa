package shape

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/internal/names"
	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

const (
	maxProblems = 32
	// maxRanked is the longest list in which the nearest names are looked for.
	maxRanked = 2000
)

// Fit returns value, which must be valid JSON with no space around it, in the
// form that s asks for:
//
//   - A string that holds a number, a boolean, a list or an object becomes that,
//     and a number becomes a string, if s does not allow it as it is.
//   - A string without a comma becomes a list of one, where a list is wanted.
//   - A name becomes an object, if that requires just one member, an enum with that name.
//   - An optional member that is null, "null" or "", and may not be, is dropped.
//   - The names of an enum and of properties get the schema's spelling.
//
// A value that fits is returned untouched. The error names every place that
// does not, in the order of the schema.
func (s *Shape) Fit(value []byte) ([]byte, error) {
	var f fitter
	fitted := f.fit(s, value, maxDepth)
	if err := f.err(); err != nil || fitted != nil {
		return fitted, err
	}
	return value, nil
}

// Explain is the error of [Shape.Fit] for a caller that has a full validator.
// It also refuses unknown members of a closed object, and has check test each
// value against the keywords that this package does not know.
func (s *Shape) Explain(value []byte, check func(schema, value []byte) error) error {
	f := fitter{check: check}
	f.fit(s, value, maxDepth)
	return f.err()
}

// A problem says where a value departs from its shape, and how.
type problem struct {
	path, text string
	order      int // of its member in the object being fitted
}

type fitter struct {
	check    func(schema, value []byte) error // nil but in Explain
	problems []problem
}

func (f *fitter) full() bool { return len(f.problems) > maxProblems }

func (f *fitter) refuse(format string, args ...any) {
	f.problems = append(f.problems, problem{text: fmt.Sprintf(format, args...)})
}

// place puts a step before the paths of the problems from an index on.
func (f *fitter) place(from int, step string, order int) {
	for i := from; i < len(f.problems); i++ {
		f.problems[i].path, f.problems[i].order = step+f.problems[i].path, order
	}
}

func (f *fitter) err() error {
	if f.problems == nil {
		return nil
	}
	var lines []string
	for _, p := range f.problems[:min(len(f.problems), maxProblems)] {
		if p.path != "" {
			p.text = strings.TrimPrefix(p.path, ".") + ": " + p.text
		}
		lines = append(lines, p.text)
	}
	if f.full() {
		lines = append(lines, "and more")
	}
	return errors.New(strings.Join(lines, "; "))
}

// fit returns what replaces value, or nil if nothing does.
func (f *fitter) fit(s *Shape, value []byte, depth int) (fitted []byte) {
	if s == nil || depth == 0 || s.nullable && wire.IsNull(value) {
		return nil
	}
	if s.ref != nil {
		return f.fit(s.ref, value, depth)
	}
	kind, n := typeOf(value)
	if !s.takes(kind) {
		if fitted = s.convert(value); fitted == nil {
			f.refuse("got %s, want %s", describe(value, kind), s.wanted())
			return nil
		}
		value = fitted
		kind, n = typeOf(value)
	}
	var again []byte
	before := len(f.problems)
	switch {
	case s.enum.list != nil:
		again = f.fitEnum(&s.enum, value)
	case n < s.min:
		f.refuse("%.64s is less than %v", value, s.min)
	case n > s.max:
		f.refuse("%.64s is greater than %v", value, s.max)
	case kind == "object" && (len(s.properties) > 0 || s.closed || s.others != nil):
		again = f.fitMembers(s, value, depth)
	case kind == "array" && s.items != nil:
		again = f.fitItems(s.items, value, depth)
	}
	if again != nil {
		fitted, value = again, again
	}
	if f.check != nil && s.unchecked != nil && len(f.problems) == before {
		if err := f.check(s.unchecked, value); err != nil {
			f.refuse("%v", err)
		}
	}
	return fitted
}

// convert returns value as a type that s takes, or nil.
func (s *Shape) convert(value []byte) []byte {
	if wire.IsNumber(value) && s.takes("string") {
		return wire.Quote(string(value))
	}
	inner := bytes.TrimSpace(wire.Text(value))
	if len(inner) == 0 {
		return nil
	}
	if bytes.EqualFold(inner, []byte("true")) || bytes.EqualFold(inner, []byte("false")) {
		inner = bytes.ToLower(inner)
	}
	if wire.Valid(inner) {
		if kind, _ := typeOf(inner); s.takes(kind) {
			return inner
		}
	}
	if s.takes("array") && inner[0] != '[' && !bytes.Contains(inner, []byte(",")) && string(inner) != "null" {
		return slices.Concat([]byte("["), value, []byte("]"))
	}
	if s.takes("object") && len(s.required) == 1 && s.required[0].shape != nil {
		if _, found := s.required[0].shape.enum.only(string(inner)); found {
			return append(appendMember(nil, s.required[0].name, value), '}')
		}
	}
	return nil
}

func (f *fitter) fitEnum(enum *choices, value []byte) []byte {
	given := string(value)
	if wire.IsString(value) {
		if given = string(wire.Text(value)); enum.exact[given] {
			return nil
		}
	}
	if name, found := enum.only(given); found && !wire.IsNull(value) {
		return wire.Quote(name)
	}
	f.refuse("%s", notAmong(given, enum))
	return nil
}

func notAmong(given string, c *choices) string {
	if len(c.list) <= maxRanked {
		if _, err := names.MatchID(given, c.list); err != nil {
			return fmt.Sprintf("%.400s", err)
		}
	}
	return fmt.Sprintf("%.64q is unknown", given)
}

func (f *fitter) fitItems(s *Shape, array []byte, depth int) []byte {
	var fitted []byte // nil until an item changes
	i := 0
	for item := range wire.Items(array) {
		before := len(f.problems)
		changed := f.fit(s, item, depth-1)
		if len(f.problems) > before {
			if f.place(before, fmt.Sprintf("[%d]", i), 0); f.full() {
				return nil
			}
		}
		if changed != nil {
			if item = changed; fitted == nil {
				fitted = firstItems(array, i)
			}
		}
		if fitted != nil {
			fitted = append(append(fitted, item...), ',')
		}
		i++
	}
	if fitted != nil {
		fitted[len(fitted)-1] = ']'
	}
	return fitted
}

// firstItems returns the start of an array, up to the comma after n items.
func firstItems(array []byte, n int) []byte {
	text := []byte("[")
	for item := range wire.Items(array) {
		if n--; n < 0 {
			break
		}
		text = append(append(text, item...), ',')
	}
	return text
}

func describe(value []byte, kind string) string {
	if kind == "array" || kind == "object" || len(value) > 64 {
		return kind
	}
	return string(value)
}

// typeOf returns a value's type, and the value if it is a number or else NaN.
func typeOf(value []byte) (string, float64) {
	switch value[0] {
	case 'n':
		return "null", math.NaN()
	case 't', 'f':
		return "boolean", math.NaN()
	case '"':
		return "string", math.NaN()
	case '[':
		return "array", math.NaN()
	case '{':
		return "object", math.NaN()
	}
	n := number(value, 0)
	if n == math.Trunc(n) {
		return "integer", n
	}
	return "number", n
}
