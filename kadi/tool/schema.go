package tool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/agentworlds/agentworlds/kadi/internal/shape"
)

type schema struct {
	shape    *shape.Shape
	resolved *jsonschema.Resolved
	parts    sync.Map // compiled by checkPart, by their text
}

func compile(text json.RawMessage) (*schema, error) {
	var root jsonschema.Schema
	if err := json.Unmarshal(text, &root); err != nil {
		return nil, err
	}
	if root.Type != "object" {
		return nil, errors.New(`its "type" must be "object"`)
	}
	resolved, err := root.Resolve(nil)
	if err != nil {
		return nil, err
	}
	return &schema{shape: shape.Compile(bytes.TrimSpace(text)), resolved: resolved}, nil
}

// An input has passed its schema.
type input struct {
	text json.RawMessage
	// tree is what the full validator checked, with its numbers as json.Number.
	// It is nil if the text itself was checked.
	tree any
}

func (s *schema) check(text json.RawMessage) (input, error) {
	if text = bytes.TrimSpace(text); len(text) == 0 || string(text) == "null" {
		text = json.RawMessage("{}")
	}
	if !json.Valid(text) {
		return input{}, fmt.Errorf("%w: not JSON: %w", ErrInvalidInput, json.Unmarshal(text, new(json.RawMessage)))
	}
	if utf8.Valid(text) && s.shape.Accepts(text) {
		return input{text: text}, nil
	}
	return s.fitAndValidate(text)
}

// fitAndValidate converts valid JSON to the form that the schema asks for, and checks it against every keyword.
func (s *schema) fitAndValidate(text json.RawMessage) (input, error) {
	fitted, err := s.shape.Fit(text)
	if err == nil {
		in := input{text: fitted, tree: parse(fitted)}
		if err = cmp.Or(checkCase(s.resolved.Schema(), in.tree), validate(s.resolved, in.tree)); err == nil {
			return in, nil
		}
	}
	// The validator stops at the first bad field that it happens to meet, so its error is the last resort.
	return input{}, fmt.Errorf("%w: %w", ErrInvalidInput, cmp.Or(s.shape.Explain(text, s.checkPart), err))
}

// parse decodes valid JSON, with its numbers as json.Number.
func parse(text []byte) (tree any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&tree)
	return tree
}

func validate(resolved *jsonschema.Resolved, tree any) error {
	if err := resolved.Validate(mapNumbers(tree, native)); err != nil {
		return errors.New(explain(err))
	}
	return nil
}

// checkPart validates one value of an input against some of the keywords for it.
// It passes keywords that cannot stand alone.
func (s *schema) checkPart(keywords, value []byte) error {
	cached, found := s.parts.Load(string(keywords))
	if !found {
		var (
			part     jsonschema.Schema
			resolved *jsonschema.Resolved
		)
		if json.Unmarshal(keywords, &part) == nil {
			root := s.resolved.Schema().CloneSchemas()
			part.Schema, part.Defs, part.Definitions = root.Schema, root.Defs, root.Definitions
			resolved, _ = part.Resolve(nil)
		}
		cached, _ = s.parts.LoadOrStore(string(keywords), resolved)
	}
	if resolved := cached.(*jsonschema.Resolved); resolved != nil {
		return validate(resolved, parse(value))
	}
	return nil
}

// decode fills target from what was checked. If that is a tree, the text
// is not used, since a repeated key in it could hide a second value.
func (in input) decode(target any) (err error) {
	text := in.text
	if in.tree != nil {
		text, err = json.Marshal(mapNumbers(in.tree, plainInteger))
	}
	if err == nil {
		err = json.Unmarshal(text, target)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%w: %s: %.80s does not fit in %s", ErrInvalidInput, mismatch.Field, mismatch.Value, mismatch.Type.Kind())
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalidInput, err)
	}
	return nil
}

// checkCase refuses a "Limit" that was not rewritten as "limit": the schema would
// skip it, and encoding/json would then accept it unchecked.
func checkCase(s *jsonschema.Schema, value any) error {
	if s == nil {
		return nil
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			if err := checkCase(s.Items, item); err != nil {
				return err
			}
		}
	case map[string]any:
		for key, member := range value {
			if property, declared := s.Properties[key]; declared {
				if err := checkCase(property, member); err != nil {
					return err
				}
				continue
			}
			for name := range s.Properties {
				if strings.EqualFold(name, key) {
					return fmt.Errorf("%s: write it as %q", key, name)
				}
			}
		}
	}
	return nil
}

// mapNumbers returns a copy of a JSON tree with each number converted.
func mapNumbers(value any, convert func(json.Number) any) any {
	switch value := value.(type) {
	case json.Number:
		return convert(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = mapNumbers(item, convert)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(value))
		for key, member := range value {
			members[key] = mapNumbers(member, convert)
		}
		return members
	}
	return value
}

// native is for the validator, which takes a json.Number for a string.
func native(n json.Number) any {
	if i, err := n.Int64(); err == nil {
		return i
	}
	if u, err := strconv.ParseUint(n.String(), 10, 64); err == nil {
		return u
	}
	f, _ := n.Float64() // out of range gives an infinity, which the validator would read as 0
	return max(-math.MaxFloat64, min(f, math.MaxFloat64))
}

// plainInteger rewrites 5.0 and 1e3, which JSON Schema counts as integers and
// encoding/json does not, if a float64 holds them exactly.
func plainInteger(n json.Number) any {
	if f, ok := native(n).(float64); ok && f == math.Trunc(f) && math.Abs(f) < 1<<53 {
		return int64(f)
	}
	return n
}

var (
	// A step is how the validator names each schema in the path to an error.
	step = regexp.MustCompile(`^validating (\S+): `)
	// The validator prints bounds as 64.000000 and values as 65/1.
	numberPadding = regexp.MustCompile(`(\d)(\.0{6}|/1)\b`)
	pathToField   = strings.NewReplacer("/properties/", ".", "/items", "[]")
)

// explain turns the validator's path of schemas into "field: problem", and
// keeps it short, since it may quote the input.
func explain(err error) string {
	const half = 200
	fault, field := err.Error(), ""
	for m := step.FindStringSubmatch(fault); m != nil; m = step.FindStringSubmatch(fault) {
		if _, path, found := strings.Cut(m[1], "/properties/"); found {
			field = pathToField.Replace(path) + ": "
		}
		fault = fault[len(m[0]):]
	}
	if len(fault) > 2*half {
		fault = strings.ToValidUTF8(fault[:half]+"..."+fault[len(fault)-half:], "")
	}
	fault = strings.Replace(fault, "<invalid reflect.Value>", "null", 1)
	return field + numberPadding.ReplaceAllString(fault, "$1")
}
