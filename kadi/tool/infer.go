package tool

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// inferSchema returns a schema that accepts whatever encoding/json writes for t.
// The library's own inference does not follow marshalers or the rules for fields.
func inferSchema(t reflect.Type) (json.RawMessage, error) {
	s, err := infer(t, nil)
	if err != nil {
		return nil, err
	}
	s.Type = cmp.Or(s.Type, "object") // a type that reads its own JSON is given any object
	return json.Marshal(s)
}

func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}

// infer returns the schema of the values of t that are not nil. within holds the types that contain it.
func infer(t reflect.Type, within []reflect.Type) (*jsonschema.Schema, error) {
	if slices.Contains(within, t) {
		return nil, fmt.Errorf("%v contains itself, so it needs NewWithSchema", t)
	}
	within = append(within, t)
	switch {
	case t.Kind() == reflect.Pointer:
		return infer(t.Elem(), within)
	case t == reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string"}, nil
	case t == reflect.TypeFor[json.Number]():
		return &jsonschema.Schema{Type: "number"}, nil
	case implements[json.Unmarshaler](t):
		return &jsonschema.Schema{}, nil
	case implements[json.Marshaler](t):
		return nil, fmt.Errorf("%v has MarshalJSON but no UnmarshalJSON", t)
	case implements[encoding.TextUnmarshaler](t) && (implements[encoding.TextMarshaler](t) || t.Kind() == reflect.String):
		return &jsonschema.Schema{Type: "string"}, nil
	case implements[encoding.TextUnmarshaler](t), implements[encoding.TextMarshaler](t) && t.Kind() != reflect.String:
		return nil, fmt.Errorf("%v needs both MarshalText and UnmarshalText, or neither", t)
	}
	return inferKind(t, within)
}

func inferKind(t reflect.Type, within []reflect.Type) (*jsonschema.Schema, error) {
	switch t.Kind() {
	case reflect.Struct:
		return inferStruct(t, within)
	case reflect.Map:
		if zero := reflect.Zero(t.Key()); t.Key().Kind() != reflect.String && !zero.CanInt() && !zero.CanUint() &&
			!implements[encoding.TextUnmarshaler](t.Key()) {
			return nil, fmt.Errorf("the keys of %v cannot be read from JSON", t)
		}
		values, err := inferNullable(t.Elem(), within)
		return &jsonschema.Schema{Type: "object", AdditionalProperties: values}, err
	case reflect.Slice:
		if e := t.Elem(); e.Kind() == reflect.Uint8 && !implements[json.Marshaler](e) && !implements[encoding.TextMarshaler](e) {
			return &jsonschema.Schema{Type: "string", ContentEncoding: "base64"}, nil
		}
		items, err := inferNullable(t.Elem(), within)
		return &jsonschema.Schema{Type: "array", Items: items}, err
	case reflect.Array:
		items, err := inferNullable(t.Elem(), within)
		return &jsonschema.Schema{Type: "array", Items: items, MinItems: new(t.Len()), MaxItems: new(t.Len())}, err
	case reflect.Interface:
		if t.NumMethod() > 0 {
			return nil, fmt.Errorf("the interface %v cannot be read from JSON", t)
		}
	}
	return jsonschema.ForType(t, nil)
}

// inferNullable is infer, but also allows the null that is written for nil.
func inferNullable(t reflect.Type, within []reflect.Type) (*jsonschema.Schema, error) {
	s, err := infer(t, within)
	if kind := t.Kind(); err == nil && s.Type != "" && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) {
		s.Types, s.Type = []string{"null", s.Type}, ""
	}
	return s, err
}

func inferStruct(t reflect.Type, within []reflect.Type) (*jsonschema.Schema, error) {
	all, err := fieldsOf(t, nil, false)
	if err != nil {
		return nil, err
	}
	s := &jsonschema.Schema{Type: "object", AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}, Properties: map[string]*jsonschema.Schema{}}
	for i, f := range all {
		if hidden(all, i) {
			continue
		}
		inferField := inferNullable
		if f.omitted {
			inferField = infer // an optional member that is null is dropped before it is checked
		}
		property, err := inferField(f.Type, within)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		if f.quoted {
			quote(property)
		}
		property.Description = f.Tag.Get("jsonschema")
		s.Properties[f.name], s.PropertyOrder = property, append(s.PropertyOrder, f.name)
		if !f.omitted && !f.behindPointer {
			s.Required = append(s.Required, f.name)
		}
	}
	return s, nil
}

// quote changes the schema of a field with the option "string", which applies only to scalars.
func quote(s *jsonschema.Schema) {
	scalar := func(name string) bool { return name == "integer" || name == "number" || name == "boolean" }
	if scalar(s.Type) {
		*s = jsonschema.Schema{Type: "string"}
	} else if slices.ContainsFunc(s.Types, scalar) {
		*s = jsonschema.Schema{Types: []string{"null", "string"}}
	}
}

// A field is a field of a struct, or of one that it embeds, as encoding/json sees it.
type field struct {
	reflect.StructField
	name                                   string
	depth                                  int
	tagged, omitted, quoted, behindPointer bool
}

func fieldsOf(t reflect.Type, embedders []reflect.Type, behindPointer bool) (fields []field, err error) {
	if slices.Contains(embedders, t) {
		return nil, nil
	}
	for f := range t.Fields() {
		tag := f.Tag.Get("json")
		options := strings.Split(tag, ",")
		inner, isPointer := f.Type, f.Type.Kind() == reflect.Pointer
		if isPointer {
			inner = inner.Elem()
		}
		embedsStruct := f.Anonymous && inner.Kind() == reflect.Struct
		switch has := func(option string) bool { return slices.Contains(options[1:], option) }; {
		case tag == "-" || !f.IsExported() && !embedsStruct:
		case !f.IsExported() && isPointer:
			return nil, fmt.Errorf("%v embeds a pointer to an unexported struct, which cannot be read from JSON", t)
		case embedsStruct && options[0] == "":
			promoted, err := fieldsOf(inner, append(embedders, t), behindPointer || isPointer)
			if err != nil {
				return nil, err
			}
			fields = append(fields, promoted...)
		default:
			fields = append(fields, field{
				StructField: f, name: cmp.Or(options[0], f.Name), depth: len(embedders), tagged: options[0] != "",
				omitted: has("omitempty") || has("omitzero"), quoted: has("string"), behindPointer: behindPointer,
			})
		}
	}
	return fields, nil
}

// hidden reports whether another field of the same name wins over fields[i], or ties with it.
func hidden(fields []field, i int) bool {
	f := fields[i]
	for j, other := range fields {
		if j != i && other.name == f.name && (other.depth < f.depth || other.depth == f.depth && (other.tagged || !f.tagged)) {
			return true
		}
	}
	return false
}
