package hollows

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// MarshalJSON writes Custom if it is set, and the other fields if not.
func (p Params) MarshalJSON() ([]byte, error) {
	if len(p.Custom) > 0 {
		return p.Custom, nil
	}
	type plain Params
	return json.Marshal(plain(p))
}

// isCustom reports whether only an extension could define the action.
func (name ActionName) isCustom() bool {
	return builtinActions.row(name) == nil && (contentID.MatchString(string(name)) || contentID.MatchString(string(name.folded())))
}

// readCustom reads data into a if it is a custom action, whose parameters are
// kept as they were sent. It reports whether it was one.
func (a *Action) readCustom(data []byte) bool {
	var wire struct {
		Name   ActionName      `json:"action"`
		Target looseText       `json:"target"`
		Params json.RawMessage `json:"params"`
	}
	if json.Unmarshal(data, &wire) != nil || !wire.Name.isCustom() {
		return false
	}
	*a = Action{Name: wire.Name, Target: string(wire.Target), Params: Params{Custom: wire.Params}}
	return true
}

// An argField is one argument of a custom action.
type argField struct {
	name     string
	required bool
	integer  bool
}

type argFields []argField

func argFieldsOf(args reflect.Type) (fields argFields) {
	for field := range args.Fields() {
		tag := strings.Split(field.Tag.Get("json"), ",")
		typ, options := field.Type, tag[1:]
		if typ.Kind() == reflect.Pointer {
			typ = typ.Elem()
		}
		if field.Anonymous && tag[0] == "" && typ.Kind() == reflect.Struct {
			fields = append(fields, argFieldsOf(typ)...)
		} else if field.IsExported() && tag[0] != "-" {
			zero := reflect.Zero(typ)
			fields = append(fields, argField{
				name:     cmp.Or(tag[0], field.Name),
				required: !slices.Contains(options, "omitempty") && !slices.Contains(options, "omitzero"),
				integer:  (zero.CanInt() || zero.CanUint()) && kindName(typ) != "a string" && !slices.Contains(options, "string"),
			})
		}
	}
	return fields
}

func (fields argFields) names() string {
	return joinNames(fields, func(f argField) string { return f.name })
}

// wholeNumber matches the ways in which clients write 2: also 2.0 and "2".
var wholeNumber = regexp.MustCompile(`^"?(-?(?:0|[1-9][0-9]*))(?:\.0+)?"?$`)

// decode reads an action's parameters into the struct that args points to.
func (fields argFields) decode(action *Action, args any) error {
	data, err := json.Marshal(action.Params)
	var sent map[string]json.RawMessage
	switch {
	case action.Target != "":
		return fail(ErrBadRequest, "%s takes no target. Its params are: %s.", action.Name, fields.names())
	case len(data) > MaxArgsBytes:
		return fail(ErrBadRequest, "params is at most %d bytes of JSON.", MaxArgsBytes)
	case err != nil || json.Unmarshal(data, &sent) != nil:
		return fail(ErrBadRequest, "params must be an object.")
	}
	values := make(map[string]json.RawMessage, len(sent))
	for _, name := range presentFields(sent) {
		i := slices.IndexFunc(fields, func(f argField) bool { return strings.EqualFold(f.name, name) })
		if i < 0 {
			return fail(ErrBadRequest, "params has no field %.40q. The params of %s are: %s.", name, action.Name, fields.names())
		}
		field, value := fields[i], sent[name]
		if values[field.name] != nil {
			return fail(ErrBadRequest, "params.%s is given twice.", field.name)
		}
		if field.integer {
			value = wholeNumber.ReplaceAll(value, []byte("$1"))
		}
		values[field.name] = value
	}
	for _, field := range fields {
		if field.required && values[field.name] == nil {
			return fail(ErrBadRequest, "%s needs params.%s.", action.Name, field.name)
		}
	}
	return fields.unmarshal(values, args)
}

func (fields argFields) unmarshal(values map[string]json.RawMessage, args any) error {
	data, err := json.Marshal(values)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(args)
	}
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		path := strings.Split(wrong.Field, ".") // it starts with the Go names of any embedded structs
		start := slices.IndexFunc(path, func(name string) bool {
			return slices.ContainsFunc(fields, func(f argField) bool { return f.name == name })
		})
		wrong.Field = "params." + strings.Join(path[max(0, start):], ".")
	}
	return badJSON(err)
}
