package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

type schema struct{ resolved *jsonschema.Resolved }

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
	return &schema{resolved}, nil
}

// An input has passed its schema.
type input struct {
	text json.RawMessage
	tree any // its numbers are json.Number
}

func (s *schema) check(text json.RawMessage) (input, error) {
	if trimmed := bytes.TrimSpace(text); len(trimmed) == 0 || string(trimmed) == "null" {
		text = json.RawMessage("{}")
	}
	in := input{text: text}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&in.tree); err != nil {
		return in, fmt.Errorf("%w: not JSON: %w", ErrInvalidInput, err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return in, fmt.Errorf("%w: text follows the JSON value", ErrInvalidInput)
	}
	if err := checkCase(s.resolved.Schema(), in.tree); err != nil {
		return in, fmt.Errorf("%w: %w", ErrInvalidInput, err)
	}
	if err := s.resolved.Validate(mapNumbers(in.tree, native)); err != nil {
		return in, fmt.Errorf("%w: %s", ErrInvalidInput, explain(err))
	}
	return in, nil
}

// decode fills target from the tree that was checked and not from the text,
// where a repeated key could hide a second value.
func (in input) decode(target any) error {
	text, err := json.Marshal(mapNumbers(in.tree, plainInteger))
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

// checkCase refuses "Limit" for "limit": the schema would skip it, and
// encoding/json would then accept it unchecked.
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
