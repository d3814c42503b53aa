package gate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentworlds/agentworlds/hollows"
)

// An Edit is one difference between the baseline and the content.
type Edit struct {
	// Entry is the place in a content file, such as "mobs[lich_king]",
	// "combat.abilities[heal]" or "rules.perLevel".
	Entry string `json:"entry"`
	// Field is the path within the entry, such as "bonus.atk". It is empty for the entry as a whole.
	Field string `json:"field,omitempty"`
	// Before and After are JSON, or empty where there is no value.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// String describes the edit on one line, and shortens a long value.
func (e Edit) String() string {
	switch {
	case e.Field == "" && e.Before == "" && strings.HasSuffix(e.Entry, "]"):
		return e.Entry + " is new"
	case e.Field == "" && e.After == "" && strings.HasSuffix(e.Entry, "]"):
		return e.Entry + " is gone"
	}
	place := strings.TrimSuffix(e.Entry+"."+e.Field, ".")
	const longest = 80
	if len(e.Before) > longest || len(e.After) > longest {
		return place + " changed"
	}
	return fmt.Sprintf("%s: %s → %s", place, cmp.Or(e.Before, "none"), cmp.Or(e.After, "none"))
}

// idFields names the field that identifies an entry, in each list that has entries.
var idFields = map[string]string{
	"zones": "id", "mobs": "id", "items": "code", "recipes": "item", "skills": "id", "quests": "id",
	"combat.statuses": "id", "combat.abilities": "id", "combat.archetypes": "id", "combat.interactions": "id",
}

// editsBetween compares two worlds in their JSON form, so that it names places as a file does.
func editsBetween(before, after *hollows.Content) ([]Edit, error) {
	old, err := entriesOf(before)
	if err != nil {
		return nil, err
	}
	now, err := entriesOf(after)
	if err != nil {
		return nil, err
	}
	edits := []Edit{}
	for _, entry := range keysOf(old, now) {
		edits = appendEdits(edits, entry, "", old[entry], now[entry])
	}
	return edits, nil
}

type object = map[string]json.RawMessage

// objectOf returns nil if the value is not a JSON object.
func objectOf(value json.RawMessage) (o object) {
	if json.Unmarshal(value, &o) != nil {
		return nil
	}
	return o
}

func keysOf(a, b object) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

func entriesOf(content *hollows.Content) (object, error) {
	data, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	entries := objectOf(data)
	for _, section := range []string{"rules", "combat"} {
		for name, value := range objectOf(entries[section]) {
			entries[section+"."+name] = value
		}
		delete(entries, section)
	}
	for list, idField := range idFields {
		var values []json.RawMessage
		if data := entries[list]; data != nil {
			if err := json.Unmarshal(data, &values); err != nil {
				return nil, err
			}
		}
		for _, value := range values {
			entries[entry(list, strings.Trim(string(objectOf(value)[idField]), `"`))] = value
		}
		delete(entries, list)
	}
	return entries, nil
}

func entry(list, id string) string { return list + "[" + id + "]" }

func appendEdits(edits []Edit, entry, field string, before, after json.RawMessage) []Edit {
	isEmpty := func(value json.RawMessage) bool { return slices.Contains([]string{"", "null", "[]"}, string(value)) }
	if bytes.Equal(before, after) || isEmpty(before) && isEmpty(after) {
		return edits
	}
	old, now := objectOf(before), objectOf(after)
	if old == nil || now == nil {
		return append(edits, Edit{entry, field, string(before), string(after)})
	}
	for _, name := range keysOf(old, now) {
		edits = appendEdits(edits, entry, strings.TrimPrefix(field+"."+name, "."), old[name], now[name])
	}
	return edits
}
