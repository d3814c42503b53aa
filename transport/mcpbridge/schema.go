package mcpbridge

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// A schema is a JSON object whose members keep their author's order, which is
// the order in which a model reads them.
type schema struct {
	keys   []string
	values object
}

// readSchema returns an empty schema for any other JSON than an object.
func readSchema(text []byte) *schema {
	s := &schema{values: object{}}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return s
	}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		s.set(key.(string), value)
	}
	return s
}

func (s *schema) set(key string, value []byte) {
	if _, had := s.values[key]; !had {
		s.keys = append(s.keys, key)
	}
	s.values[key] = value
}

// take removes a member and returns it.
func (s *schema) take(key string) []byte {
	value := s.values[key]
	if value != nil {
		s.values[key] = nil
	}
	return value
}

func (s *schema) text() json.RawMessage {
	var members [][]byte
	for _, key := range s.keys {
		if value := s.values[key]; value != nil {
			members = append(members, slices.Concat(marshal(key), []byte(":"), value))
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}"))
}

// marshal encodes strings and JSON, which cannot fail.
func marshal(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

// list returns the items of an array, or nil if text is not an array of T.
func list[T any](text []byte) (items []T) {
	if json.Unmarshal(text, &items) != nil {
		return nil
	}
	return items
}

// portableSchema returns a tool's input schema in a form that MCP clients and
// model providers all take: a plain object at the top, and no list of types. Some
// refuse all of a server's tools for one that is otherwise. The result may allow
// more than the original, against which calls are still checked.
func portableSchema(text []byte) json.RawMessage {
	root := readSchema(text)
	properties := &schema{values: object{}}
	required := flatten(root, root, properties, map[string]bool{})
	for _, key := range []string{"$ref", "allOf", "anyOf", "oneOf", "not", "enum", "const", "if", "then", "else", "required"} {
		root.take(key)
	}
	root.set("type", []byte(`"object"`))
	root.set("properties", properties.text())
	if required != nil {
		root.set("required", marshal(distinct(required)))
	}
	return portable(root.text(), true)
}

// distinct removes repeats, and keeps the order.
func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

// flatten adds the properties of s, and of the schemas that it combines, to
// properties. It returns those that every input must have.
func flatten(root, s, properties *schema, followed map[string]bool) (required []string) {
	own := readSchema(s.values["properties"])
	for _, name := range own.keys {
		if earlier := properties.values[name]; earlier == nil {
			properties.set(name, own.values[name])
		} else if !bytes.Equal(earlier, own.values[name]) && s != root && len(earlier) < maxAlternativeBytes {
			properties.set(name, alternatives(earlier, own.values[name]))
		}
	}
	if names := list[string](s.values["required"]); len(names) > 0 && !slices.Contains(names, "") {
		required = names
	}
	parts := list[json.RawMessage](s.values["allOf"])
	var ref string
	if json.Unmarshal(s.values["$ref"], &ref) == nil && !followed[ref] && len(followed) < maxReferences {
		followed[ref] = true
		if section, name, found := strings.Cut(strings.TrimPrefix(ref, "#/"), "/"); found {
			parts = append(parts, asObject(root.values[section])[name])
		}
	}
	for _, part := range parts {
		required = append(required, flatten(root, readSchema(part), properties, followed)...)
	}
	for _, branch := range append(list[json.RawMessage](s.values["anyOf"]), list[json.RawMessage](s.values["oneOf"])...) {
		flatten(root, readSchema(branch), properties, followed)
	}
	return required
}

// These bound the work that a stranger's schema can cause.
const (
	maxReferences       = 64
	maxAlternativeBytes = 16 << 10
)

// alternatives returns a schema that allows what either does.
func alternatives(earlier, later json.RawMessage) []byte {
	branches := []json.RawMessage{earlier}
	if s := readSchema(earlier); len(s.keys) == 1 && s.keys[0] == "anyOf" {
		branches = list[json.RawMessage](s.values["anyOf"])
	}
	return marshal(map[string]any{"anyOf": append(branches, later)})
}

// portable rewrites one schema and those within it. required says whether the value must be given.
func portable(text []byte, required bool) json.RawMessage {
	if string(text) == "false" {
		return []byte(`{"not":{}}`)
	}
	s := readSchema(text)
	for _, key := range []string{"properties", "$defs", "definitions", "patternProperties"} {
		if s.values[key] == nil {
			continue
		}
		members, needed := readSchema(s.values[key]), map[string]bool{}
		for _, name := range list[string](s.values["required"]) {
			needed[name] = true
		}
		for _, name := range members.keys {
			members.set(name, portable(members.values[name], key != "properties" || needed[name]))
		}
		s.set(key, members.text())
	}
	for _, key := range []string{"items", "additionalProperties", "not", "prefixItems", "anyOf", "oneOf", "allOf"} {
		if branches := list[json.RawMessage](s.values[key]); branches != nil {
			for i, branch := range branches {
				branches[i] = portable(branch, true)
			}
			s.set(key, marshal(branches))
		} else if value := s.values[key]; bytes.HasPrefix(value, []byte("{")) || key == "items" && value != nil {
			s.set(key, portable(value, true))
		}
	}
	if types := list[string](s.values["type"]); types != nil {
		s.splitTypes(types, required)
	}
	if string(s.values["type"]) == `"array"` && s.values["items"] == nil {
		s.set("items", []byte(`{}`))
	}
	return s.text()
}

// splitTypes replaces a list of types by one type, or else by an anyOf. It drops
// null where a caller has another way to say nothing: an empty list or object, or no member.
func (s *schema) splitTypes(types []string, required bool) {
	if len(types) > 1 && (!required || slices.Contains(types, "array") || slices.Contains(types, "object")) {
		types = slices.DeleteFunc(types, func(name string) bool { return name == "null" })
	}
	if s.take("type"); len(types) == 1 {
		s.set("type", marshal(types[0]))
		return
	}
	if len(types) == 0 || s.values["anyOf"] != nil {
		return
	}
	var branches []json.RawMessage
	for _, name := range types {
		branch := &schema{values: object{}}
		branch.set("type", marshal(name))
		for _, key := range keywordsOf[name] {
			branch.set(key, s.take(key))
		}
		if name == "array" && branch.values["items"] == nil {
			branch.set("items", []byte(`{}`))
		}
		branches = append(branches, branch.text())
	}
	s.set("anyOf", marshal(branches))
}

// keywordsOf lists the keywords that providers want beside their type.
var keywordsOf = map[string][]string{
	"array":  {"items", "prefixItems", "minItems", "maxItems"},
	"object": {"properties", "patternProperties", "required", "additionalProperties"},
}
