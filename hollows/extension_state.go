package hollows

import (
	"cmp"
	"encoding/json"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An AgentState names a value of type T that an extension keeps for each agent:
//
//	const wins hollows.AgentState[int] = "wins"
//
// The name is 1 to 64 lower-case letters, digits and underscores. Values are stored
// as JSON, so Get returns a copy. Erasing an agent deletes its values.
type AgentState[T any] string

// Get returns an agent's value, or the zero value if it has none.
func (s AgentState[T]) Get(r Reader, agent AgentID) T {
	value, _ := getState[T](r.view(), s.key(r.view(), agent))
	return value
}

// Set stores an agent's value.
func (s AgentState[T]) Set(tx *Tx, agent AgentID, value T) {
	if tx.keepsStateFor(agent) {
		tx.write(s.key(&tx.View, agent), tx.encode("state "+string(s), value))
	}
}

// Delete removes an agent's value.
func (s AgentState[T]) Delete(tx *Tx, agent AgentID) { tx.write(s.key(&tx.View, agent), nil) }

func (s AgentState[T]) key(v *View, agent AgentID) string {
	return v.recordKey(agentStateKind, formatID(agent), string(s))
}

// A WorldState names a sorted map from strings to values of type T, which an
// extension keeps for the whole world. For a single value, use the key "".
// Its name and values are as those of an [AgentState].
type WorldState[T any] string

// Get returns the value under a key, and whether there is one.
func (s WorldState[T]) Get(r Reader, key string) (T, bool) {
	return getState[T](r.view(), s.key(r.view(), key))
}

// Set stores a value under a key, which is text with no control characters.
func (s WorldState[T]) Set(tx *Tx, key string, value T) {
	tx.checkKey(key)
	tx.write(s.key(&tx.View, key), tx.encode("state "+string(s), value))
}

// Delete removes the value under a key.
func (s WorldState[T]) Delete(tx *Tx, key string) { tx.write(s.key(&tx.View, key), nil) }

// From yields the keys from first on, in byte order, with their values. The loop's
// body may change the map.
func (s WorldState[T]) From(r Reader, first string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		v := r.view()
		prefix := s.key(v, "")
		for key := v.nextKey(prefix + first); strings.HasPrefix(key, prefix); key = v.nextKey(key + "\x00") {
			if value, ok := getState[T](v, key); ok && !yield(key[len(prefix):], value) {
				return
			}
		}
	}
}

func (s WorldState[T]) key(v *View, key string) string {
	return v.recordKey(worldStateKind, string(s), key)
}

func (v *View) recordKey(kind, owner, name string) string {
	return extensionKey + v.ext.Name + "/" + kind + "/" + owner + "/" + name
}

func (v *View) read(key string) []byte {
	if value, written := v.writes[key]; written {
		return value
	}
	return v.world.extensionRecords.values[key]
}

// nextKey returns the least key of world state that is not before from, or "". It
// may be one that the transaction has deleted.
func (v *View) nextKey(from string) string {
	next := v.world.extensionRecords.worldKeys.next(from)
	for key := range v.writes {
		if key >= from && (next == "" || key < next) {
			next = key
		}
	}
	return next
}

func getState[T any](v *View, key string) (value T, ok bool) {
	data := v.read(key)
	if data == nil {
		return value, false
	}
	if err := json.Unmarshal(data, &value); err != nil {
		v.failf("reading %q: %w", key, err)
	}
	return value, true
}

func (tx *Tx) checkKey(key string) {
	if len(key) > MaxKeyBytes || !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl) {
		tx.failf("%.40q must be at most %d bytes of UTF-8, with no control characters", key, MaxKeyBytes)
	}
}

// write stores a value in the transaction, or deletes the key if value is nil.
func (tx *Tx) write(key string, value []byte) {
	if _, err := parseExtensionKey(key); err != nil && value != nil {
		tx.failf("%w", err)
	}
	growth := recordSize(key, value) - recordSize(key, tx.read(key))
	tx.growth += growth
	limit := cmp.Or(tx.ext.MaxStateBytes, defaultMaxStateBytes)
	if growth > 0 && limit > 0 && tx.world.extensionRecords.sizes[tx.ext.Name]+tx.growth > limit {
		tx.failf("its state would pass the limit of %d bytes", limit)
	}
	if tx.writes == nil {
		tx.writes = map[string][]byte{}
	}
	tx.writes[key] = value
}
