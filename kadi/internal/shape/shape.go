// Package shape fits a tool's input to its schema. It converts what clients and
// models send in the wrong form, and names every field that still does not fit.
// It knows the part of JSON Schema that a broker checks for providers which check
// nothing: type, required, properties, items, minimum, maximum, enums of strings,
// and references to definitions.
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

	"github.com/agentworlds/agentworlds/internal/names"
	"github.com/agentworlds/agentworlds/kadi/internal/wire"
)

const (
	maxDepth    = 8
	maxRequired = 64
)

var typeNames = []string{"null", "boolean", "integer", "number", "string", "array", "object"}

// A Shape is a compiled schema. A nil one accepts anything.
type Shape struct {
	ref      *Shape // the definition that it stands for, which has no ref itself
	types    []string
	nullable bool
	enum     choices
	min, max float64
	items    *Shape

	properties map[string]*property
	keys       choices // the names of the properties
	required   []*property
	closed     bool   // additionalProperties is false
	others     *Shape // that of additional properties

	unchecked []byte // a schema of the keywords that this package does not check, or nil
	complete  bool   // whether the fields above hold all that the schema says of a value and its declared members
}

type property struct {
	name       string
	order      int
	shape      *Shape
	required   bool
	hasDefault bool
}

// choices is a set of names that can be looked up in their folded form.
type choices struct {
	list   []string
	exact  map[string]bool
	folded map[string][]string
}

func (c *choices) add(name string) {
	if c.exact == nil {
		c.exact, c.folded = map[string]bool{}, map[string][]string{}
	}
	if key := names.Fold(name); !c.exact[name] {
		c.list, c.exact[name], c.folded[key] = append(c.list, name), true, append(c.folded[key], name)
	}
}

// only returns the one name that folds as given does.
func (c *choices) only(given string) (string, bool) {
	if key := names.Fold(given); key != "" && len(c.folded[key]) == 1 {
		return c.folded[key][0], true
	}
	return "", false
}

// A compiler compiles each definition once, so that references may form a cycle.
type compiler struct {
	definitions map[string][]byte
	compiled    map[string]*Shape
}

// Compile reads a schema, which must be valid JSON with no space around it.
func Compile(schema []byte) *Shape {
	c := compiler{definitions: map[string][]byte{}, compiled: map[string]*Shape{}}
	for _, section := range []string{"$defs", "definitions"} {
		for name, definition := range wire.Members(wire.Member(schema, section)) {
			ref := "#/" + section + "/" + string(name)
			c.definitions[ref], c.compiled[ref] = definition, anything()
		}
	}
	for ref, definition := range c.definitions {
		if s := c.compile(definition, maxDepth); s != nil && s.ref == nil {
			*c.compiled[ref] = *s
		}
	}
	return c.compile(schema, maxDepth)
}

func anything() *Shape { return &Shape{min: math.Inf(-1), max: math.Inf(+1)} }

// checked lists the keywords that compile always reads, and those that assert nothing.
var checked = []string{
	"type", "minimum", "maximum", "properties", "required", "description", "title", "default", "$schema", "$id", "$defs", "definitions",
}

func (c compiler) compile(schema []byte, depth int) *Shape {
	if depth == 0 || !wire.IsObject(schema) {
		return nil
	}
	keywords := map[string][]byte{}
	for key, value := range wire.Members(schema) {
		keywords[string(key)] = value
	}
	s := anything()
	s.nullable = string(keywords["nullable"]) == "true"
	if ref := keywords["$ref"]; ref != nil { // which can overrule its neighbours
		s.ref = c.compiled[string(wire.Text(ref))]
		return s
	}
	if keywords["type"] == nil && keywords["properties"] == nil {
		if branch, nullable := soleBranch(keywords["anyOf"]); branch != nil {
			if s = c.compile(branch, depth-1); s != nil {
				s.nullable, s.complete = s.nullable || nullable, false // the neighbours of anyOf were not read
			}
			return s
		}
		s.types = unionOfTypes(keywords["anyOf"], keywords["oneOf"])
	} else {
		s.types = readTypes(keywords["type"])
	}
	s.min, s.max = number(keywords["minimum"], s.min), number(keywords["maximum"], s.max)
	if keywords["prefixItems"] == nil && wire.IsObject(keywords["items"]) {
		s.items = c.compile(keywords["items"], depth-1)
		delete(keywords, "items")
	}
	if keywords["patternProperties"] == nil {
		s.closed, s.others = string(keywords["additionalProperties"]) == "false", c.compile(keywords["additionalProperties"], depth-1)
	}
	delete(keywords, "additionalProperties")
	if s.readEnum(keywords["enum"]) {
		delete(keywords, "enum")
	}
	c.readProperties(s, keywords["properties"], keywords["required"], depth)

	for key := range wire.Members(schema) {
		if value := keywords[string(key)]; value != nil && !slices.Contains(checked, string(key)) {
			s.unchecked = appendMember(s.unchecked, string(key), value)
			delete(keywords, string(key))
		}
	}
	if s.unchecked != nil {
		s.unchecked = append(s.unchecked, '}')
	}
	unknownType := keywords["type"] != nil && s.types == nil
	s.complete = s.unchecked == nil && !unknownType && len(s.required) < maxRequired
	return s
}

