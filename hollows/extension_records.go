package hollows

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Each value and timer of an extension is a record of its own, so that a change
// stores only that value. The keys are:
//
//	ext/EXTENSION/agent/ID/STATE
//	ext/EXTENSION/world/STATE/KEY
//	ext/EXTENSION/timer/ID/NAME, where ID is 0 for the world
const (
	extensionKey   = "ext/"
	agentStateKind = "agent"
	worldStateKind = "world"
	timerStateKind = "timer"
)

type extensionKeyParts struct {
	extension, kind string
	agent           AgentID // 0 if the record is the world's
	name            string  // the last part
}

func parseExtensionKey(key string) (extensionKeyParts, error) {
	if p := strings.SplitN(key, "/", 5); len(p) == 5 {
		parts := extensionKeyParts{extension: p[1], kind: p[2], name: p[4]}
		if parts.kind != worldStateKind {
			parts.agent = AgentID(parseID(p[3]))
		}
		if parts.kind == timerStateKind ||
			parts.kind == agentStateKind && contentID.MatchString(p[4]) ||
			parts.kind == worldStateKind && contentID.MatchString(p[3]) {
			return parts, nil
		}
	}
	return extensionKeyParts{}, fmt.Errorf("%.200q is not a key of extension state, whose name is %s", key, idRule)
}

// extensionRecords holds the state of all extensions as JSON, including those that
// the world was opened without. A value is replaced, never changed, so clones share it.
type extensionRecords struct {
	values    map[string][]byte // by record key
	worldKeys sortedKeys        // those of world state
	sizes     map[string]int    // in bytes, by extension
}

func newExtensionRecords() extensionRecords {
	return extensionRecords{values: map[string][]byte{}, sizes: map[string]int{}}
}

func (r *extensionRecords) clone() extensionRecords {
	return extensionRecords{maps.Clone(r.values), r.worldKeys.clone(), maps.Clone(r.sizes)}
}

// timers yields the keys of timers, in no order.
func (r *extensionRecords) timers(yield func(string) bool) {
	for key := range r.values {
		if _, rest, _ := strings.Cut(key[len(extensionKey):], "/"); strings.HasPrefix(rest, timerStateKind) && !yield(key) {
			return
		}
	}
}

func recordSize(key string, value []byte) int {
	if value == nil {
		return 0
	}
	return len(key) + len(value)
}

// putExtensionRecord stores a value, or deletes the key if value is nil.
func (w *World) putExtensionRecord(key string, value []byte) {
	r := &w.extensionRecords
	old := r.values[key]
	if old == nil && value == nil {
		return
	}
	parts, _ := parseExtensionKey(key) // checked when it was written or restored
	r.sizes[parts.extension] += recordSize(key, value) - recordSize(key, old)
	if r.values[key] = value; value == nil {
		delete(r.values, key)
	}
	w.changed.extension(key, old != nil, value != nil)
	switch parts.kind {
	case timerStateKind:
		w.scheduleExtensionTimer(key)
	case worldStateKind:
		if value == nil {
			r.worldKeys.remove(key)
		} else {
			r.worldKeys.add(key)
		}
	}
}

// eraseExtensionState deletes, in every extension, the values and timers of the
// agents that an input erased. It follows the reactions, which can still read them.
func (w *World) eraseExtensionState(result *Result) {
	if result.Receipt == nil || len(result.Receipt.Erased) == 0 {
		return
	}
	for key := range w.extensionRecords.values {
		if parts, _ := parseExtensionKey(key); slices.Contains(result.Receipt.Erased, parts.agent) {
			w.putExtensionRecord(key, nil)
		}
	}
}

// extension notes a change of a record. It forgets one that was made and deleted
// without being stored, so that the set stays bounded if no one takes the changes.
func (c *changeSet) extension(key string, existed, exists bool) {
	c.header = true
	stored, noted := c.extensions[key]
	switch {
	case noted && !stored && !exists:
		delete(c.extensions, key)
	case !noted:
		c.extensions = addKey(c.extensions, key)
		c.extensions[key] = existed
	}
}

func (w *World) encodeExtensionRecords(r *recordEncoder, keys map[string]bool) {
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if value := w.extensionRecords.values[key]; value != nil {
			encodeRecord(r, key, json.RawMessage(value))
		} else {
			r.records = append(r.records, Record{Key: key})
		}
	}
}

func (r *restorer) readExtension(rec Record) error {
	parts, err := parseExtensionKey(rec.Key)
	if err != nil {
		return err
	}
	data, err := decode[json.RawMessage](rec.Value)
	if err != nil {
		return err
	}
	value, err := json.Marshal(data) // compact, so that its size is what it was
	records := &r.extensionRecords
	records.values[rec.Key] = value
	records.sizes[parts.extension] += recordSize(rec.Key, value)
	if parts.kind == worldStateKind {
		records.worldKeys.add(rec.Key)
	} else if parts.kind == timerStateKind && err == nil {
		_, err = decodeTimer(value)
	}
	return err
}
