package hollows

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// checkUnknownFields refuses an unknown field in params, and a parameter outside it.
func checkUnknownFields(action []byte) error {
	var outer, inner map[string]json.RawMessage
	if err := json.Unmarshal(action, &outer); err != nil {
		return badJSON(err)
	}
	for _, name := range presentFields(outer) {
		if isParam(name) && !strings.EqualFold(name, "target") {
			return fail(ErrBadRequest, "%s belongs inside params.", name)
		}
	}
	if params, ok := outer["params"]; ok {
		if err := json.Unmarshal(params, &inner); err != nil {
			return badJSON(err)
		}
	}
	for _, name := range presentFields(inner) {
		if !isParam(name) {
			return fail(ErrBadRequest, "params has no field %.40q. Its fields are %s.", name, strings.Join(paramNames, ", "))
		}
	}
	return nil
}

// presentFields returns the names of the fields that are not null, in order.
func presentFields(fields map[string]json.RawMessage) []string {
	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return slices.Sorted(maps.Keys(fields))
}

func isParam(name string) bool {
	return slices.ContainsFunc(paramNames, func(param string) bool { return strings.EqualFold(param, name) })
}

var paramNames = func() (names []string) {
	for field := range reflect.TypeFor[Params]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "-" {
			names = append(names, name)
		}
	}
	return names
}()