func (c compiler) readProperties(s *Shape, properties, required []byte, depth int) {
	s.properties = map[string]*property{}
	declare := func(name string) *property {
		if s.properties[name] == nil {
			s.properties[name] = &property{name: name, order: len(s.properties)}
			s.keys.add(name)
		}
		return s.properties[name]
	}
	for name, value := range wire.Members(properties) {
		p := declare(string(name))
		p.shape, p.hasDefault = c.compile(value, depth-1), wire.Member(value, "default") != nil
	}
	for item := range wire.Items(required) {
		if !wire.IsString(item) || len(s.required) == maxRequired {
			continue
		}
		if p := declare(string(wire.Text(item))); !p.required {
			p.required, s.required = true, append(s.required, p)
		}
	}
}

// soleBranch returns the branch of an anyOf, if all others are of type null.
func soleBranch(anyOf []byte) (sole []byte, nullable bool) {
	for branch := range wire.Items(anyOf) {
		switch {
		case string(wire.Member(branch, "type")) == `"null"`:
			nullable = true
		case sole != nil:
			return nil, false
		default:
			sole = branch
		}
	}
	return sole, nullable
}

// unionOfTypes returns the types of the branches in lists, or nil if one states none.
func unionOfTypes(lists ...[]byte) (union []string) {
	for _, list := range lists {
		for branch := range wire.Items(list) {
			types := readTypes(wire.Member(branch, "type"))
			if types == nil || wire.Member(branch, "$ref") != nil || wire.Member(branch, "nullable") != nil {
				return nil
			}
			for _, name := range types {
				if !slices.Contains(union, name) {
					union = append(union, name)
				}
			}
		}
	}
	return union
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

// readEnum reports whether values are all strings or null, and so could be read.
func (s *Shape) readEnum(values []byte) bool {
	var enum choices
	nullable := false
	for item := range wire.Items(values) {
		switch {
		case wire.IsString(item):
			enum.add(string(wire.Text(item)))
		case wire.IsNull(item):
			nullable = true
		default:
			return false
		}
	}
	s.enum, s.nullable = enum, s.nullable || nullable
	return enum.list != nil
}

func number(value []byte, fallback float64) float64 {
	if !wire.IsNumber(value) {
		return fallback
	}
	n, _ := strconv.ParseFloat(string(value), 64) // an infinity if out of range
	return n
}

// takes reports whether s allows a value of a type, as far as its own types go.
func (s *Shape) takes(kind string) bool {
	return s.types == nil || slices.Contains(s.types, kind) || kind == "integer" && slices.Contains(s.types, "number")
}

func (s *Shape) takesNull() bool {
	if s != nil && !s.nullable && s.ref != nil {
		s = s.ref
	}
	return s == nil || s.nullable || s.enum.list == nil && s.takes("null")
}

// takesText reports whether s allows a string as it is or, for an enum, in another spelling.
func (s *Shape) takesText(text string) bool {
	if s != nil && s.ref != nil {
		s = s.ref
	}
	if s == nil {
		return true
	}
	return s.takes("string") && (s.enum.list == nil || s.enum.folded[names.Fold(text)] != nil)
}

// wanted names the types of s, and the first members that an object of it requires.
func (s *Shape) wanted() string {
	const maxNamed = 8
	text, separator := strings.Join(s.types, " or "), " with"
	for _, p := range s.required[:min(len(s.required), maxNamed)] {
		text, separator = fmt.Sprintf("%s%s %.64q", text, separator, p.name), ","
	}
	return text
}

// appendMember adds a member to an object that is not yet closed, or begins one.
func appendMember(object []byte, key string, value []byte) []byte {
	separator := byte(',')
	if len(object) == 0 {
		separator = '{'
	}
	return append(append(append(append(object, separator), wire.Quote(key)...), ':'), value...)
}
