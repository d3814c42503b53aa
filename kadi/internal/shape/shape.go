// Package shape is the part of JSON Schema that a broker checks for providers
// which check nothing: type, required, properties, items, minimum, maximum, and
// enums of strings.
//
// A full validator can be made to take exponential time by a stranger's schema.
// This one is linear in its input, and passes whatever it does not understand.
package shape

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

const (
	maxDepth    = 8
	maxRequired = 64 // one bit each
)

var typeNames = []string{"null", "boolean", "integer", "number", "string", "array", "object"}

// A Shape is a compiled schema. A nil one accepts anything.
type Shape struct {
	types      []string
	enum       map[string]bool
	enumText   string
	min, max   float64
	properties map[string]property
	required   []string
	items      *Shape
}

type property struct {
	shape *Shape
	bit   uint64 // of its place in required, or 0
}

// Compile reads a schema, which must be valid JSON.
func Compile(schema []byte) *Shape { return compile(schema, maxDepth) }

func compile(schema []byte, depth int) *Shape {
	if depth == 0 || !wire.IsObject(schema) {
		return nil
	}
	keywords := map[string][]byte{}
	for key, value := range wire.Members(schema) {
		keywords[string(key)] = value
	}
	if keywords["$ref"] != nil || string(keywords["nullable"]) == "true" {
		return nil // both can overrule their neighbours
	}
	s := &Shape{
		types:      readTypes(keywords["type"]),
		min:        number(keywords["minimum"], math.Inf(-1)),
		max:        number(keywords["maximum"], math.Inf(+1)),
		properties: map[string]property{},
	}
	if keywords["prefixItems"] == nil {
		s.items = compile(keywords["items"], depth-1)
	}
	s.readEnum(keywords["enum"])

	// Schemas made by zod list a property as required although it has a default.
	hasDefault := map[string]bool{}
	for name, value := range wire.Members(keywords["properties"]) {
		s.properties[string(name)] = property{shape: compile(value, depth-1)}
		hasDefault[string(name)] = wire.Member(value, "default") != nil
	}
	for item := range wire.Items(keywords["required"]) {
		name := string(wire.Text(item))
		if p := s.properties[name]; wire.IsString(item) && p.bit == 0 && !hasDefault[name] && len(s.required) < maxRequired {
			s.properties[name] = property{p.shape, 1 << len(s.required)}
			s.required = append(s.required, name)
		}
	}
	return s
}

func readTypes(value []byte) (types []string) {
	items := slices.Collect(wire.Items(value))
	if wire.IsString(value) {
		items = append(items, value)
	}
	for _, item := range items {
		name := string(wire.Text(item))
		if !slices.Contains(typeNames, name) {
			return nil
		}
		if !slices.Contains(types, name) {
			types = append(types, name)
		}
	}
	return types
}

func (s *Shape) readEnum(values []byte) {
	enum := map[string]bool{}
	for item := range wire.Items(values) {
		if !wire.IsString(item) {
			return
		}
		enum[string(wire.Text(item))] = true
	}
	s.enum, s.enumText = enum, fmt.Sprintf("%.200s", values)
}

func number(value []byte, fallback float64) float64 {
	if !wire.IsNumber(value) {
		return fallback
	}
	n, _ := strconv.ParseFloat(string(value), 64) // an infinity if out of range
	return n
}

// A mismatch says where a value departs from its shape, and how.
type mismatch struct{ path, text string }

func (f *mismatch) Error() string {
	if f.path == "" {
		return f.text
	}
	return strings.TrimPrefix(f.path, ".") + ": " + f.text
}

// Check returns an error that names the first place where value, which must be
// valid JSON, does not fit.
func (s *Shape) Check(value []byte) error {
	if f := s.check(value); f != nil {
		return f
	}
	return nil
}

func (s *Shape) check(value []byte) *mismatch {
	if s == nil {
		return nil
	}
	kind, n := typeOf(value)
	switch {
	case s.types != nil && !slices.Contains(s.types, kind) && (kind != "integer" || !slices.Contains(s.types, "number")):
		return &mismatch{text: fmt.Sprintf("got %s, want %s", kind, strings.Join(s.types, " or "))}
	case len(s.enum) > 0 && (kind != "string" || !s.enum[string(wire.Text(value))]):
		return &mismatch{text: fmt.Sprintf("%.64s is not one of %s", value, s.enumText)}
	case n < s.min:
		return &mismatch{text: fmt.Sprintf("%.64s is less than %v", value, s.min)}
	case n > s.max:
		return &mismatch{text: fmt.Sprintf("%.64s is greater than %v", value, s.max)}
	case kind == "object" && len(s.properties) > 0:
		return s.checkMembers(value)
	case kind == "array" && s.items != nil:
		for item := range wire.Items(value) {
			if f := s.items.check(item); f != nil {
				return &mismatch{"[]" + f.path, f.text}
			}
		}
	}
	return nil
}

func (s *Shape) checkMembers(object []byte) *mismatch {
	var present uint64
	for key, value := range wire.Members(object) {
		p := s.properties[string(key)]
		present |= p.bit
		if f := p.shape.check(value); f != nil {
			return &mismatch{fmt.Sprintf(".%.64s%s", key, f.path), f.text}
		}
	}
	var missing []string
	for i, name := range s.required {
		if present&(1<<i) == 0 {
			missing = append(missing, fmt.Sprintf("%.64q", name))
		}
	}
	switch len(missing) {
	case 0:
		return nil
	case 1:
		return &mismatch{text: missing[0] + " is required"}
	}
	return &mismatch{text: strings.Join(missing, ", ") + " are required"}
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
