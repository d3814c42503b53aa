package jsonfile

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// decode writes n onto v.
func (d *decoder) decode(n *node, path string, v reflect.Value) error {
	kind := v.Kind()
	switch {
	case n.isNull() && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map):
		v.SetZero()
		return nil
	case n.isNull():
		return d.wrongType(n, path, v)
	case kind == reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return d.decode(n, path, v.Elem())
	case kind == reflect.Struct && n.isObject():
		// A struct's UnmarshalJSON is used only for values that are not objects.
		return d.decodeStruct(n, path, v)
	case decodesItself(v):
		return d.decodeLeaf(n, path, v)
	case kind == reflect.Map && n.isObject():
		return d.decodeMap(n, path, v)
	case kind == reflect.Slice && n.isList() && d.format.Keys[path] != "":
		return d.mergeList(n, path, v)
	case kind == reflect.Slice && n.isList():
		return d.replaceList(n, path, v)
	default:
		return d.decodeLeaf(n, path, v)
	}
}

func decodesItself(v reflect.Value) bool {
	switch v.Addr().Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
		return true
	}
	return false
}

// zeroFraction matches the end of 20.0, which is how scripts often write 20.
var zeroFraction = regexp.MustCompile(`\.0+$`)

func (d *decoder) decodeLeaf(n *node, path string, v reflect.Value) error {
	raw := n.raw
	if v.CanInt() || v.CanUint() {
		raw = zeroFraction.ReplaceAll(raw, nil)
	}
	err := json.Unmarshal(raw, v.Addr().Interface())
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return d.wrongType(n, path, v)
	}
	if err != nil {
		return d.errorf(n.offset, path, "%w", err)
	}
	return nil
}

func (d *decoder) decodeStruct(n *node, path string, v reflect.Value) error {
	fields := fieldsOf(v.Type())
	seen := make([]bool, len(fields))
	rest, others := restField(v), node{}
	for _, child := range n.children {
		i := fields.find(child.name)
		if i < 0 && rest.IsValid() {
			others.children = append(others.children, child)
			continue
		}
		if i < 0 {
			return d.errorf(child.offset, path, "unknown field %.40q; the fields are %s", child.name, fields)
		}
		at := join(path, fields[i].name)
		if seen[i] {
			return d.errorf(child.offset, at, "given twice; keep one")
		}
		seen[i] = true
		if err := d.decode(child, at, v.FieldByIndex(fields[i].index)); err != nil {
			return err
		}
	}
	if len(others.children) > 0 {
		return d.decodeMap(&others, path, rest)
	}
	return nil
}

// restField returns the map that takes the members for which a struct has no
// field, if it has one. That map is tagged `jsonfile:"rest"`.
func restField(v reflect.Value) reflect.Value {
	for f, value := range v.Fields() {
		if f.Tag.Get("jsonfile") == "rest" {
			return value
		}
	}
	return reflect.Value{}
}

func (d *decoder) decodeMap(n *node, path string, v reflect.Value) error {
	if v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	}
	seen := map[any]bool{}
	for _, child := range n.children {
		at := join(path, child.name)
		name, _ := json.Marshal(child.name) // a string always encodes
		key := reflect.New(v.Type().Key()).Elem()
		if err := d.decodeLeaf(&node{offset: child.offset, raw: name}, at, key); err != nil {
			return err
		}
		if seen[key.Interface()] {
			return d.errorf(child.offset, at, "given twice; keep one")
		}
		seen[key.Interface()] = true
		value := reflect.New(v.Type().Elem()).Elem()
		if old := v.MapIndex(key); old.IsValid() {
			value.Set(old)
		}
		if err := d.decode(child, at, value); err != nil {
			return err
		}
		v.SetMapIndex(key, value)
	}
	return nil
}

func (d *decoder) replaceList(n *node, path string, v reflect.Value) error {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	for i, child := range n.children {
		if err := d.decode(child, fmt.Sprintf("%s[%d]", path, i), v.Index(extend(v))); err != nil {
			return err
		}
	}
	return nil
}

// mergeList decodes each entry onto the one with the same key, or a new one.
func (d *decoder) mergeList(n *node, path string, v reflect.Value) error {
	if len(n.children) == 0 && (v.Len() == 0 || slices.Contains(d.format.EmptyClears, path)) {
		return d.replaceList(n, path, v)
	}
	fields := fieldsOf(v.Type().Elem())
	var keyFields fieldList
	for name := range strings.SplitSeq(d.format.Keys[path], ",") {
		keyFields = append(keyFields, fields[fields.find(name)])
	}
	places := make(map[string]int, v.Len())
	for i := range v.Len() {
		places[keyFields.key(v.Index(i))] = i
	}
	seen := map[string]bool{}
	for i, child := range n.children {
		key, err := d.keyOf(child, fmt.Sprintf("%s[%d]", path, i), keyFields, v.Type().Elem())
		if err != nil {
			return err
		}
		at := fmt.Sprintf("%s[%.64s]", path, key)
		if seen[key] {
			return d.errorf(child.offset, at, "given twice; keep one")
		}
		seen[key] = true
		place, ok := places[key]
		if !ok {
			place = extend(v)
		}
		if err := d.decode(child, at, v.Index(place)); err != nil {
			return err
		}
	}
	return nil
}

// keyOf returns the key of an entry in the file, which must give at least one
// of the key's fields.
func (d *decoder) keyOf(entry *node, path string, keyFields fieldList, t reflect.Type) (string, error) {
	v, given := reflect.New(t).Elem(), false
	for _, f := range keyFields {
		if n := entry.member(f.name); n != nil {
			if err := d.decode(n, join(path, f.name), v.FieldByIndex(f.index)); err != nil {
				return "", err
			}
			given = true
		}
	}
	if !given {
		return "", d.errorf(entry.offset, path, "want an object with the field %q", keyFields[0].name)
	}
	return keyFields.key(v), nil
}

// extend appends a zero value to a slice, and returns its index.
func extend(list reflect.Value) int {
	list.Set(reflect.Append(list, reflect.Zero(list.Type().Elem())))
	return list.Len() - 1
}

func (d *decoder) wrongType(n *node, path string, v reflect.Value) error {
	got := fmt.Sprintf("%.40s", n.raw)
	if n.isObject() {
		got = "an object"
	} else if n.isList() {
		got = "a list"
	}
	return d.errorf(n.offset, path, "want %s, not %s", describe(v), got)
}

// describe names the JSON that v takes.
func describe(v reflect.Value) string {
	_, text := reflect.TypeAssert[encoding.TextUnmarshaler](v.Addr())
	switch kind := v.Kind(); {
	case text || kind == reflect.String:
		return "text in quotes"
	case v.CanInt() || v.CanUint():
		return "a whole number within range"
	case v.CanFloat():
		return "a number"
	case kind == reflect.Bool:
		return "true or false"
	case kind == reflect.Slice || kind == reflect.Array:
		return "a list"
	default:
		return "an object"
	}
}

type field struct {
	name  string
	index []int
}

type fieldList []field

// fieldsOf lists a struct's JSON fields, with those of the structs it embeds by
// value. Of two with one name, it keeps the one that is embedded less deeply.
func fieldsOf(t reflect.Type) fieldList {
	var fields fieldList
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Anonymous && name == "" && f.Type.Kind() == reflect.Struct:
			for _, inner := range fieldsOf(f.Type) {
				fields = append(fields, field{inner.name, slices.Concat(f.Index, inner.index)})
			}
		case f.IsExported() && name != "-":
			fields = append(fields, field{cmp.Or(name, f.Name), f.Index})
		}
	}
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
		return slices.ContainsFunc(fields, func(g field) bool { return g.name == f.name && len(g.index) < len(f.index) })
	})
}

func (l fieldList) find(name string) int {
	return slices.IndexFunc(l, func(f field) bool { return strings.EqualFold(f.name, name) })
}

// key returns the values of these fields in a struct, in lower case.
func (l fieldList) key(v reflect.Value) string {
	values := make([]string, len(l))
	for i, f := range l {
		values[i] = strings.ToLower(fmt.Sprint(v.FieldByIndex(f.index)))
	}
	return strings.Join(values, ",")
}

func (l fieldList) String() string {
	names := make([]string, len(l))
	for i, f := range l {
		names[i] = f.name
	}
	return strings.Join(names, ", ")
}
